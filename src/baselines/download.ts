import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../io/atomic.ts";
import { PsifiError } from "../io/errors.ts";
import { cacheFolder } from "../io/installation.ts";
import type { Listener } from "../io/listener.ts";
import { listed } from "../io/wording.ts";
import { fetchFault, proxyAwareFetch } from "../llm/proxy.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { readSettings } from "../transcripts/read.ts";
import { baselineNamed, type CorpusSource, type PinnedFile } from "./shipped.ts";

export interface StoredFile {
  path: string;
  sha256: string;
  origin: "cache" | "copy" | "download";
}

const DOWNLOAD_SECONDS = 300;
/** Several times the largest pinned file. */
const MOST_BYTES = 20_000_000;

/** The conversations behind a shipped baseline, from the user's cache; undefined until they have been fetched. */
export async function baselineText(name: string): Promise<Conversation[] | undefined> {
  const { sources, about } = baselineNamed(name);
  if (!sources.every(({ files }) => files.length > 0 && files.every(isStored))) return undefined;
  const conversations = (await Promise.all(sources.map(conversationsIn))).flat();
  if (about === undefined) return conversations;
  return conversations.filter(({ metadata }) => `${metadata.emotion_type} ${metadata.problem_type}`.includes(about));
}

/** Puts each file in the cache, from the web or else from the file or folder `from`. Only the pinned bytes get in. */
export async function storeFiles(
  files: readonly PinnedFile[],
  { from, onNotice }: { from?: string } & Listener,
): Promise<StoredFile[]> {
  const copies = from === undefined ? undefined : await findCopies(files, from);
  const stored: StoredFile[] = [];
  for (const file of files) {
    const origin = isStored(file) ? "cache" : copies ? "copy" : "download";
    if (origin === "download") onNotice?.(`Downloading ${file.url}`);
    if (origin !== "cache") await writeAtomically(storedPath(file), copies?.get(file) ?? (await download(file)));
    stored.push({ path: storedPath(file), sha256: file.sha256, origin });
  }
  return stored;
}

async function conversationsIn({ idOf, files }: CorpusSource): Promise<Conversation[]> {
  const settings = await readSettings(files.map(storedPath), {});
  const conversations = settings.flatMap((setting) => setting.conversations);
  return conversations.map((conversation, index) => ({ ...conversation, id: idOf(conversation.id, index) }));
}

async function download({ url, sha256 }: PinnedFile): Promise<Uint8Array> {
  const failure = (cause: string): PsifiError =>
    new PsifiError(`Cannot download ${url}: ${cause}. If you can get the file another way, pass it with --from PATH.`);
  const unreachable = (error: Error): never => {
    throw failure(fetchFault(error));
  };
  const get = await proxyAwareFetch();
  const response = await get(url, { signal: AbortSignal.timeout(DOWNLOAD_SECONDS * 1000) }).catch(unreachable);
  if (!response.ok) throw failure(`HTTP ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer().catch(unreachable));
  if (sha256Of(bytes) !== sha256) throw failure(`what came has the SHA-256 ${sha256Of(bytes)}, not ${sha256}`);
  return bytes;
}

/** Gives the bytes of every file that is not yet stored, or says which one is missing or altered. */
async function findCopies(files: readonly PinnedFile[], from: string): Promise<Map<PinnedFile, Uint8Array>> {
  if (!existsSync(from)) throw new PsifiError(`${from}: no such file or folder.`);
  const names = files.map(({ name }) => name);
  const patterns = names.map((name) => `**/${name}`);
  const { glob } = await import("tinyglobby");
  // A file may have any name, and the others of its corpus are looked for beside it.
  const candidates = statSync(from).isDirectory()
    ? await glob(patterns, { cwd: from, absolute: true, followSymbolicLinks: false })
    : [from, ...names.map((name) => join(dirname(from), name))];

  const copies = new Map<PinnedFile, Uint8Array>();
  for (const bytes of candidates.flatMap((path) => smallFile(path) ?? [])) {
    const sha256 = sha256Of(bytes);
    for (const file of files) if (file.sha256 === sha256) copies.set(file, bytes);
  }
  const missing = files.filter((file) => !copies.has(file) && (copies.size === 0 || !isStored(file)));
  if (missing.length === 0) return copies;
  const wanted = listed(missing.map(({ name }) => name));
  throw new PsifiError(
    `${from} has no exact copy of ${wanted}. The SHA-256 must match, so a file that was saved again, ` +
      `or checked out with other line endings, will not do. The original: ${missing[0].url}`,
  );
}

function storedPath({ name, sha256 }: PinnedFile): string {
  return join(cacheFolder(), "corpora", sha256, name);
}

function isStored(file: PinnedFile): boolean {
  const bytes = smallFile(storedPath(file));
  return bytes !== undefined && sha256Of(bytes) === file.sha256;
}

function smallFile(path: string): Uint8Array | undefined {
  if (!existsSync(path)) return undefined;
  const stats = statSync(path);
  return stats.isFile() && stats.size <= MOST_BYTES ? readFileSync(path) : undefined;
}

function sha256Of(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}
