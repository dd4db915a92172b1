import { randomBytes } from "node:crypto";
import { createWriteStream, existsSync, mkdirSync, realpathSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { discardDraft, drafts } from "./drafts.ts";
import { PsifiError } from "./errors.ts";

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

        const target = existsSync(path) ? realpathSync(path) : path;
        const draft = join(dirname(target), `.${basename(target)}.${randomBytes(4).toString("hex")}.tmp`);
        mkdirSync(dirname(target), { recursive: true });
        drafts.add(draft);
        moves.push({ draft, target });
        await write(draft, content, path.endsWith(".gz"));
      });
    }
    // No await between renames, so that a signal cannot land among them.
    for (const { draft, target } of moves) renameSync(draft, target);
  } finally {
    for (const { draft } of moves) discardDraft(draft);
  }
}

function write(path: string, content: Content, gzip: boolean): Promise<void> {
  const chunks = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
  const file = createWriteStream(path);
  return gzip ? pipeline(chunks, createGzip(), file) : pipeline(chunks, file);
}

async function naming(path: string, action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new PsifiError(`Cannot write ${path}: ${error.message.split(",")[0]}.`, { cause: error });
  }
}
