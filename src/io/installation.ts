import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const VERSION: string = createRequire(import.meta.url)("../../package.json").version;

/** The path of a file that ships in the package, from the package's root. */
export function shippedPath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}

/** Where downloads and LLM replies are kept: `PSIFI_CACHE`, or `psifi` in the user's cache folder. */
export function cacheFolder(): string {
  const { PSIFI_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return PSIFI_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "psifi");
}
