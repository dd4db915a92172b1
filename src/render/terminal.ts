import Table from "cli-table3";
import { oneLine } from "./printable.ts";

const BORDERS = ["top", "bottom", "left", "right", "mid"].flatMap((edge) => [
  edge,
  ...["mid", "left", "right"].map((corner) => `${edge}-${corner}`),
]);

/** A borderless table. Columns are right-aligned unless their index is in `leftAligned`. */
export function terminalTable(head: readonly string[], rows: readonly string[][], leftAligned = [0]): string {
  const table = new Table({
    head: head.map(oneLine),
    colAligns: head.map((_, column) => (leftAligned.includes(column) ? "left" : "right")),
    chars: { ...Object.fromEntries(BORDERS.map((border) => [border, ""])), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  table.push(...rows.map((row) => row.map(oneLine)));
  return table.toString().replace(/ +$/gm, "");
}

const WIDEST = 110;

/** Breaks prose at spaces. Lines after the first are indented as far as `lead` reaches. */
export function wrap(text: string, lead = "", columns: number = WIDEST): string {
  const width = Math.max(30, Math.min(columns || WIDEST, WIDEST) - lead.length);
  const lines = text.replace(/\s+/g, " ").match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g")) ?? [];
  return lead + lines.join(`\n${" ".repeat(lead.length)}`);
}
