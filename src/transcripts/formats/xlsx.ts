import { zipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { briefMessageOf, invalidRecord } from "../faults.ts";
import { CONVERSATION_FIELDS, fieldKey, SUBJECT_FIELDS } from "../fields.ts";
import { requireFew, requireRecordSize } from "../limits.ts";
import { type GridRow, type GridSheet, gridSheetOf, HEADER_REACH } from "../tables/rows.ts";
import type { Archive } from "./zip.ts";

const ID_FIELDS = ["id", ...CONVERSATION_FIELDS, ...SUBJECT_FIELDS];
const NEEDED_ENTRY = /^xl\/(?:workbook|styles|sharedStrings|_rels\/workbook|worksheets\/[^/]+)[^/]*\.(?:xml|rels)$/i;
const EMPTY_ELEMENT = /<((?:\w+:)?(?:c|row))(?: [^<>]*)?(?:\/>|(?<!\/)><\/\1>)/g;
const WIDE_CHARACTER = /&#(?:x([\da-f]{5})|(\d{6}));/gi;
const ROW_TAG = /<((?:\w+:)?row)( [^<>]*)?>/g;
const CELL_PLACE = /(<(?:\w+:)?c(?: [^<>]*?)? r=["'])([A-Z]+)(?=\d)/g;

/** A sheet with its rows and columns moved together, and where they were. */
interface PackedSheet {
  xml: string;
  lines: number[];
  columns: string[];
}

/** The workbook's sheets, longest first. */
export async function xlsxSheets(archive: Archive): Promise<GridSheet[]> {
  const names = archive.names.filter((name) => NEEDED_ENTRY.test(name));
  requireRecordSize(
    names.reduce((sum, name) => sum + archive.sizeOf(name), 0),
    "the unpacked workbook",
  );
  const files: Record<string, Buffer> = {};
  const packed = new Map<string, PackedSheet>();
  let cells = 0;
  for (const name of names) {
    // The library cuts an emoji that is written by its number down to sixteen bits.
    const xml = String(await archive.read(name)).replace(WIDE_CHARACTER, (_, hex, decimal) =>
      String.fromCodePoint(hex ? Number.parseInt(hex, 16) : Number(decimal)),
    );
    files[name] = Buffer.from(xml);
    if (!name.startsWith("xl/worksheets/")) continue;
    const sheet = withoutGaps(xml);
    cells += sheet.lines.length * sheet.columns.length;
    requireFew(cells, "cells", "the workbook");
    packed.set(name, sheet);
    files[name] = Buffer.from(sheet.xml);
  }
  try {
    const sheets = await readWorkbook(Buffer.from(zipSync(files, { level: 0 })), {
      trim: false,
      parseNumber: (digits) => digits,
    });
    const paths = sheetPaths(files);
    return sheets
      .map(({ sheet: name, data }, index) => {
        const sheet = paths.length === sheets.length ? packed.get(paths[index]) : undefined;
        const rows = data.map((row, at) => ({ line: sheet?.lines[at] ?? at + 1, cells: row.map(cellText) }));
        if (sheet) fillMergedIds(rows, sheet);
        return { name, rows };
      })
      .sort((a, b) => b.rows.length - a.rows.length)
      .map(({ name, rows }) => gridSheetOf(rows, name));
  } catch (error) {
    throw invalidRecord(`this is not a readable xlsx workbook (${briefMessageOf(error)}).`);
  }
}

/** The library fills in every cell up to the farthest one, and a stray cell may be seventeen billion cells away. */
function withoutGaps(given: string): PackedSheet {
  // A cell that does not say where it is holds its place by being there.
  const unlessUnplaced = (element: string): string => (element.includes(" r=") ? "" : element);
  const filled = given.replace(EMPTY_ELEMENT, unlessUnplaced).replace(EMPTY_ELEMENT, unlessUnplaced);
  const used = new Set<string>();
  for (const [, , letters] of filled.matchAll(CELL_PLACE)) used.add(letters);
  const columns = [...used].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const moved = new Map(columns.map((letters, index) => [letters, columnLetters(index)]));
  const lines: number[] = [];
  const xml = filled
    .replace(ROW_TAG, (_, tag: string, attributes = "") => {
      lines.push(Number(/ r=["'](\d+)/.exec(attributes)?.[1] ?? (lines.at(-1) ?? 0) + 1));
      return `<${tag} r="${lines.length}"${attributes.endsWith("/") ? "/" : ""}>`;
    })
    .replace(CELL_PLACE, (_, start: string, letters: string) => start + moved.get(letters));
  return { xml, lines, columns };
}

function columnLetters(index: number): string {
  return (index < 26 ? "" : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

function cellText(value: unknown): string {
  return value instanceof Date ? (value.toJSON() ?? "") : String(value ?? "");
}

/** The sheets' entries, in the workbook's order. */
function sheetPaths(files: Record<string, Buffer>): string[] {
  const tags = (path: string, tag: string): string[] =>
    String(files[path]).match(new RegExp(`<(?:\\w+:)?${tag} [^<>]*>`, "g")) ?? [];
  const links = tags("xl/_rels/workbook.xml.rels", "Relationship");
  return tags("xl/workbook.xml", "sheet").map((sheet) => {
    const link = links.find((each) => each.includes(` Id=${/:id=("[^"]*")/.exec(sheet)?.[1]}`));
    return `xl/${/worksheets\/[^"/]*/.exec(link ?? "")?.[0]}`;
  });
}

/**
 * Copies an id that is merged down a column into each of its rows, since the library does not report merges. Speech is
 * merged only to make room, and is not said again.
 */
function fillMergedIds(rows: readonly GridRow[], { xml, columns }: PackedSheet): void {
  const top = rows.slice(0, HEADER_REACH);
  const indexOfLine = new Map(rows.map(({ line }, index) => [line, index]));
  for (const [, letters, from, to] of xml.matchAll(/mergeCell ref="([A-Z]+)(\d+):\1(\d+)"/g)) {
    const [column, first] = [columns.indexOf(letters), indexOfLine.get(Number(from))];
    if (first === undefined || !top.some(({ cells }) => ID_FIELDS.includes(fieldKey(cells[column] ?? "")))) continue;
    for (let at = first + 1; at < rows.length && rows[at].line <= Number(to); at++) {
      if (rows[at].cells.some(Boolean)) rows[at].cells[column] = rows[first].cells[column];
    }
  }
}
