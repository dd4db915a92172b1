import { stringify } from "csv-stringify/sync";

export type Cell = string | number | null | undefined;

/** Text that a spreadsheet would run as a formula gets a leading apostrophe; numbers stay numbers. */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  const asText = (cell: Cell): Cell => (typeof cell === "string" && /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell);
  return stringify(rows.map((row) => row.map(asText)));
}
