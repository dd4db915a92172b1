import { groupedBy } from "../../io/grouping.ts";
import { listed } from "../../io/wording.ts";
import { type FaultError, needsOption, quotedText, strayFile } from "../faults.ts";
import {
  asText,
  CONVERSATION_FIELDS,
  DOUBTFUL_SPEAKER_FIELDS,
  type Fields,
  fieldKey,
  findName,
  isFields,
  MESSAGE_LIST_FIELDS,
  SPEAKER_FIELDS,
  TEXT_FIELDS,
  TURN_FIELDS,
  withoutFields,
} from "../fields.ts";
import { type ExchangeSide, exchangeSides, namesItsRole, splitExchange } from "../formats/exchanges.ts";
import type { ReadOptions } from "../reading.ts";
import { isKnownRole, isPlainRole } from "../roles.ts";
import { conversationColumns, conversationKeyOfRow } from "./keys.ts";
import { withModelSettled } from "./model-changes.ts";
import { orderColumns } from "./order.ts";

/** What each column of a table of utterances is for, by its name in the file. */
export interface UtteranceColumns {
  speaker: string;
  /** A second column that may say `patient` where the first says only `user`. */
  plainSpeaker?: string;
  text: string;
  /** What orders the rows: a number or, failing that, the time. With neither, they stay as they are. */
  turn?: string;
  time?: string;
  /** A column that names the model, where it is yet to be seen whether a change in it begins another conversation. */
  model?: { name: string; isAsked: boolean };
  /** The table's own columns for the words, where each row was an exchange. */
  sides?: string[];
  /** No column tells conversations apart, and no option said that the table is one. */
  isAssumedOne?: boolean;
  /** Together these name the conversation. With none, the table is one conversation. */
  conversation: string[];
  /** Ids may repeat between the values of these. */
  scope: string[];
  /** The conversation's column numbers the utterance too, as HOPE's `163_0` does. */
  isNumbered: boolean;
}

export function isTranscriptHeader(cells: readonly string[], options: ReadOptions): boolean {
  const has = (given: string | undefined, usual: readonly string[]): boolean =>
    findName(cells, given ? [fieldKey(given), ...usual] : usual) !== undefined;
  const speakers = [...SPEAKER_FIELDS, ...DOUBTFUL_SPEAKER_FIELDS];
  const isUtterances = has(options.speakerColumn, speakers) && has(options.textColumn, TEXT_FIELDS);
  return isUtterances || (cells.filter(Boolean).length > 1 && has(undefined, MESSAGE_LIST_FIELDS.slice(0, 1)));
}

/** For a file whose name does not say that it is a table: a first line of bare names that may hold a conversation. */
export function isLikelyHeader(cells: readonly string[]): boolean {
  if (cells.length < 2 || !cells.every((cell) => /^[\w.]*$/.test(cell.trim()))) return false;
  const row = Object.fromEntries(cells.map((cell) => [cell.trim(), "Some words."]));
  return findName(cells, MESSAGE_LIST_FIELDS) !== undefined || exchangeSides([row]) !== undefined;
}

/** How to read rows that are each an utterance or each an exchange. Undefined if they are neither. */
export function utteranceTable(
  sample: readonly Fields[],
  options: ReadOptions,
): { columns: UtteranceColumns; utterancesOf: (row: unknown) => unknown[] } | undefined {
  const direct = findColumns(sample, options);
  if (direct) return { columns: direct, utterancesOf: (row) => [row] };
  const sides = exchangeSides(sample);
  const cellsOf = ({ field }: ExchangeSide): string[] => sample.map((row) => asText(row[field]));
  // Names may stand in such columns too.
  if (!sides?.every((side) => cellsOf(side).some((cell) => /\S\s+\S|[.?!]$|^[{[]/.test(cell)))) return undefined;

  const id = findName(columnNamesIn(sample), ["id"]);
  const isOwnId = id && new Set(sample.map((row) => asText(row[id]))).size === sample.length;
  const utterancesOf = (row: unknown): unknown[] =>
    splitExchange(isOwnId && isFields(row) ? withoutFields(row, [id]) : row, sides);
  const columns = findColumns(sample.flatMap(utterancesOf).filter(isFields), {
    ...options,
    speakerColumn: "role",
    textColumn: "content",
  });
  if (!columns) return undefined;
  const ties = [...CONVERSATION_FIELDS, ...TURN_FIELDS];
  const isTied = options.conversationColumn || columns.conversation.length > 0 || findName(columnNamesIn(sample), ties);
  // With nothing to tie the rows together, they may be prompts: then nobody asks anything, or the names are any table's.
  const cells = sides.flatMap(cellsOf);
  const isTalk =
    sides.some(namesItsRole) &&
    cells.some((cell) => cell.includes("?")) &&
    !cells.some((cell) => /^You are /.test(cell));
  return isTied || isTalk
    ? { columns: { ...columns, sides: sides.map(({ field }) => field) }, utterancesOf }
    : undefined;
}

function findColumns(sample: readonly Fields[], options: ReadOptions): UtteranceColumns | undefined {
  const names = columnNamesIn(sample);
  const values = (name: string): string[] => sample.map((row) => asText(row[name]));
  const given = (name: string | undefined): string | undefined => name && findName(names, [fieldKey(name)]);
  const present = (usual: readonly string[]): string[] => usual.flatMap((key) => findName(names, [key]) ?? []);

  const speakers = present([...SPEAKER_FIELDS, ...DOUBTFUL_SPEAKER_FIELDS]);
  const speaker =
    given(options.speakerColumn) ??
    speakers.find((name) => values(name).some(isKnownRole)) ??
    findName(names, SPEAKER_FIELDS);
  const text = given(options.textColumn) ?? findName(names, TEXT_FIELDS);
  if (!speaker || !text) return undefined;

  const { speakerColumn, textColumn, turnColumn, conversationColumn } = options;
  const isOne = conversationColumn === "none" && !given(conversationColumn);
  const wanted = given(conversationColumn) ? [conversationColumn] : isOne ? [] : (conversationColumn?.split(",") ?? []);
  const absent = [speakerColumn, textColumn, turnColumn, ...wanted].find((name) => name && !given(name));
  if (absent) throw needsOption(`there is no column ${quotedText(absent)}. The columns are ${quoteAll(names)}.`);

  // A slip in the first row must not hide the column, so that it is refused with its line.
  const counts = (name: string): boolean => {
    const areCounts = values(name)
      .filter(Boolean)
      .map((cell) => /^\D*\d+([._,]\d+)?(e[+-]\d+)?$/i.test(cell.slice(0, 40)));
    return areCounts[0] || areCounts.filter(Boolean).length * 2 > areCounts.length;
  };
  const numbering =
    given(turnColumn) ?? present(TURN_FIELDS).find((name) => !fieldKey(name).endsWith("id") && counts(name));
  const asked = [...(options.settingBy ?? []), ...(options.profileBy ? [options.profileBy] : [])].map(fieldKey);
  const table = {
    rows: sample,
    names,
    speaker,
    text,
    turn: numbering ?? present(TURN_FIELDS).find(counts),
    asked: present(asked),
  };
  const keys = conversationColumns(
    table,
    isOne ? [] : wanted.length > 0 ? wanted.flatMap((name) => given(name) || []) : undefined,
  );
  const columns = {
    ...keys,
    speaker,
    plainSpeaker: speakerColumn
      ? undefined
      : present(["speaker", "name"]).find((name) => name !== speaker && values(name).some(isPlainRole)),
    text,
  };
  const ids = present([...TURN_FIELDS.filter((key) => key.endsWith("id")), "messageid", "msgid"]).filter(counts);
  const conversations = [...groupedBy(sample, (row) => conversationKeyOfRow(row, columns)).values()];
  const ordered = {
    ...columns,
    ...(numbering ? { turn: numbering } : orderColumns(conversations, names, ids, speaker)),
  };
  return withModelSettled(ordered, sample);
}

/** A table that has roles and sentences in it is taken for transcripts, and so is not passed over in a folder. */
export function noColumns(sample: readonly Fields[]): FaultError {
  const cause =
    `found no columns for the speaker and the text among ${quoteAll(columnNamesIn(sample))}. ` +
    "Name them with --speaker-column and --text-column.";
  const sides = exchangeSides(sample)?.map(({ field }) => field);
  if (sides)
    return strayFile(
      `${quoteAll(sides)} look like exchanges, but no column ties them into conversations. Name one with --conversation-column, or give it "none" if they are all one.`,
    );
  const isSpoken = (row: Fields): boolean => {
    const cells = Object.values(row);
    return cells.some(isKnownRole) && cells.some((cell) => typeof cell === "string" && /\S \S/.test(cell));
  };
  return sample.filter(isSpoken).length > Math.max(1, sample.length / 4) ? needsOption(cause) : strayFile(cause);
}

export function columnNamesIn(rows: readonly Fields[]): string[] {
  return [...new Set(rows.flatMap((row) => Object.keys(row)))];
}

function quoteAll(names: readonly string[]): string {
  const each = names.map((name) => quotedText(name));
  return listed(each, "and", 20);
}
