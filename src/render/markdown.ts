import { oneLine } from "./printable.ts";

/** Users' text on one line of Markdown: never a tag, link, mention, formula or table border. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]|~$#!]/g, "\\$&")
    .replace(/&/g, "&amp;")
    .replace(/</g, "&lt;")
    .replace(/>/g, "&gt;")
    .replace(/@|:(?=\/\/)|(?<=www)\./gi, "$&&#8203;");
}

/** The cells are Markdown already. Columns are right-aligned, except those in `textColumns`. */
export function markdownTable(
  head: readonly string[],
  rows: readonly (readonly string[])[],
  textColumns: readonly number[] = [0],
): string {
  const rule = head.map((_, column) => (textColumns.includes(column) ? ":--" : "--:"));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
