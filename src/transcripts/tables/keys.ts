import { groupedBy } from "../../io/grouping.ts";
import { type FaultError, needsOption, quotedText } from "../faults.ts";
import { asText, CONVERSATION_FIELDS, type Fields, fieldKey, findName, isFields, SUBJECT_FIELDS } from "../fields.ts";
import { GREETS } from "../speech.ts";
import type { UtteranceColumns } from "./columns.ts";

/** The first rows of a table of utterances, and what is known of its columns so far. */
interface TableSample {
  rows: readonly Fields[];
  names: string[];
  speaker: string;
  text: string;
  turn?: string;
  /** Named by `--setting-by` or `--profile-by`. */
  asked: string[];
}

type KeyColumns = Pick<UtteranceColumns, "conversation" | "scope" | "isNumbered" | "model" | "isAssumedOne">;

const NUMBERED_ID = /^(\d+)_\d+$/;
const SCOPE_FIELDS = ["psi", "backendllm", "sheet"];
const MODEL_FIELDS = ["model", "modelid", "modelname"];
const MEETING =
  /^(?:encounter|visit|interview|consult(?:ation)?|appointment|dyad|conv(?:o|ersation)|session|dialog(?:ue)?)(?:id|no|nr|num|number|idx|index|name|key|code|uuid)?$/;
const ID_NAME = /(?:id|no|nr|num|number|idx|key|file|filename|url|call|room|video|recording|meeting|date)$/;
/** What changes in the course of one conversation, and may well stay the same for a while: a name's first word. */
const WITHIN_CONVERSATION =
  /^(?:phase|stage|topic|theme|section|segment|part|step|agenda|question|module|task|page|minute|time|start|stop|end|created|updated|sent|emotion|mood|sentiment|affect|state|trust|strategy|intent|label|code|annotat\w+|nep|valence|lang(?:uage)?|type|status|score|rating)s?$/;
/** These have rules of their own. */
const NEVER_BLOCKS = /^(?:round|exchange|turn|parent|model|provider|timestamp)/;

/** Which columns tell conversations apart. `named` are those of `--conversation-column`, which replace every guess. */
export function conversationColumns(table: TableSample, named: string[] | undefined): KeyColumns {
  const { rows, names, speaker, text, turn, asked } = table;
  const present = (usual: readonly string[]): string[] => usual.flatMap((key) => findName(names, [key]) ?? []);
  const scope = [...asked, ...present(SCOPE_FIELDS)];
  const areNumbered = (name: string): boolean =>
    groupCount(rows, [name]) === rows.length && rows.every((row) => NUMBERED_ID.test(asText(row[name])));
  if (named)
    return { conversation: named, scope, isNumbered: fieldKey(named[0] ?? "") === "id" && areNumbered(named[0]) };

  const usual = present(CONVERSATION_FIELDS).filter(
    (name) => name !== text && rows.some((row) => asText(row[name])) && !isMessageId(table, keyBy([name]), 0.9),
  );
  const [id] = present(["id"]);
  const ids =
    id && usual.length === 0
      ? rows
          .filter((row) => typeof row[id] !== "object")
          .map(keyBy([id]))
          .filter(Boolean)
      : [];
  const repeats = new Set(ids).size < ids.length;
  const isNumbered = !repeats && ids.length > 0 && ids.every((each) => NUMBERED_ID.test(each));
  const idOf = (row: Fields): string => asText(row[id]).replace(isNumbered ? NUMBERED_ID : /^()/, "$1");
  const isOwn = (repeats || isNumbered) && holdsDialogues(table, idOf);
  const own = usual.length > 0 ? usual : isOwn ? [id] : [];

  const isFree = (name: string): boolean => ![speaker, text, turn, ...own].includes(name);
  const subjects = present(SUBJECT_FIELDS).filter(
    (name) => isFree(name) && !scope.includes(name) && partsConversations(table, name, own),
  );
  const conversation = [...own, ...subjects.filter((name) => groupCount(rows, [name]) > 1)];
  const model = [...asked, ...subjects].find((name) => MODEL_FIELDS.includes(fieldKey(name)));
  const known = [...own, ...subjects, ...scope].filter((name) => name !== model);
  for (const name of isNumbered && isOwn ? [] : names.filter((each) => isFree(each) && MEETING.test(fieldKey(each)))) {
    const isFiner = groupCount(rows, [...known, name]) > groupCount(rows, known);
    if (!isFiner || !partsConversations(table, name, own)) continue;
    conversation.push(name);
    known.push(name);
  }
  const isOpen = own.length === 0 && !conversation.some((name) => MEETING.test(fieldKey(name)));
  const keys = [...new Set([...known, ...(model ? [model] : [])])];
  // Ids that come back after whole conversations may be counted anew for each site or arm.
  const runs = runsOf(rows, keyBy(keys)).length;
  const areReused = !isNumbered && !turn && runs > groupCount(rows, keys) && rows.length > 3.5 * runs;
  const block = isOpen || areReused ? blockColumn(table, keys) : undefined;
  if (block) conversation.push(block);
  if (repeats && !isOwn && conversation.length === 0 && startsAgain(rows, id)) throw runTogether(id);
  return {
    conversation,
    scope: [...scope, ...subjects],
    isNumbered: isNumbered && isOwn,
    model: model ? { name: model, isAsked: asked.includes(model) } : undefined,
    isAssumedOne: conversation.length === 0,
  };
}

/** The same for all rows that may be one conversation. */
export function conversationKeyOfRow(row: unknown, columns: KeyColumns): string {
  if (!isFields(row)) return "";
  let key = "";
  for (const name of [...columns.conversation, ...columns.scope]) {
    if (name !== columns.model?.name) key += `${keyCell(row, name, columns)}\0`;
  }
  return key;
}

/** Empty if the first of the conversation's columns is. */
export function conversationIdOfRow(row: Fields, columns: KeyColumns): string {
  const values = columns.conversation.map((name) => keyCell(row, name, columns));
  return values[0] ? values.filter(Boolean).join("/") : "";
}

function keyCell(row: Fields, name: string, { conversation, isNumbered }: KeyColumns): string {
  return isNumbered && name === conversation[0] ? asText(row[name]).replace(NUMBERED_ID, "$1") : asText(row[name]);
}

/**
 * A column of any name whose values run in blocks, each with both speakers. It is taken if its name or its values are
 * an id's, or if the turns' numbers start again with it. Otherwise it may be a phase of one conversation, and psifi asks.
 * It does not ask where the name or the turns' numbers say so, and no later block opens with a greeting.
 */
export function blockColumn(
  { rows, names, speaker, text, turn }: Omit<TableSample, "asked">,
  known: readonly string[],
): string | undefined {
  const blocksOf = (name: string): Fields[][] => runsOf(rows, keyBy([...known, name]));
  const candidates = names.filter((name) => {
    if ([speaker, text, turn, ...known].includes(name) || NEVER_BLOCKS.test(fieldKey(name))) return false;
    if (!rows.every((row) => typeof row[name] !== "object" && asText(row[name]) && !/\d:\d\d/.test(asText(row[name]))))
      return false;
    const blocks = blocksOf(name);
    const groups = groupCount(rows, [...known, name]);
    const dialogues = blocks.filter((block) => groupCount(block, [speaker]) > 1).length;
    // Blocks of two are exchanges.
    const isBlocked =
      groups === blocks.length && dialogues >= Math.max(2, 0.75 * blocks.length) && rows.length > 2.5 * blocks.length;
    return isBlocked && groups > groupCount(rows, known);
  });
  const finest = candidates.toSorted((a, b) => blocksOf(b).length - blocksOf(a).length);
  const isPhase = (name: string): boolean =>
    WITHIN_CONVERSATION.test(
      name
        .trim()
        .split(/[^A-Za-z]|(?<=[a-z])(?=[A-Z])/, 1)[0]
        .toLowerCase(),
    );
  const isId = (name: string): boolean =>
    ID_NAME.test(fieldKey(name)) ||
    rows.every(
      (row) => /^(?=.*\d)[\w-]{2,}(?:\.[a-z]+)?$/i.test(asText(row[name])) && !/^\d\d$/.test(asText(row[name])),
    );
  const others = finest.filter((name) => !isPhase(name));
  const sure = others.find(isId) ?? (turn && startsAgain(rows, turn) ? others[0] : undefined);
  if (sure) return sure;
  const countsTurns = fieldKey(turn ?? "").startsWith("turn");
  const greetsAgain = (name: string): boolean => {
    const greeted = (blocks: Fields[][]): number => blocks.filter(([row]) => GREETS.test(asText(row[text]))).length;
    return greeted(blocksOf(name)) > Math.max(1, greeted(runsOf(rows, keyBy(known))));
  };
  const open = finest.find((name) => greetsAgain(name) || (!countsTurns && (!isPhase(name) || isId(name))));
  if (open) throw undecidedBlocks(open, known);
  return undefined;
}

/** `known` are the columns that tell conversations apart already, which the option must name too. */
export function undecidedBlocks(name: string, known: readonly string[] = []): FaultError {
  const option = (names: readonly string[]): string =>
    `--conversation-column ${names.length > 0 ? JSON.stringify(names.join()) : "none"}`;
  return needsOption(
    `the values of ${quotedText(name)} run in blocks, each with both speakers, so it may tell conversations apart. ` +
      `If it does, use ${option([...known, name])}. If not, use ${option(known)}.`,
  );
}

function runTogether(name: string): FaultError {
  return needsOption(
    `the numbers in ${quotedText(name)} start again, as if conversations ran together. Name the column that tells them ` +
      "apart with --conversation-column, or use --conversation-column none if the table is one conversation.",
  );
}

function startsAgain(rows: readonly Fields[], name: string): boolean {
  const runs = runsOf(rows, keyBy([name])).map(([row]) => asText(row[name]));
  return runs.length > 2 && runs.indexOf(runs[0], 1) > 0 && /^\d+$/.test(runs[0]);
}

/** Nearly every row has a value of its own although the speakers take turns, so it names the message. */
function isMessageId({ rows, speaker }: TableSample, keyOf: (row: Fields) => string, share: number): boolean {
  return rows.length > 2 && new Set(rows.map(keyOf)).size > share * rows.length && turnTaking([rows], speaker) >= 0.6;
}

/** Whether the speakers take turns within a column's values about as they do from row to row. */
function holdsDialogues(table: TableSample, keyOf: (row: Fields) => string): boolean {
  const { rows, speaker } = table;
  const groups = [...groupedBy(rows.filter(keyOf), keyOf).values()];
  return !isMessageId(table, keyOf, 0.7) && turnTaking(groups, speaker) >= 0.75 * turnTaking([rows], speaker);
}

/** False where a column would cut conversations up: a `model` for each speaker, or a `run_id` for each call. */
function partsConversations({ rows, speaker }: TableSample, column: string, ids: readonly string[]): boolean {
  const groups = (...by: string[]): number => groupCount(rows, by);
  if (ids.length > 0 && groups(column) > Math.max(2, rows.length / 2.5)) return false;
  return groups(speaker) === 1 || groups(...ids, column, speaker) > 1.5 * groups(...ids, column);
}

/** The share of neighbouring rows that have different speakers. */
export function turnTaking(conversations: readonly (readonly Fields[])[], speaker: string): number {
  let [changes, pairs] = [0, 0];
  for (const rows of conversations) {
    changes += runsOf(rows, keyBy([speaker])).length - 1;
    pairs += rows.length - 1;
  }
  return changes / Math.max(1, pairs);
}

/** The stretches of neighbours that share a key. */
export function runsOf<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const runs: Item[][] = [];
  let last: string | undefined;
  for (const item of items) {
    const key = keyOf(item);
    if (key === last) runs[runs.length - 1].push(item);
    else runs.push([item]);
    last = key;
  }
  return runs;
}

function keyBy(names: readonly string[]): (row: Fields) => string {
  return (row) => names.map((name) => asText(row[name])).join("\0");
}

function groupCount(rows: readonly Fields[], names: readonly string[]): number {
  return new Set(rows.map(keyBy(names))).size;
}
