import { isUtf8 } from "node:buffer";
import { decodeText, NOT_UNICODE, withLineFeeds } from "../../io/text.ts";
import { type FilePart, failedRecord, type PendingRecord } from "../batch.ts";
import { FaultError, faultOf, invalidRecord } from "../faults.ts";
import { isFields } from "../fields.ts";
import { type FoundRecord, findRecords, noRecords } from "../json/find-records.ts";
import { itemLines, lenientJsonIn, parseJsonDocument, parseLenientJson } from "../json/parse-json.ts";
import { errorIn, holdsConversations, isConversationRecord, rawConversationOf } from "../json/record.ts";
import { type LineChunk, lineChunks, type OpenFile, peekAt, readWhole } from "../open-file.ts";
import type { ReadOptions } from "../reading.ts";
import { utteranceTable } from "../tables/columns.ts";
import { rowParts } from "../tables/parts.ts";
import { SAMPLE_ROWS, type TableRow } from "../tables/rows.ts";
import { isPromptfooResult } from "./promptfoo.ts";

const SAMPLE_LINES = 10;

export async function* jsonParts(file: OpenFile, options: ReadOptions): AsyncGenerator<FilePart> {
  const json = await openJson(file);
  if ("document" in json) return yield { kind: "json", data: json.document };

  const sample: TableRow[] = [];
  for (const row of jsonRows(json.first.data, 1)) {
    const isPlain = isFields(row.value) && Array.isArray(row.value.messages);
    if (sample.push(row) === SAMPLE_ROWS || isPlain) break;
  }
  const values = sample.map(({ value }) => value).filter((value) => value !== undefined);
  if (values.some((value) => isPromptfooResult(value) && value.promptIdx !== 0)) {
    // Its settings are named by what differs between all of them, so the lines become one list.
    const lines = decodeText(await readWhole(dataOf(json.chunks))).trim();
    return yield { kind: "json", data: Buffer.from(`[${lines.replace(/\}(?=\r?\n)/g, "},")}]`) };
  }
  const holdsRecords =
    holdsConversations(values, options) ||
    values.some(
      (value) => (Array.isArray(value) || !isConversationRecord(value)) && findRecords(value, options).length > 0,
    );
  if (!holdsRecords && utteranceTable(values.filter(isFields), options)) {
    return yield* rowParts("JSON", jsonRowChunks(json.chunks), options);
  }
  if (!holdsRecords && values.length === sample.length && !values.some(isConversationRecord)) {
    throw noRecords(values.length > 1 && errorIn(Object(values[0])) ? values : values[0], file.path);
  }
  for await (const chunk of json.chunks) yield { kind: "json-lines", ...chunk };
}

/** One document, or JSON Lines, whatever the file is called. */
export async function openJson(
  file: OpenFile,
): Promise<{ document: Buffer } | { first: LineChunk; chunks: AsyncIterable<LineChunk> }> {
  const isIndented = /^\s*[{[]\r?\n/.test(decodeText(file.head.subarray(0, 64)));
  if (isIndented) return { document: await readWhole(file.pieces) };
  const [[first], chunks] = await peekAt(lineChunks(file), () => true);
  if (isJsonLines(decodeText(first.data))) return { first, chunks };
  return { document: await readWhole(dataOf(chunks)) };
}

export async function* jsonRowChunks(chunks: AsyncIterable<LineChunk>): AsyncGenerator<TableRow[]> {
  for await (const { data, firstLine } of chunks) yield [...jsonRows(data, firstLine)];
}

/** The first line is a whole value or, in case that one is damaged, half of the first few are. */
function isJsonLines(text: string): boolean {
  const lines = text
    .trimStart()
    .split(/[\r\n]+/, SAMPLE_LINES)
    .filter((line) => line.trim());
  const isWhole = (line: string): boolean => /^\s*[{[]/.test(line) && lenientJsonIn(line) !== undefined;
  return lines.length > 0 && (isWhole(lines[0]) || lines.filter(isWhole).length * 2 >= lines.length);
}

async function* dataOf(chunks: AsyncIterable<LineChunk>): AsyncGenerator<Buffer> {
  for await (const { data } of chunks) yield data;
}

/** The lines that hold anything, each with its index. A list of them all could be far larger than the text. */
function* linesIn(text: string): Generator<[number, string]> {
  for (let [index, start] = [0, 0]; start < text.length; index++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    if (end - start > 1 || text[start] !== "\n") yield [index, text.slice(start, end)];
    start = end;
  }
}

/** Each line that is not blank, parsed. U+2028 does not end one, since it may stand raw in a string. */
function* jsonRows(data: Uint8Array, firstLine: number): Generator<TableRow> {
  const isSound = isUtf8(data);
  for (const [index, padded] of linesIn(withLineFeeds(decodeText(data)))) {
    // Trimming also takes the byte-order marks that joining files leaves between lines.
    const text = padded.trim();
    if (!text) continue;
    const line = firstLine + index;
    let row: TableRow;
    try {
      const value = parseLenientJson(text, line);
      if (!isSound && text.includes("\uFFFD")) throw invalidRecord(NOT_UNICODE);
      row = { line, value };
    } catch (error) {
      row = { line, fault: faultOf(error, line) };
    }
    yield row;
  }
}

export function* lineRecords(data: Uint8Array, firstLine: number, options: ReadOptions): Generator<PendingRecord> {
  for (const { line, value, fault } of jsonRows(data, firstLine)) {
    try {
      if (fault) throw new FaultError(fault);
      const found = findRecords(value, options);
      if (found.length === 0) yield { line, read: () => rawConversationOf(value, "JSON") };
      for (const record of found) yield pending(record, line, found.length > 1, [line]);
    } catch (error) {
      yield failedRecord(error, line);
    }
  }
}

export function documentRecords(
  data: Uint8Array,
  path: string,
  options: ReadOptions,
  container?: string,
): PendingRecord[] {
  const { text, value } = parseJsonDocument(data);
  const found = findRecords(value, options);
  if (found.length === 0) throw noRecords(value, path);
  const lines = Array.isArray(value) ? itemLines(text) : [];
  return found.map((record) => pending(record, container ? 0 : (lines[record.index ?? 0] ?? 1), found.length > 1, []));
}

function pending({ index, read }: FoundRecord, line: number, isShared: boolean, ordinal: number[]): PendingRecord {
  const number = isShared && index !== undefined ? index + 1 : undefined;
  return { line, number, read: () => ({ ...read(), ordinal: [...ordinal, ...(number ? [number] : [])].join("-") }) };
}
