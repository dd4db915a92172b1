import { isUtf8 } from "node:buffer";
import { decodeText, NOT_UNICODE, undecodedLine, withLineFeeds } from "../../io/text.ts";
import { FaultError, faultOf, invalid } from "../faults.ts";
import type { PendingRecord } from "../raw.ts";
import type { ReadOptions } from "../reading.ts";
import type { Row } from "../tables/rows.ts";
import { type FoundRecord, findRecords, noRecords } from "./find-records.ts";
import { toRaw } from "./message-list.ts";
import { itemLines, parseJson } from "./parse-json.ts";

/** Each line that is not blank, parsed. U+2028 does not end one, since it may stand raw in a string. */
export function* jsonRows(data: Uint8Array, firstLine: number): Generator<Row> {
  const isSound = isUtf8(data);
  for (const [index, padded] of withLineFeeds(decodeText(data)).split("\n").entries()) {
    // Trimming also takes the byte-order marks that joining files leaves between lines.
    const text = padded.trim();
    if (!text) continue;
    const line = firstLine + index;
    let row: Row;
    try {
      const value = parseJson(text, line);
      if (!isSound && text.includes("\uFFFD")) throw invalid(NOT_UNICODE);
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
      if (found.length === 0) yield { line, read: () => toRaw(value, "JSON") };
      for (const record of found) yield pending(record, line, found.length > 1, [line]);
    } catch (error) {
      const read = (): never => {
        throw error;
      };
      yield { line, read };
    }
  }
}

export function parseDocument(data: Uint8Array): { text: string; value: unknown } {
  const text = decodeText(data);
  const value = parseJson(text);
  const line = undecodedLine(text, data);
  if (line) throw invalid(NOT_UNICODE, line);
  return { text, value };
}

export function documentRecords(data: Uint8Array, options: ReadOptions): PendingRecord[] {
  const { text, value } = parseDocument(data);
  const found = findRecords(value, options);
  if (found.length === 0) throw noRecords(value);
  const lines = Array.isArray(value) ? itemLines(text) : [];
  return found.map((record) => pending(record, lines[record.index ?? 0] ?? 1, found.length > 1, []));
}

function pending({ index, read }: FoundRecord, line: number, isShared: boolean, ordinal: number[]): PendingRecord {
  const number = isShared && index !== undefined ? index + 1 : undefined;
  return { line, number, read: () => ({ ...read(), ordinal: [...ordinal, ...(number ? [number] : [])].join("-") }) };
}
