import { invalidRecord } from "./faults.ts";

const MEGABYTE = 2 ** 20;

/** Small enough that a batch's text dies young, before the garbage collector moves it to the old generation. */
export const BATCH_BYTES = MEGABYTE / 4;
const MOST_MESSAGE_CHARACTERS = 1_000_000;
/** For whatever has to be in memory at once: a line, a table's conversation, a file that cannot be read in pieces. */
const MOST_RECORD_BYTES = 256 * MEGABYTE;
const MOST_NESTING = 64;
/** A line, a row or a cell takes up far more memory than its text, which may be nothing at all. */
export const MOST_PARTS = {
  lines: 1_000_000,
  rows: 200_000,
  cells: 10_000_000,
  "empty rows": 2_000_000,
  "XML tags": 400_000,
};
/** Prose packs about fourfold. Only a file that is both large and packed beyond belief is refused. */
const MOST_EXPANSION = 200;
const EXPANSION_ALLOWANCE = 64 * MEGABYTE;

export function requireMessageSize(text: string): void {
  if (text.length <= MOST_MESSAGE_CHARACTERS) return;
  throw invalidRecord(`a message is over the limit of ${MOST_MESSAGE_CHARACTERS.toLocaleString("en-US")} characters.`);
}

export function requireRecordSize(bytes: number, what: string, line?: number): void {
  if (bytes <= MOST_RECORD_BYTES) return;
  const fix = "Split it, or save it as UTF-8 JSON Lines with a conversation a line.";
  throw invalidRecord(`${what} is over the limit of ${MOST_RECORD_BYTES / MEGABYTE} MB. ${fix}`, line);
}

export function requireFew(count: number, parts: keyof typeof MOST_PARTS, whole: string, line?: number): void {
  if (count <= MOST_PARTS[parts]) return;
  throw invalidRecord(
    `${whole} is over the limit of ${MOST_PARTS[parts].toLocaleString("en-US")} ${parts}. Split it.`,
    line,
  );
}

export function requireExpansion(packed: number, unpacked: number): void {
  if (unpacked <= Math.max(EXPANSION_ALLOWANCE, packed * MOST_EXPANSION)) return;
  throw invalidRecord(
    `it unpacks to over the limit of ${MOST_EXPANSION} times its size. If it is sound, save it unpacked.`,
  );
}

export function requireShallow(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= MOST_NESTING) throw invalidRecord(`a record is nested over the limit of ${MOST_NESTING} levels.`);
  for (const child of Object.values(value)) requireShallow(child, depth + 1);
}
