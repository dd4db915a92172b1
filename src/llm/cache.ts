import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../io/atomic.ts";
import { cacheFolder } from "../io/cache-folder.ts";
import { PsifiError } from "../io/errors.ts";

const SCHEMA = 1;

/** One file a call, named by a hash, so that runs can share the cache and a kill spoils nothing. */
export function cacheEntryPath(identity: unknown): string {
  const hash = createHash("sha256").update(JSON.stringify(identity)).digest("hex");
  return join(cacheFolder(), "llm", hash.slice(0, 2), `${hash.slice(2)}.json`);
}

/** An entry that is missing, damaged or of another version is a miss, and the call is made again. */
export function readCacheEntry<Value>(path: string): Value | undefined {
  try {
    const { schema, value } = JSON.parse(readFileSync(path, "utf8"));
    return schema === SCHEMA ? value : undefined;
  } catch {
    return undefined;
  }
}

export async function writeCacheEntry(path: string, value: unknown): Promise<void> {
  try {
    await writeAtomically(path, `${JSON.stringify({ schema: SCHEMA, value })}\n`);
  } catch (error) {
    if (!(error instanceof PsifiError)) throw error;
    throw new PsifiError(`${error.message} Set PSIFI_CACHE to a folder that psifi may write to.`);
  }
}
