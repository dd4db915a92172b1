import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { decode, labelToName } from "whatwg-encoding";
import { fileFault, PsifiError } from "./errors.ts";

export const NOT_UNICODE = "this is not UTF-8 text. Save the file as UTF-8.";

/** A byte-order mark overrides `encoding`. */
export function decodeText(bytes: Uint8Array, encoding = "UTF-8"): string {
  return decode(bytes as Buffer, encoding);
}

/** For what Excel and Notepad save. The detector is many times slower than JSON.parse, so JSON does without it. */
export async function decodeSavedText(bytes: Uint8Array): Promise<string> {
  const { chardet } = await import("jschardet");
  const { encoding } = chardet.detect(bytes, { includeEncodings: ["utf-8", "cp1252"], maxBytes: bytes.length || 1 });
  return withLineFeeds(decodeText(bytes, labelToName(encoding ?? "") ?? undefined));
}

export function withLineFeeds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** The line of the first character that decoding could not make out, if any. */
export function undecodedLine(text: string, bytes: Uint8Array): number | undefined {
  const at = isUtf8(bytes) ? -1 : text.indexOf("\uFFFD");
  return at < 0 ? undefined : lineAt(text, at);
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error) => Promise.reject(fileFault("read", path, error)));
  const text = decodeText(bytes);
  const line = undecodedLine(text, bytes);
  if (line) throw new PsifiError(`${path}:${line}: ${NOT_UNICODE}`);
  return withLineFeeds(text);
}
