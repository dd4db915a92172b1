import { finished } from "node:stream/promises";
import { CsvError, parse } from "csv-parse";
import { parse as parseStrictly } from "csv-parse/sync";
import { decodeSavedText, lineAt } from "../../io/text.ts";
import type { Fault } from "../faults.ts";
import { MOST_RECORD_BYTES, requireRecordSize } from "../limits.ts";
import { lineChunks, type OpenFile } from "../open-file.ts";
import type { GridRow } from "./rows.ts";

export async function* csvGrid(file: OpenFile, delimiter: string): AsyncGenerator<GridRow[]> {
  const dialect = { delimiter, record_delimiter: "\n", ltrim: true, relax_column_count: true };
  let rows: GridRow[] = [];
  let line = 1;
  const take = ({ record: cells, raw }: { record: string[]; raw: string }): undefined => {
    const breaks = cells.reduce((sum, cell) => sum + lineAt(cell, cell.length) - 1, 0);
    // Relaxed quoting lets `he said "no"` stand unquoted, but would also let a stray quote swallow the rows below.
    const isSuspect = breaks > 0 && cells.some((cell) => cell.startsWith('"'));
    rows.push({ line, cells, fault: isSuspect && !isWellQuoted(raw, dialect) ? unclosedQuote(line) : undefined });
    line += breaks + 1;
  };
  const parser = parse({
    ...dialect,
    relax_quotes: true,
    raw: true,
    max_record_size: MOST_RECORD_BYTES,
    on_record: take as never,
  });
  const outcome = finished(parser.resume()).catch((error: unknown) => error);

  for await (const { data } of lineChunks(file)) {
    parser.write(await decodeSavedText(data));
    if (parser.errored) break;
    yield rows;
    rows = [];
  }
  parser.end();
  const error = await outcome;
  if (error instanceof CsvError) {
    if (error.code === "CSV_MAX_RECORD_SIZE") requireRecordSize(Number.POSITIVE_INFINITY, "a row", line);
    rows.push({ line, cells: [], fault: unclosedQuote(line) });
  } else if (error) throw error;
  yield rows;
}

function isWellQuoted(raw: string, dialect: object): boolean {
  try {
    parseStrictly(raw, dialect);
    return true;
  } catch (error) {
    if (error instanceof CsvError) return false;
    throw error;
  }
}

function unclosedQuote(line: number): Fault {
  const cause = 'a quote opens in this row and swallows the rows below. Close it, and write a quote inside text as "".';
  return { kind: "invalid", cause, line };
}
