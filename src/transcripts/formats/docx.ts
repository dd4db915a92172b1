import { zipSync } from "fflate";
import mammoth from "mammoth";
import { occurrences } from "../../io/text.ts";
import type { FilePart } from "../batch.ts";
import { briefMessageOf, invalidRecord } from "../faults.ts";
import { findName, SPEAKER_FIELDS } from "../fields.ts";
import { requireFew } from "../limits.ts";
import type { ReadOptions } from "../reading.ts";
import { isPlainRole } from "../roles.ts";
import { isTranscriptHeader } from "../tables/columns.ts";
import { gridParts } from "../tables/parts.ts";
import { gridSheetOf } from "../tables/rows.ts";
import type { Archive } from "./zip.ts";

const NEEDED_ENTRY = /^word\/(?:document|styles)\.xml$/;

/** The part of mammoth's tree that matters here. */
interface WordElement {
  type: string;
  children?: WordElement[];
  value?: string;
  styleName?: string | null;
  isBold?: boolean;
}

/** A Word document: its tables that have a transcript's header or, if none has, all of it as labelled text. */
export async function* docxParts(archive: Archive, options: ReadOptions): AsyncGenerator<FilePart> {
  const blocks = await blocksOf(archive);
  const grids = blocks.filter(({ type }) => type === "table").map(cellsOf);
  const hasColumnForEachSide = (grid: string[][]): boolean =>
    grid.length > 2 && grid[0].filter(isPlainRole).length === 2;
  const headed = grids.filter(
    (grid) => hasColumnForEachSide(grid) || grid.slice(0, 3).some((cells) => isTranscriptHeader(cells, options)),
  );
  if (headed.length > 0) {
    const sheets = headed.map((grid, index) =>
      gridSheetOf(
        grid.map((cells, at) => ({ line: at + 1, cells })),
        `table ${index + 1}`,
      ),
    );
    return yield* gridParts("Word", sheets, options);
  }
  const lines = blocks.flatMap((block) => (block.type === "table" ? tableLines(cellsOf(block)) : paragraphLine(block)));
  yield { kind: "text", container: "Word", data: Buffer.from(`\uFEFF${lines.join("\n")}`) };
}

async function blocksOf(archive: Archive): Promise<WordElement[]> {
  // The library is handed only what was unpacked within the limits, and so no pictures, notes or comments.
  const files: Record<string, Uint8Array> = {};
  for (const name of archive.names.filter((each) => NEEDED_ENTRY.test(each))) {
    files[name] = await archive.read(name);
    // The library takes about a kilobyte for each. An hour's transcript has some tens of thousands.
    requireFew(occurrences(String(files[name]), "<"), "XML tags", "the document");
  }
  const body = String(files["word/document.xml"]).replace(
    /<w:(?:hyperlink|\w+Reference)\b[^<>]*>|<\/w:hyperlink>/g,
    "",
  );
  files["word/document.xml"] = Buffer.from(body.replace(/\br:(?:embed|link|id)="[^"<>]*"/g, ""));
  let blocks: WordElement[] = [];
  const transformDocument = (document: WordElement): WordElement => {
    blocks = document.children ?? [];
    return { ...document, children: [] };
  };
  try {
    await mammoth.convertToHtml({ buffer: Buffer.from(zipSync(files, { level: 0 })) }, { transformDocument });
  } catch (error) {
    throw invalidRecord(`this is not a readable Word document (${briefMessageOf(error)}).`);
  }
  return blocks;
}

function textOf({ type, value = "", children = [] }: WordElement): string {
  if (type === "tab" || type === "break") return type === "tab" ? "\t" : "\n";
  return type === "text" ? value : children.map(textOf).join(type === "tableCell" ? "\n" : "");
}

function cellsOf(table: WordElement): string[][] {
  return (table.children ?? []).map(({ children = [] }) => children.map((cell) => textOf(cell).trim()));
}

/** Headings and a name in bold are written as Markdown does. */
function paragraphLine(paragraph: WordElement): string {
  const text = textOf(paragraph);
  const rank = /^(?:heading (\d)|title)$/i.exec(paragraph.styleName ?? "");
  if (rank && text.trim()) return `${"#".repeat(Number(rank[1] ?? 1))} ${text.trim()}`;
  const isBold = paragraph.children?.every((run) => run.isBold || !textOf(run).trim());
  return isBold && /^\p{L}[\p{L} .'’-]{0,30}\p{L}$/u.test(text.trim()) ? `**${text.trim()}**` : text;
}

/**
 * Whatever its header says, a table's words are in the first column of sentences beside the speakers', since a coder's
 * comments may be longer. Failing that, they are in the fullest.
 */
function tableLines(grid: readonly string[][]): string[] {
  const sizes: number[] = [];
  for (const cells of grid) for (const [at, cell] of cells.entries()) sizes[at] = (sizes[at] ?? 0) + cell.length;
  const isMostly = (at: number, pattern: RegExp): boolean =>
    new Set(grid.map((cells) => cells[at] ?? "").filter((cell) => pattern.test(cell))).size * 2 > grid.length;
  const sentences = sizes.findIndex((_, at) => at > 0 && isMostly(at, /\p{L}\P{L}? \p{Ll}/u));
  const fullest = sizes.reduce((best, size, at) => (best === 0 || size > sizes[best] ? at : best), 0);
  const text = sentences < 0 ? fullest : Math.min(sentences, fullest);
  const hasHeader = findName(grid[0] ?? [], [...SPEAKER_FIELDS, "name"]) !== undefined;
  return grid.slice(hasHeader ? 1 : 0).map((cells) => {
    const speaker = cells.slice(0, text).find((cell) => /\p{L}/u.test(cell));
    return [speaker?.replace(/:$/, ""), cells[text]].filter(Boolean).join(": ");
  });
}
