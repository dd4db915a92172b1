import { randomBytes } from "node:crypto";
import {
  chmodSync,
  closeSync,
  createWriteStream,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { fileFault, PsifiError } from "./errors.ts";

/** Files that are still being written, and are to be renamed when whole. */
export const drafts: Set<string> = new Set();

export function discardDraft(draft: string): void {
  rmSync(draft, { force: true });
  drafts.delete(draft);
}

export type Content = string | Uint8Array | Iterable<string> | AsyncIterable<string>;

/** Replaces a file whole or not at all, gzipped if it is named `.gz`. */
export function writeAtomically(path: string, content: Content): Promise<void> {
  return writeAllAtomically([[path, content]]);
}

/** Writes every file to a draft beside it, and renames the drafts only once all are complete. */
export async function writeAllAtomically(files: readonly (readonly [path: string, content: Content])[]): Promise<void> {
  const moves: { draft: string; target: string }[] = [];
  try {
    for (const [path, content] of files) {
      await naming(path, async () => {
        const existing = statSync(path, { throwIfNoEntry: false });
        if (existing?.isDirectory()) throw new PsifiError(`Cannot write ${path}: it is a folder.`);
        // A rename would replace /dev/stdout or a pipe with a plain file.
        if (existing && !existing.isFile()) return write(path, content, false);

        const target = realTarget(path);
        const draft = join(dirname(target), `.${basename(target)}.${randomBytes(4).toString("hex")}.tmp`);
        mkdirSync(dirname(target), { recursive: true });
        drafts.add(draft);
        moves.push({ draft, target });
        // A private file stays private, even as a draft. The umask may take more away, so the mode is set again.
        await write(draft, content, path.endsWith(".gz"), existing?.mode);
        if (existing) chmodSync(draft, existing.mode);
      });
    }
    // No await between renames, so that a signal cannot land among them.
    for (const { draft, target } of moves) renameSync(draft, target);
  } finally {
    for (const { draft } of moves) discardDraft(draft);
  }
}

/** Where writing to `path` would land, through links and through folders that do not exist yet. */
export function realTarget(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  // `new/../file` does not exist as written, and may once it is joined.
  const target = join(realTarget(dirname(path)), basename(path));
  return existsSync(target) ? realpathSync.native(target) : target;
}

/** Enough of a plain file to tell what it is. Undefined for a folder, a pipe or what cannot be read. */
export function startOfFile(path: string): string | undefined {
  try {
    if (!statSync(path).isFile()) return undefined;
    const [file, start] = [openSync(path, "r"), Buffer.alloc(1024)];
    const length = readSync(file, start);
    closeSync(file);
    return start.toString("utf8", 0, length);
  } catch {
    return undefined;
  }
}

function write(path: string, content: Content, gzip: boolean, mode?: number): Promise<void> {
  const chunks = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
  const file = createWriteStream(path, { mode });
  return gzip ? pipeline(chunks, createGzip(), file) : pipeline(chunks, file);
}

async function naming(path: string, action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    throw fileFault("write", path, error);
  }
}
