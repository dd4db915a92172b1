import { finished } from "node:stream/promises";
import { lineAt } from "../../io/text.ts";
import type { ReadFault } from "../faults.ts";
import { MOST_RECORD_BYTES, requireRecordSize } from "../limits.ts";
import { lineChunks, type OpenFile, savedText } from "../open-file.ts";
import { type GridRow, HEADER_REACH } from "../tables/rows.ts";

const DELIMITERS = ["\t", ";", ","];

/** The delimiter under which one of the first lines is a header. */
export function delimiterOfHeader(head: string, isHeader: (cells: string[]) => boolean): string | undefined {
  for (const line of firstLines(head.replaceAll('"', ""))) {
    const found = DELIMITERS.find((delimiter) => isHeader(line.split(delimiter, 200)));
    if (found) return found;
  }
  return undefined;
}

/** The delimiter that cuts the most lines into the same number of cells. */
export function commonDelimiter(head: string): string {
  const lines = firstLines(head.replace(/"[^"]*"/g, ""));
  const agreeing = (delimiter: string): number => {
    const widths = lines.map((line) => line.split(delimiter).length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  };
  return DELIMITERS.toSorted((a, b) => agreeing(b) - agreeing(a))[0];
}

function firstLines(head: string): string[] {
  return head.split(/[\r\n]+/, HEADER_REACH);
}

export async function* csvGrid(file: OpenFile, delimiter: string): AsyncGenerator<GridRow[]> {
  const [{ CsvError, parse }, strict] = await Promise.all([import("csv-parse"), import("csv-parse/sync")]);
  const dialect = { delimiter, record_delimiter: "\n", ltrim: true, relax_column_count: true };
  let rows: GridRow[] = [];
  let line = 1;
  const take = ({ record: cells, raw }: { record: string[]; raw: string }): undefined => {
    const breaks = cells.reduce((sum, cell) => sum + lineAt(cell, cell.length) - 1, 0);
    // Relaxed quoting lets `he said "no"` stand unquoted, but would also let a stray quote swallow the rows below.
    const isSuspect = breaks > 0 && cells.some((cell) => cell.startsWith('"'));
    rows.push({
      line,
      cells,
      fault: isSuspect && !succeeds(() => strict.parse(raw, dialect)) ? unclosedQuote(line) : undefined,
    });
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

  for await (const { data, firstLine } of lineChunks(file)) {
    parser.write(await savedText(data, firstLine));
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

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

function unclosedQuote(line: number): ReadFault {
  const cause = 'a quote opens in this row and swallows the rows below. Close it, and write a quote inside text as "".';
  return { kind: "invalid", cause, line };
}
