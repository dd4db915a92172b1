import { decodeText } from "../../io/text.ts";
import type { Part } from "../batch.ts";
import { isFields } from "../fields.ts";
import { type Lines, lineChunks, type OpenFile, readWhole } from "../open-file.ts";
import { peek } from "../peek.ts";
import type { ReadOptions } from "../reading.ts";
import { findColumns, SAMPLE_ROWS } from "../tables/columns.ts";
import { rowParts } from "../tables/parts.ts";
import type { Row } from "../tables/rows.ts";
import { findRecords, noRecords } from "./find-records.ts";
import { tryJson } from "./parse-json.ts";
import { jsonRows } from "./records.ts";

const SAMPLE_LINES = 10;

export async function* jsonParts(file: OpenFile, options: ReadOptions): AsyncGenerator<Part> {
  const json = await openJson(file);
  if ("document" in json) return yield { kind: "json", data: json.document };

  const sample: Row[] = [];
  let holdsRecords = false;
  for (const row of jsonRows(json.first.data, 1)) {
    holdsRecords = findRecords(row.value, options).length > 0;
    if (holdsRecords || sample.push(row) === SAMPLE_ROWS) break;
  }
  const values = sample.map(({ value }) => value).filter((value) => value !== undefined);
  if (!holdsRecords && findColumns(values.filter(isFields), options)) {
    return yield* rowParts("JSON", rowsOf(json.chunks), options);
  }
  if (!holdsRecords && values.length === sample.length) throw noRecords(values[0]);
  for await (const chunk of json.chunks) yield { kind: "json-lines", ...chunk };
}

/** One document, or JSON Lines, whatever the file is called. */
export async function openJson(
  file: OpenFile,
): Promise<{ document: Buffer } | { first: Lines; chunks: AsyncIterable<Lines> }> {
  const isIndented = /^\s*[{[]\r?\n/.test(decodeText(file.head.subarray(0, 64)));
  if (isIndented) return { document: await readWhole(file.pieces) };
  const [[first], chunks] = await peek(lineChunks(file), () => true);
  if (isJsonLines(decodeText(first.data))) return { first, chunks };
  return { document: await readWhole(dataOf(chunks)) };
}

export async function* rowsOf(chunks: AsyncIterable<Lines>): AsyncGenerator<Row[]> {
  for await (const { data, firstLine } of chunks) yield [...jsonRows(data, firstLine)];
}

/** The first line is a whole value or, in case that one is damaged, half of the first few are. */
function isJsonLines(text: string): boolean {
  const lines = text
    .trimStart()
    .split(/[\r\n]+/, SAMPLE_LINES)
    .filter((line) => line.trim());
  const isWhole = (line: string): boolean => /^\s*[{[]/.test(line) && tryJson(line) !== undefined;
  return lines.length > 0 && (isWhole(lines[0]) || lines.filter(isWhole).length * 2 >= lines.length);
}

async function* dataOf(chunks: AsyncIterable<Lines>): AsyncGenerator<Buffer> {
  for await (const { data } of chunks) yield data;
}
