import { briefMessageOf, invalidRecord, type ReadFault } from "../faults.ts";
import { requireShallow } from "../limits.ts";
import { peekAt } from "../open-file.ts";

/** A table's row by column name, or a line of JSON; or why it could not be read. */
export interface TableRow {
  line: number;
  value?: unknown;
  /** Its place among the utterances of its table. */
  index?: number;
  fault?: ReadFault;
}

/** A row of a CSV file or a sheet, before the header is known. */
export interface GridRow {
  line: number;
  cells: string[];
  fault?: ReadFault;
}

export interface GridSheet {
  name?: string;
  grid: AsyncIterable<GridRow[]>;
}

/** A sheet that is in memory already. */
export function gridSheetOf(rows: GridRow[], name?: string): GridSheet {
  async function* grid(): AsyncGenerator<GridRow[]> {
    yield rows;
  }
  return { name, grid: grid() };
}

/** A string is compact to hold, and the same in memory, on disk and on its way to a thread. */
export function packRow({ line, value, index }: TableRow): string {
  requireShallow(value);
  try {
    return JSON.stringify([line, value, index]);
  } catch (error) {
    throw invalidRecord(`the record is not plain data (${briefMessageOf(error)}).`);
  }
}

/** Reads packed rows that were joined by commas. */
export function unpackRows(packed: string): TableRow[] {
  return (JSON.parse(`[${packed}]`) as [number, unknown, number][]).map(([line, value, index]) => ({
    line,
    value,
    index,
  }));
}

/** How many rows decide what the columns are. */
export const SAMPLE_ROWS = 1000;
/** How far down a header may be, below titles and export details. */
export const HEADER_REACH = 50;

export interface HeadedGrid {
  /** Trimmed, and empty for a column without a name. */
  columns: string[];
  rows: AsyncIterable<GridRow[]>;
}

/**
 * The header is the first row that `isHeader` accepts or else the first about as full as those below, since titles
 * fill few cells. Empty rows are left out, and so are the headers that joining files repeats.
 */
export async function splitHeader(
  grid: AsyncIterable<GridRow[]>,
  isHeader: (cells: readonly string[]) => boolean = () => false,
): Promise<HeadedGrid> {
  const [first, all] = await peekAt(withoutEmptyRows(grid), (chunks) => chunks.flat().length >= HEADER_REACH);
  const top = first.flat().slice(0, HEADER_REACH);
  const counts = top.map(filled).sort((a, b) => b - a);
  const usual = counts[Math.max(1, Math.floor(counts.length / 4))] ?? 0;
  const header = top.find(({ cells }) => isHeader(cells)) ?? top.find((row) => filled(row) >= usual);
  const columns = header?.cells.map((cell) => cell.trim()) ?? [];

  async function* rows(): AsyncGenerator<GridRow[]> {
    const isRepeat = ({ cells }: GridRow): boolean => columns.every((name, index) => cells[index]?.trim() === name);
    for await (const chunk of all) {
      yield chunk
        .filter((row) => row.line > (header?.line ?? 0) && !isRepeat(row))
        .map((row) => checkWidth(row, columns));
    }
  }
  return { columns, rows: rows() };
}

function checkWidth(row: GridRow, columns: readonly string[]): GridRow {
  const named = columns.findLastIndex(Boolean) + 1;
  const width = row.cells.findLastIndex((cell) => cell.trim()) + 1;
  // A row that spills into the header's unnamed columns is whole if it is no longer than the header.
  if (row.fault || width <= named || row.cells.length <= columns.length) return row;
  const cause = `the row has ${width} cells and the header ${named}. Put text that holds the separator in double quotes.`;
  return { ...row, fault: { kind: "invalid", cause, line: row.line } };
}

/** The first column does not count, since pandas and R leave it unnamed. */
function filled({ cells }: GridRow): number {
  return cells.slice(1).filter((cell) => cell.trim()).length;
}

async function* withoutEmptyRows(grid: AsyncIterable<GridRow[]>): AsyncGenerator<GridRow[]> {
  for await (const chunk of grid) yield chunk.filter(({ cells, fault }) => fault || cells.some((cell) => cell.trim()));
}
