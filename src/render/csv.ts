import { stringify } from "csv-stringify/sync";
import { printable, printableLine } from "./printable.ts";

export type Cell = string | number | null | undefined;

/**
 * Text that a spreadsheet would run as a formula gets a leading apostrophe, and numbers stay numbers. Control
 * characters are shown as escapes. Only `proseColumns`, which hold messages for a person to read, keep line breaks.
 */
export function toCsv(rows: readonly (readonly Cell[])[], proseColumns: readonly number[] = []): string {
  const asText = (cell: Cell, column: number): Cell => {
    if (typeof cell !== "string") return cell;
    const text = proseColumns.includes(column)
      ? printable(cell.replace(/\r\n?/g, "\n").replaceAll("\t", " "))
      : printableLine(cell);
    return /^[=+\-@\t\r]/.test(cell) ? `'${text}` : text;
  };
  return stringify(rows.map((row) => row.map(asText)));
}
