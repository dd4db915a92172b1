import { listed } from "../../io/wording.ts";
import type { RawConversation } from "../batch.ts";
import { type FaultError, invalidRecord, needsOption, quotedText, strayFile } from "../faults.ts";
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
  SUBJECT_FIELDS,
  TEXT_FIELDS,
  TURN_FIELDS,
} from "../fields.ts";
import { LABEL_KINDS } from "../labels.ts";
import type { ReadOptions } from "../reading.ts";
import { isKnownRole, isPlainRole, roleKey } from "../roles.ts";
import { exchangeSides } from "../utterance.ts";
import type { TableRow } from "./rows.ts";

/** What each column of a table of utterances is for, by its name in the file. */
export interface UtteranceColumns {
  speaker: string;
  /** A second column that may say `patient` where the first says only `user`. */
  plainSpeaker?: string;
  text: string;
  turn?: string;
  /** Together these name the conversation. With none, the table is one conversation. */
  conversation: string[];
  /** Ids may repeat between the values of these. */
  scope: string[];
  /** The conversation's column numbers the utterance too, as HOPE's `163_0` does. */
  isNumbered: boolean;
}

/** How many rows decide what the columns are. */
export const SAMPLE_ROWS = 1000;
const NUMBERED_ID = /^(\d+)_\d+$/;
const SCOPE_FIELDS = ["psi", "backendllm", "sheet"];

export function isTranscriptHeader(cells: readonly string[], options: ReadOptions): boolean {
  const has = (given: string | undefined, usual: readonly string[]): boolean =>
    findName(cells, given ? [fieldKey(given), ...usual] : usual) !== undefined;
  const speakers = [...SPEAKER_FIELDS, ...DOUBTFUL_SPEAKER_FIELDS];
  const isUtterances = has(options.speakerColumn, speakers) && has(options.textColumn, TEXT_FIELDS);
  return isUtterances || (cells.filter(Boolean).length > 1 && has(undefined, MESSAGE_LIST_FIELDS.slice(0, 1)));
}

/** Undefined unless the rows are utterances. */
export function findColumns(sample: readonly Fields[], options: ReadOptions): UtteranceColumns | undefined {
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

  const counts = (name: string): boolean => /^\D*\d+([._,]\d+)?$/.test(values(name).find(Boolean)?.slice(0, 40) ?? "");
  const isSerial = (name: string): boolean => values(name).every((value) => /^\d+$/.test(value));
  const turn =
    given(options.turnColumn) ?? present(TURN_FIELDS).find(counts) ?? present(["messageid", "msgid"]).find(isSerial);
  const id = findName(names, ["id"]);
  const ids = id ? values(id).filter(Boolean) : [];
  const repeats = new Set(ids).size < ids.length;
  const numbered = !repeats && ids.length > 0 && ids.every((each) => NUMBERED_ID.test(each));
  const { speakerColumn, textColumn, turnColumn, conversationColumn } = options;
  const wanted = given(conversationColumn) ? [conversationColumn] : (conversationColumn?.split(",") ?? []);
  const named = wanted.flatMap((name) => given(name) || []);
  const usual = present(CONVERSATION_FIELDS).filter((name) => name !== text && values(name).some(Boolean));
  const own = named.length > 0 ? named : usual.length > 0 ? usual : id && (repeats || numbered) ? [id] : [];

  const absent = [speakerColumn, textColumn, turnColumn, ...wanted].find((name) => name && !given(name));
  if (absent) throw needsOption(`there is no column ${quotedText(absent)}. The columns are ${quoteAll(names)}.`);
  const asked = [...(options.settingBy ?? []), ...(options.profileBy ? [options.profileBy] : [])].map(fieldKey);
  const scope = present([...asked, ...SCOPE_FIELDS]);
  const subjects = (named.length > 0 ? [] : present(SUBJECT_FIELDS)).filter(
    (name) => ![speaker, text, turn, ...scope].includes(name) && partsConversations(sample, name, own, speaker),
  );
  return {
    speaker,
    plainSpeaker: speakerColumn
      ? undefined
      : present(["speaker", "name"]).find((name) => name !== speaker && values(name).some(isPlainRole)),
    text,
    turn,
    conversation: [...own, ...subjects.filter((name) => new Set(values(name)).size > 1)],
    scope: [...scope, ...subjects],
    isNumbered: numbered && own[0] === id,
  };
}

/** False where a column would cut conversations up: a `model` for each speaker, or a `run_id` for each call. */
function partsConversations(
  sample: readonly Fields[],
  column: string,
  ids: readonly string[],
  speaker: string,
): boolean {
  const groups = (by: readonly string[]): number =>
    new Set(sample.map((row) => JSON.stringify(by.map((name) => asText(row[name]))))).size;
  if (ids.length > 0 && groups([column]) > Math.max(2, sample.length / 2.5)) return false;
  return groups([speaker]) === 1 || groups([...ids, column, speaker]) > 1.5 * groups([...ids, column]);
}

/** The two speakers' columns in a table with a row an exchange. Names or prompts may stand in such columns too. */
export function findSideColumns(sample: readonly Fields[]): string[] | undefined {
  const sides = exchangeSides(sample[0]);
  if (!sides || !findName(columnNamesIn(sample), [...CONVERSATION_FIELDS, ...TURN_FIELDS])) return undefined;
  const isSentence = (cell: unknown): boolean => asText(cell).split(" ", 3).length === 3;
  return sides.every((side) => sample.some((row) => isSentence(row[side]))) ? sides : undefined;
}

/** A table that has roles and sentences in it is taken for transcripts, and so is not passed over in a folder. */
export function noColumns(sample: readonly Fields[]): FaultError {
  const cause =
    `found no columns for the speaker and the text among ${quoteAll(columnNamesIn(sample))}. ` +
    "Name them with --speaker-column and --text-column.";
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

interface FieldRow {
  line: number;
  fields: Fields;
}

let naturalOrder: Intl.Collator | undefined;

/** The same for all rows of one conversation. */
export function conversationKeyOfRow(row: unknown, columns: UtteranceColumns): string {
  if (!isFields(row)) return "";
  return JSON.stringify([idOf(row, columns), ...columns.scope.map((name) => asText(row[name]))]);
}

/** Makes a conversation of its rows. Columns that are the same in all of them become its fields. */
export function joinRows(given: readonly TableRow[], columns: UtteranceColumns, format: string): RawConversation {
  const unordered = given.map(({ line, value }): FieldRow => {
    if (!isFields(value)) throw invalidRecord("this is not an object with a speaker and text.", line);
    return { line, fields: value };
  });
  const [first] = unordered;
  const id = idOf(first.fields, columns);
  if (!id && columns.conversation.length > 0) {
    throw invalidRecord(`${quotedText(columns.conversation[0])} is empty. Fill it in on every row.`, first.line);
  }
  const rows = columns.turn ? inTurnOrder(unordered, columns.turn, columns.speaker) : unordered;

  const names = Object.keys(first.fields);
  const [nep, valence] = LABEL_KINDS.map((kind) => findName(names, [kind]) ?? kind);
  const spoken = [columns.speaker, columns.text, columns.turn, nep, valence];
  const isConstant = ([name, value]: [string, unknown]): boolean =>
    !spoken.includes(name) &&
    rows.every(({ fields }) => fields[name] === value || asText(fields[name]) === asText(value));
  const constant = Object.entries(first.fields).filter(isConstant);
  return {
    format,
    messages: rows.map(({ fields }) => ({
      role: asText(fields[columns.speaker]),
      speaker: columns.plainSpeaker && fields[columns.plainSpeaker],
      content: fields[columns.text],
      nep: fields[nep],
      valence: fields[valence],
      tool_calls: fields.tool_calls,
    })),
    lines: rows.map(({ line }) => line),
    fields: { ...Object.fromEntries(constant), ...(id && { id }) },
    ordinal: columns.scope.map((name) => asText(first.fields[name])).join("-"),
  };
}

function idOf(row: Fields, { conversation, isNumbered }: UtteranceColumns): string {
  const values = conversation.map((name) => asText(row[name]));
  if (isNumbered) values[0] = values[0].replace(NUMBERED_ID, "$1");
  return values[0] ? values.filter(Boolean).join("/") : "";
}

function inTurnOrder(rows: readonly FieldRow[], turnColumn: string, speakerColumn: string): FieldRow[] {
  const taken = new Set<string>();
  const numbered = rows.map((row, index) => {
    const turn = asText(row.fields[turnColumn]);
    const line = row.line;
    if (!turn) throw invalidRecord(`${quotedText(turnColumn)} is empty, so the row has no place.`, line);
    const slot = `${turn} ${roleKey(asText(row.fields[speakerColumn]))}`;
    if (taken.has(slot) && turn !== asText(rows[index - 1].fields[turnColumn])) {
      throw needsOption(
        `turn ${quotedText(turn)} comes twice, as if two conversations ran together. ` +
          "Name the column that tells them apart with --conversation-column or --setting-by.",
        line,
      );
    }
    taken.add(slot);
    return { row, turn, number: Number(turn) };
  });
  const named = numbered.filter(({ number }) => Number.isNaN(number));
  if (named.length > 0 && named.length < numbered.length) {
    throw invalidRecord(
      `${quotedText(turnColumn)} is ${quotedText(named[0].turn)}, which is not a number.`,
      named[0].row.line,
    );
  }
  if (named.length === 0) numbered.sort((a, b) => a.number - b.number);
  else {
    naturalOrder ??= new Intl.Collator("en", { numeric: true });
    const { compare } = naturalOrder;
    numbered.sort((a, b) => compare(a.turn, b.turn));
  }
  return numbered.map(({ row }) => row);
}
