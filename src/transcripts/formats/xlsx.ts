import { strFromU8, unzipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { briefMessageOf, FaultError, invalidRecord } from "../faults.ts";
import { CONVERSATION_FIELDS, fieldKey, SUBJECT_FIELDS } from "../fields.ts";
import { requireRecordSize } from "../limits.ts";
import { type OpenFile, readWhole } from "../open-file.ts";
import { type GridRow, type GridSheet, HEADER_REACH } from "../tables/rows.ts";

/** The workbook's sheets, longest first. */
export async function xlsxSheets(file: OpenFile): Promise<GridSheet[]> {
  const bytes = await readWhole(file.pieces);
  try {
    requireRecordSize(unpackedSize(bytes), "the unpacked workbook");
    const sheets = await readWorkbook(bytes, { trim: false, parseNumber: (digits) => digits });
    fillMergedIds(
      sheets.map(({ data }) => data),
      bytes,
    );
    return sheets
      .toSorted((a, b) => b.data.length - a.data.length)
      .map(({ sheet, data }) => ({ name: sheet, grid: gridOf(data) }));
  } catch (error) {
    if (error instanceof FaultError) throw error;
    throw invalidRecord(`this is not a readable xlsx workbook (${briefMessageOf(error)}).`);
  }
}

/** Adds up the archive's directory, and unpacks nothing. */
function unpackedSize(bytes: Uint8Array): number {
  let size = 0;
  unzipSync(bytes, {
    filter: ({ originalSize }) => {
      size += originalSize;
      return false;
    },
  });
  return size;
}

async function* gridOf(data: readonly (readonly unknown[])[]): AsyncGenerator<GridRow[]> {
  const asCell = (value: unknown): string => (value instanceof Date ? (value.toJSON() ?? "") : String(value ?? ""));
  yield data.map((row, index) => ({ line: index + 1, cells: row.map(asCell) }));
}

const ID_FIELDS = ["id", ...CONVERSATION_FIELDS, ...SUBJECT_FIELDS];

/**
 * Copies an id that is merged down a column into each of its rows, since the library does not report merges. Speech is
 * merged only to make room, and is not said again. `sheets` are in the workbook's order.
 */
function fillMergedIds(sheets: readonly unknown[][][], workbook: Uint8Array): void {
  const tags = (path: string, tag: string): string[] => {
    const [file] = Object.values(unzipSync(workbook, { filter: ({ name }) => name === `xl/${path}` }));
    return (file && strFromU8(file).match(new RegExp(`<${tag} [^<>]*>`, "g"))) ?? [];
  };
  const links = tags("_rels/workbook.xml.rels", "Relationship");
  const entries = tags("workbook.xml", "sheet");
  if (entries.length !== sheets.length) return;
  for (const [index, rows] of sheets.entries()) {
    const link = links.find((each) => each.includes(` Id=${/:id=("[^"]*")/.exec(entries[index])?.[1]}`));
    const top = rows.slice(0, HEADER_REACH);
    for (const merge of tags(/worksheets\/[^"/]*/.exec(link ?? "")?.[0] ?? "", "mergeCell")) {
      const [, letter, from, to] = /"([A-Z])(\d+):\1(\d+)"/.exec(merge) ?? [];
      const column = letter ? letter.charCodeAt(0) - "A".charCodeAt(0) : -1;
      if (!top.some((row) => ID_FIELDS.includes(fieldKey(String(row[column]))))) continue;
      const [first, ...below] = rows.slice(Number(from) - 1, Number(to));
      for (const row of below) if (row.some((cell) => cell !== null)) row[column] = first[column];
    }
  }
}
