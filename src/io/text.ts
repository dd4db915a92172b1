import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { fileFault, PsifiError } from "./errors.ts";

export const NOT_UNICODE = "this is not UTF-8 text. Save the file as UTF-8.";

const DETECTOR_BYTES = 2048;
/** How UTF-8's accents, curly quotes and emoji come out when they are decoded as Windows-1252. */
const GARBLED_UTF8 = /[ÂÃÅ][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]|â[€‚„†˜™œ]|ðŸ/;

/** A byte-order mark overrides `encoding`. */
export function decodeText(bytes: Uint8Array, encoding = "utf-8"): string {
  return legacyHookDecode(bytes, encoding);
}

/**
 * For what Excel and Notepad save. `garbledLine` is the first line that the file's encoding does not fit. The detector
 * is slow to load and to run, and plain ASCII tells it nothing, so it sees only the first stretch that is not.
 */
export async function decodeSavedText(bytes: Uint8Array): Promise<{ text: string; garbledLine?: number }> {
  const start = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
    .toString("latin1")
    .search(/[\x80-\xff]/);
  const detector = start < 0 ? undefined : (await import("jschardet")).chardet;
  const found = detector?.detect(bytes.subarray(start), {
    includeEncodings: ["utf-8", "cp1252"],
    maxBytes: DETECTOR_BYTES,
  });
  const isWindows = /1252/.test(found?.encoding ?? "");
  const text = withLineFeeds(decodeText(bytes, isWindows ? "windows-1252" : "utf-8"));
  const garbled = isWindows ? text.search(GARBLED_UTF8) : -1;
  return { text, garbledLine: garbled < 0 ? undecodedLine(text, bytes) : lineAt(text, garbled) };
}

export function withLineFeeds(text: string): string {
  if (!text.includes("\r")) return text;
  // Replacing holds every match at once, and a file may be nothing but line ends.
  return text.replace(/.{1,65536}\n?/gs, (stretch) => stretch.split(/\r\n?/).join("\n"));
}

/** The line of the first character that decoding could not make out, if any. */
export function undecodedLine(text: string, bytes: Uint8Array): number | undefined {
  const at = isUtf8(bytes) ? -1 : text.indexOf("\uFFFD");
  return at < 0 ? undefined : lineAt(text, at);
}

export function lineAt(text: string, offset: number): number {
  return 1 + occurrences(text.slice(0, Math.max(0, offset)), "\n");
}

export function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error) => Promise.reject(fileFault("read", path, error)));
  const text = decodeText(bytes);
  const line = undecodedLine(text, bytes);
  if (line) throw new PsifiError(`${path}:${line}: ${NOT_UNICODE}`);
  return withLineFeeds(text);
}
