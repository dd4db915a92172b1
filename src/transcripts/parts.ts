import { basename } from "node:path";
import { decodeText } from "../io/text.ts";
import type { Part } from "./batch.ts";
import { faultOf, stray } from "./faults.ts";
import { jsonParts } from "./json/parts.ts";
import { type OpenFile, openFile, readWhole } from "./open-file.ts";
import type { Origin } from "./raw.ts";
import type { ReadOptions } from "./reading.ts";
import { hasExtension, sniff } from "./sniff.ts";
import { isTranscriptHeader } from "./tables/columns.ts";
import { commonDelimiter, delimiterOfHeader } from "./tables/delimiter.ts";
import { gridParts, rowParts } from "./tables/parts.ts";

/** Hidden files, Office's lock files and documentation, whose examples would otherwise pass for transcripts. */
const NEVER_TRANSCRIPTS = /^(\.|~\$|(readme|licen[cs]e|changelog|notice)\b)/i;

/** Cuts a file of any format into parts. What is wrong with it comes as a last part, not as an error. */
export async function* fileParts(
  origin: Origin,
  options: ReadOptions,
  onRead?: (bytes: number) => void,
): AsyncGenerator<Part> {
  let file: OpenFile | undefined;
  try {
    if (origin.discovered && NEVER_TRANSCRIPTS.test(basename(origin.path))) throw stray("it is not a transcript.");
    file = await openFile(origin.path, onRead);
    yield* partsByKind(file, origin, options);
  } catch (error) {
    yield { kind: "fault", fault: faultOf(error) };
  } finally {
    await file?.close();
  }
}

async function* partsByKind(file: OpenFile, origin: Origin, options: ReadOptions): AsyncGenerator<Part> {
  switch (sniff(file)) {
    case "json":
      return yield* jsonParts(file, options);
    case "parquet": {
      const { parquetRows } = await import("./tables/parquet.ts");
      return yield* rowParts("Parquet", parquetRows(file), options);
    }
    case "xlsx": {
      const { xlsxSheets } = await import("./tables/xlsx.ts");
      return yield* gridParts("xlsx", await xlsxSheets(file), options);
    }
    case "text":
      return yield* textParts(file, origin, options);
  }
}

async function* textParts(file: OpenFile, { path, discovered }: Origin, options: ReadOptions): AsyncGenerator<Part> {
  const head = decodeText(file.head);
  const isNamedTable = hasExtension(path, "csv|tsv");
  // Below a label or a heading, a line such as "calls, messages, emails" is speech and no header.
  const top = isNamedTable ? head : head.split(/^(?:#|[^,;\t\n]*:)/m, 1)[0];
  const delimiter =
    delimiterOfHeader(top, (cells) => isTranscriptHeader(cells, options)) ?? (isNamedTable && commonDelimiter(head));
  if (delimiter) {
    const { csvGrid } = await import("./tables/csv.ts");
    return yield* gridParts(delimiter === "\t" ? "TSV" : "CSV", [{ grid: csvGrid(file, delimiter) }], options);
  }
  // `patient: gpt-4o` in a YAML file is no speech, and a log repeats the transcript beside it.
  const isProse = hasExtension(path, "txt|text|md|markdown") || !basename(path).includes(".");
  if (discovered && !isProse) throw stray("it is not a transcript.");
  yield { kind: "text", data: await readWhole(file.pieces) };
}
