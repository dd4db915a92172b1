import { homedir } from "node:os";
import { join } from "node:path";

/** Where downloads and LLM replies are kept: `PSIFI_CACHE`, or `psifi` in the user's cache folder. */
export function cacheFolder(): string {
  const { PSIFI_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return PSIFI_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "psifi");
}
