import { basename } from "node:path";
import { decodeText } from "../../io/text.ts";
import type { FileOrigin, FilePart } from "../batch.ts";
import { faultOf, strayFile } from "../faults.ts";
import { fileKindOf, hasExtension, type OpenFile, openFile, readWhole } from "../open-file.ts";
import type { ReadOptions } from "../reading.ts";
import { isTranscriptHeader } from "../tables/columns.ts";
import { gridParts, rowParts } from "../tables/parts.ts";
import { commonDelimiter, csvGrid, delimiterOfHeader } from "./csv.ts";
import { jsonParts } from "./json.ts";

/** Hidden files, Office's lock files and documentation, whose examples would otherwise pass for transcripts. */
const NEVER_TRANSCRIPTS = /^(\.|~\$|(readme|licen[cs]e|changelog|notice)\b)/i;

/** Cuts a file of any format into parts. What is wrong with it comes as a last part, not as an error. */
export async function* fileParts(
  origin: FileOrigin,
  options: ReadOptions,
  onRead?: (bytes: number) => void,
): AsyncGenerator<FilePart> {
  let file: OpenFile | undefined;
  try {
    if (origin.discovered && NEVER_TRANSCRIPTS.test(basename(origin.path))) throw strayFile("it is not a transcript.");
    file = await openFile(origin.path, onRead);
    yield* partsByKind(file, origin, options);
  } catch (error) {
    yield { kind: "fault", fault: faultOf(error) };
  } finally {
    await file?.close();
  }
}

async function* partsByKind(file: OpenFile, origin: FileOrigin, options: ReadOptions): AsyncGenerator<FilePart> {
  switch (fileKindOf(file)) {
    case "json":
      return yield* jsonParts(file, options);
    case "parquet": {
      const { parquetRows } = await import("./parquet.ts");
      return yield* rowParts("Parquet", parquetRows(file), options);
    }
    case "xlsx": {
      const { xlsxSheets } = await import("./xlsx.ts");
      return yield* gridParts("xlsx", await xlsxSheets(file), options);
    }
    case "text":
      return yield* textParts(file, origin, options);
  }
}

async function* textParts(
  file: OpenFile,
  { path, discovered }: FileOrigin,
  options: ReadOptions,
): AsyncGenerator<FilePart> {
  const head = decodeText(file.head);
  const isNamedTable = hasExtension(path, "csv|tsv");
  // Below a label or a heading, a line such as "calls, messages, emails" is speech and no header.
  const top = isNamedTable ? head : head.split(/^(?:#|[^,;\t\n]*:)/m, 1)[0];
  const delimiter =
    delimiterOfHeader(top, (cells) => isTranscriptHeader(cells, options)) ?? (isNamedTable && commonDelimiter(head));
  if (delimiter) {
    return yield* gridParts(delimiter === "\t" ? "TSV" : "CSV", [{ grid: csvGrid(file, delimiter) }], options);
  }
  // `patient: gpt-4o` in a YAML file is no speech, and a log repeats the transcript beside it.
  const isProse = hasExtension(path, "txt|text|md|markdown") || !basename(path).includes(".");
  if (discovered && !isProse) throw strayFile("it is not a transcript.");
  yield { kind: "text", data: await readWhole(file.pieces) };
}
