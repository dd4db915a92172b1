import { existsSync } from "node:fs";
import { PsifiError } from "../io/errors.ts";
import { counted } from "../io/wording.ts";
import { byKey } from "../transcripts/blind.ts";
import { type Conversation, patientTurns } from "../transcripts/conversation.ts";
import { LABEL_SET_NAMES } from "../transcripts/labels.ts";
import { readSettings, readWarnings, resolveInputs } from "../transcripts/read.ts";
import type { Input, ReadOptions } from "../transcripts/reading.ts";
import { readTable, type Table } from "../transcripts/tables/read-table.ts";
import { holdsRatings, type RatingColumns, ratingsInTable } from "./table-ratings.ts";

type Rows = readonly Record<string, string | number | boolean | null | undefined>[];

/** A table of ratings or labelled transcripts, on disk or in memory. */
export type AgreementInput = Input | { name: string; rows: Rows };
export type RatingOptions = RatingColumns & Pick<ReadOptions, "patient">;

interface Read {
  ratings: Rating[];
  warnings: string[];
}

const TABLE = /\.(csv|tsv|xlsx|parquet)(\.gz)?$/i;

export async function readRatings(inputs: readonly AgreementInput[], options: RatingOptions): Promise<Read> {
  const sources = await Promise.all(
    inputs.map(async (input) =>
      typeof input === "string" ? (await resolveInputs([input]))[0] : { name: input.name, files: [] },
    ),
  );
  const parts: Read[] = [];
  for (const [index, input] of inputs.entries()) {
    const { name, files } = sources[index];
    // `old/labels.jsonl` and `new/labels.jsonl` are two raters.
    const isAmbiguous = sources.some((other, place) => place !== index && other.name === name);
    const rater = isAmbiguous && typeof input === "string" && existsSync(input) ? input : name;
    const add = (table: Table, path: string): void => {
      const owner = files.length > 1 ? path : inputs.length > 1 ? rater : undefined;
      parts.push({ ratings: ratingsInTable(table, path, owner, options), warnings: [] });
    };
    if (typeof input !== "string" && "rows" in input) add(tableOf(input.rows), name);
    else if (await areTables(files, options)) for (const file of files) add(await readTable(file), file);
    else parts.push(await readTranscripts(input, rater, options));
  }
  return { ratings: parts.flatMap((part) => part.ratings), warnings: parts.flatMap((part) => part.warnings) };
}

/** JSON may be either. What fails as a table is left to the transcript reader, which says what is wrong with it. */
async function areTables(files: readonly string[], options: RatingOptions): Promise<boolean> {
  if (files.length === 0 || files.includes("-")) return false;
  if (files.every((file) => TABLE.test(file))) return true;
  try {
    return holdsRatings(await readTable(files[0]), options);
  } catch (error) {
    if (error instanceof PsifiError) return false;
    throw error;
  }
}

function tableOf(rows: Rows): Table {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cellsOf = (row: Rows[number]): string[] => columns.map((column) => String(row[column] ?? ""));
  return { columns, rows: rows.map((row, index) => ({ line: index + 1, cells: cellsOf(row) })) };
}

async function readTranscripts(input: Input, rater: string, { patient }: RatingOptions): Promise<Read> {
  const settings = await readSettings([input], { patient });
  const conversations = settings.flatMap((setting) => setting.conversations);
  const distinct = byKey(conversations);
  const repeats = conversations.length - distinct.size;
  const warnings = settings.flatMap(({ name, notes }) => readWarnings(name, notes));
  if (repeats > 0) warnings.push(`${rater}: left out ${counted(repeats, "repeated conversation")}.`);
  return { ratings: ratingsInTranscripts(distinct, rater), warnings };
}

/** One rater's answer to one question about one item. */
export interface Rating {
  /** The label's column, or `nep`, `valence` or `emotion`. */
  question: string;
  /** The values that together name the item. */
  item: string[];
  rater: string;
  /** Empty where none was given. */
  label: string;
  conversation?: string;
  /** The value of the column that `by` names. */
  group?: string;
  /** File and line, for messages. */
  where: string;
}

function ratingsInTranscripts(conversations: Map<string, Conversation>, rater: string): Rating[] {
  return [...conversations].flatMap(([key, conversation]) =>
    patientTurns(conversation).flatMap((message, index) =>
      LABEL_SET_NAMES.map((question) => ({
        question,
        item: [key, String(index + 1)],
        rater,
        label: message[question] ?? "",
        conversation: key,
        where: `${rater}, ${conversation.id}`,
      })),
    ),
  );
}
