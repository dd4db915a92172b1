import { occurrences } from "../../io/text.ts";
import type { ReadFault } from "../faults.ts";
import { MOST_PARTS, requireFew, requireRecordSize } from "../limits.ts";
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

/** The rows that a stretch of text holds in full, and the line after them. A quote may still be open there. */
interface ParsedStretch {
  rows: GridRow[];
  nextLine: number;
  isOpen: boolean;
}

export async function* csvGrid(file: OpenFile, delimiter: string): AsyncGenerator<GridRow[]> {
  let [held, line, retryAt, emptyRows] = ["", 1, 0, 0];
  const take = async (): Promise<GridRow[]> => {
    if (held.length > MOST_PARTS.cells) requireFew(occurrences(held, delimiter), "cells", "a row", line);
    if (held.length > MOST_PARTS.lines)
      requireFew(occurrences(held, "\n"), "lines", "a row, or a table that must be read whole,", line);
    const stretch = (await strictRows(held, line, delimiter)) ?? (await lenientRows(held, line, delimiter));
    held = stretch.isOpen ? held.slice(offsetOfLine(held, stretch.nextLine - line)) : "";
    line = stretch.nextLine;
    // A row that spans many stretches is tried again only once it has doubled, which keeps the time linear.
    retryAt = 2 * held.length;
    const rows = stretch.rows.filter(({ cells, fault }) => fault || cells.some(Boolean));
    emptyRows += stretch.rows.length - rows.length;
    requireFew(emptyRows, "empty rows", "the table");
    return rows;
  };
  for await (const { data, firstLine } of lineChunks(file)) {
    held += await savedText(data, firstLine);
    requireRecordSize(held.length, "a row", line);
    if (held.length >= retryAt) yield await take();
  }
  if (held) yield await take();
  if (held) yield [{ line, cells: [], fault: unclosedQuote(line) }];
}

/** What programs write is quoted by the rules, and Papa Parse reads that ten times as fast. Undefined for other text. */
async function strictRows(text: string, firstLine: number, delimiter: string): Promise<ParsedStretch | undefined> {
  const { default: papa } = await import("papaparse");
  const { data, errors } = papa.parse<string[]>(text, { delimiter, newline: "\n" });
  if (errors.some(({ code }) => code !== "MissingQuotes")) return undefined;
  const isOpen = errors.length > 0;
  if (isOpen || text.endsWith("\n")) data.pop();
  const rows: GridRow[] = [];
  let line = firstLine;
  for (const given of data) {
    const cells = given.map((cell) => cell.trimStart());
    // A space before an opening quote hides it from a strict parser.
    if (cells.some((cell, index) => cell !== given[index] && cell.startsWith('"'))) return undefined;
    rows.push({ line, cells });
    line += linesOfRow(given);
  }
  return { rows, nextLine: line, isOpen };
}

/** People type `he said "no"` without quoting it, and a space after the separator. */
async function lenientRows(text: string, firstLine: number, delimiter: string): Promise<ParsedStretch> {
  const { parse, CsvError } = await import("csv-parse/sync");
  const dialect = { delimiter, record_delimiter: "\n", ltrim: true, relax_column_count: true };
  const parses = (input: string, more?: object): boolean => {
    try {
      parse(input, { ...dialect, ...more });
      return true;
    } catch (error) {
      if (error instanceof CsvError) return false;
      throw error;
    }
  };
  const rows: GridRow[] = [];
  let line = firstLine;
  const on_record = ({ record: cells, raw }: { record: string[]; raw: string }): void => {
    const lines = linesOfRow(cells);
    // Relaxed quoting would also let a stray quote swallow the rows below.
    const isSuspect = lines > 1 && cells.some((cell) => cell.startsWith('"'));
    rows.push({ line, cells, fault: isSuspect && !parses(raw) ? unclosedQuote(line) : undefined });
    line += lines;
  };
  const isOpen = !parses(text, { relax_quotes: true, raw: true, on_record });
  return { rows, nextLine: line, isOpen };
}

function linesOfRow(cells: readonly string[]): number {
  return cells.reduce((sum, cell) => sum + occurrences(cell, "\n"), 1);
}

function offsetOfLine(text: string, index: number): number {
  let offset = 0;
  for (let line = 0; line < index; line++) offset = text.indexOf("\n", offset) + 1;
  return offset;
}

function unclosedQuote(line: number): ReadFault {
  const cause = 'a quote opens in this row and swallows the rows below. Close it, and write a quote inside text as "".';
  return { kind: "invalid", cause, line };
}
