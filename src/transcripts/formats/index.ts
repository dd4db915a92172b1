import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { decodeText } from "../../io/text.ts";
import type { FileOrigin, FilePart, PendingRecord } from "../batch.ts";
import { faultOf, strayFile } from "../faults.ts";
import { TRANSCRIPT_EXTENSIONS } from "../inputs.ts";
import { fileKindOf, hasExtension, type OpenFile, openFile, readWhole } from "../open-file.ts";
import type { ReadOptions } from "../reading.ts";
import type { RoleRules } from "../roles.ts";
import { isLikelyHeader, isTranscriptHeader } from "../tables/columns.ts";
import { gridParts, rowParts } from "../tables/parts.ts";
import { commonDelimiter, csvGrid, delimiterOfHeader } from "./csv.ts";
import { inspectLogParts, isInspectLog } from "./inspect.ts";
import { jsonParts } from "./json.ts";
import { labelledTextRecords } from "./labelled-text.ts";
import { veraMhConversation } from "./vera-mh.ts";
import { webVttRecords } from "./webvtt.ts";
import { whatsAppConversation } from "./whatsapp.ts";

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
    case "zip":
      return yield* zipParts(file, origin, options);
    case "text":
      return yield* textParts(file, origin, options);
  }
}

/** The names of a zip's entries tell what it is. */
async function* zipParts(file: OpenFile, { discovered }: FileOrigin, options: ReadOptions): AsyncGenerator<FilePart> {
  const other = strayFile("this zip is no workbook, Word document, Inspect log or WhatsApp export. Unpack it first.");
  if (discovered && !hasExtension(file.path, TRANSCRIPT_EXTENSIONS) && !file.head.includes("xl/")) throw other;
  const { openArchive } = await import("./zip.ts");
  const archive = await openArchive(file);
  if (archive.names.includes("xl/workbook.xml")) {
    const { xlsxSheets } = await import("./xlsx.ts");
    return yield* gridParts("xlsx", await xlsxSheets(archive), options);
  }
  if (archive.names.includes("word/document.xml")) {
    const { docxParts } = await import("./docx.ts");
    return yield* docxParts(archive, options);
  }
  if (isInspectLog(archive)) return yield* inspectLogParts(archive);
  const chat = archive.names.find((name) => /^(?:_chat|WhatsApp[^/]*)\.txt$/.test(name));
  if (!chat) throw other;
  yield { kind: "text", data: await archive.read(chat) };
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
    delimiterOfHeader(top, (cells) => isTranscriptHeader(cells, options)) ??
    delimiterOfHeader(top.split(/[\r\n]/, 1)[0], isLikelyHeader) ??
    (isNamedTable && commonDelimiter(head));
  if (delimiter) {
    return yield* gridParts(delimiter === "\t" ? "TSV" : "CSV", [{ grid: csvGrid(file, delimiter) }], options);
  }
  // `patient: gpt-4o` in a YAML file is no speech, and a log repeats the transcript beside it.
  const isProse = hasExtension(path, "txt|text|md|markdown|vtt|srt") || !basename(path).includes(".");
  if (discovered && !isProse) throw strayFile("it is not a transcript.");
  yield { kind: "text", data: await readWhole(file.pieces) };
}

/** The conversations in text. The formats that can be told for certain go first, and labelled text takes the rest. */
export function textRecords(
  saved: string,
  origin: FileOrigin,
  rules: RoleRules,
  container = "labelled text",
): PendingRecord[] {
  // A log captured from a terminal has colour codes around its labels.
  const text = saved.includes("\x1b") ? stripVTControlCharacters(saved) : saved;
  const only = veraMhConversation(text, origin.path) ?? whatsAppConversation(text);
  if (only) return [{ line: 1, read: () => only }];
  return webVttRecords(text, origin, rules) ?? labelledTextRecords(text, origin, rules, container);
}
