import { listed } from "../../io/wording.ts";
import { failedRecord, type PendingRecord, type RawConversation } from "../batch.ts";
import { abandonedMessages, currentBranch } from "../branches.ts";
import { invalidRecord, quotedText } from "../faults.ts";
import { asText, fieldKey, findName, isFields } from "../fields.ts";
import { withHistory } from "../formats/exchanges.ts";
import { LABEL_SET_NAMES } from "../labels.ts";
import { roleKey } from "../roles.ts";
import type { UtteranceColumns } from "./columns.ts";
import { blockColumn, conversationIdOfRow, undecidedBlocks } from "./keys.ts";
import { isRunAgain, modelRuns } from "./model-changes.ts";
import { type FieldRow, inSpokenOrder } from "./order.ts";
import { SAMPLE_ROWS, type TableRow } from "./rows.ts";

/** The conversation in rows that share a key, or one for each model where the same id was run with several. */
export function conversationsInRows(
  given: readonly TableRow[],
  columns: UtteranceColumns,
  format: string,
): PendingRecord[] {
  const pending = (rows: readonly FieldRow[], own: UtteranceColumns): PendingRecord => ({
    line: rows[0].line,
    read: () => joinRows(rows, own, format),
  });
  try {
    const rows = given.map(({ line, value, index = 0 }): FieldRow => {
      if (!isFields(value)) throw invalidRecord("this is not an object with a speaker and text.", line);
      return { line, index, fields: value };
    });
    const runs = modelRuns(rows, columns);
    if (runs.length < 2 || isRunAgain(runs, rows, columns))
      return (runs.length < 2 ? [rows] : runs).map((run) => pending(run, columns));
    const others = (names: string[]): string[] => names.filter((name) => name !== columns.model?.name);
    return [pending(rows, { ...columns, conversation: others(columns.conversation), scope: others(columns.scope) })];
  } catch (error) {
    return [failedRecord(error, given[0].line)];
  }
}

/** Makes a conversation of its rows. Columns that are the same in all of them become its fields. */
function joinRows(unordered: readonly FieldRow[], columns: UtteranceColumns, format: string): RawConversation {
  const [first] = unordered;
  const id = conversationIdOfRow(first.fields, columns);
  if (!id && columns.conversation.length > 0) {
    throw invalidRecord(`${quotedText(columns.conversation[0])} is empty. Fill it in on every row.`, first.line);
  }
  const names = Object.keys(first.fields);
  if (columns.isAssumedOne && unordered.length > SAMPLE_ROWS) {
    // The first conversation may have filled all the rows by which the columns were chosen.
    const late = blockColumn({ ...columns, names, rows: unordered.map(({ fields }) => fields) }, []);
    if (late) throw undecidedBlocks(late);
  }
  const branch = currentBranch(unordered, ({ fields }) => ({ fields, speaker: asText(fields[columns.speaker]) }));
  const turns = sameTurnRuns(inSpokenOrder(branch, columns), columns);

  const [nep, valence, emotion] = LABEL_SET_NAMES.map((kind) => findName(names, [kind]) ?? kind);
  const spoken = [columns.speaker, columns.text, columns.turn, nep, valence];
  const isConstant = ([name, value]: [string, unknown]): boolean =>
    !spoken.includes(name) &&
    unordered.every(({ fields }) => fields[name] === value || asText(fields[name]) === asText(value));
  const agreed = (rows: readonly FieldRow[], name: string): unknown =>
    rows.every(({ fields }) => fields[name] === rows[0].fields[name]) ? rows[0].fields[name] : undefined;
  // An emotion that is the same throughout describes the conversation, and stays among its fields.
  const hasEmotions = !isConstant([emotion, first.fields[emotion]]);
  const messages = turns.map((rows) => {
    const [{ fields }] = rows;
    return {
      role: asText(fields[columns.speaker]),
      speaker: columns.plainSpeaker && fields[columns.plainSpeaker],
      content: fields[columns.text],
      nep: agreed(rows, nep),
      valence: agreed(rows, valence),
      emotion: hasEmotions ? agreed(rows, emotion) : undefined,
      tool_calls: fields.tool_calls,
      history: columns.sides && fields.history,
    };
  });
  const all = withHistory(messages);
  return {
    format,
    why: describeColumns(columns),
    messages: all,
    lines: [...Array(all.length - messages.length).fill(first.line), ...turns.map(([{ line }]) => line)],
    dropped: [
      ...abandonedMessages(unordered.length - branch.length),
      ...Array(branch.length - turns.length).fill("repeated rows"),
    ],
    fields: { ...Object.fromEntries(Object.entries(first.fields).filter(isConstant)), ...(id && { id }) },
    ordinal: columns.scope.map((name) => asText(first.fields[name])).join("-"),
  };
}

/**
 * A table with a row for each coded unit repeats the whole turn on each. Such rows share a turn's number, or have the
 * unit's own words in another column, or have no time and no id to show that a long message was really sent twice.
 * Nor are long messages sent twice as a habit, by both speakers or time after time.
 */
function sameTurnRuns(rows: readonly FieldRow[], { speaker, text, turn }: UtteranceColumns): FieldRow[][] {
  // People edit one copy and not the others, so case, spacing and a closing full stop do not count.
  const keyOf = (row: FieldRow, name: string): string => roleKey(asText(row.fields[name]));
  const isLong = (row: FieldRow): boolean => asText(row.fields[text]).split(/\s+/, 4).length === 4;
  const copies = new Set(
    rows.filter(
      (row, index) => index > 0 && [speaker, text].every((name) => keyOf(row, name) === keyOf(rows[index - 1], name)),
    ),
  );
  const long = [...copies].filter(isLong);
  const kinds = (name: string): number => new Set(long.map((row) => keyOf(row, name))).size;
  const isHabit = kinds(speaker) > 1 || kinds(text) > 2;
  const isRepeat = (before: FieldRow, row: FieldRow): boolean => {
    if (!copies.has(row)) return false;
    const words = asText(row.fields[text]);
    if (!words || isHabit || (turn && row.fields[turn] === before.fields[turn])) return words !== "";
    const changed = Object.keys(row.fields).filter(
      (name) => name !== turn && asText(row.fields[name]) !== asText(before.fields[name]),
    );
    const isUnit = (name: string): boolean =>
      /\p{L}.*\s/u.test(asText(row.fields[name])) && words.includes(asText(row.fields[name]));
    const isSentAgain =
      turn !== undefined || changed.some((name) => /time|date|at$|^(?:message|msg)?id$/.test(fieldKey(name)));
    const isOtherCoder = changed.some((name) => /^(?:annotator|coder|rater)/.test(fieldKey(name)));
    return changed.some(isUnit) || isOtherCoder || (!isSentAgain && changed.length > 0 && isLong(row));
  };
  const runs: FieldRow[][] = [];
  for (const [index, row] of rows.entries()) {
    if (index > 0 && isRepeat(rows[index - 1], row)) runs[runs.length - 1].push(row);
    else runs.push([row]);
  }
  return runs;
}

function describeColumns({ speaker, text, sides, conversation, turn, time }: UtteranceColumns): string {
  const all = (names: readonly string[]): string => listed(names.map((name) => quotedText(name)));
  const order = turn ?? time;
  return [
    sides
      ? `a row an exchange, in ${all(sides)}`
      : `a row an utterance, with the speaker in ${all([speaker])} and the words in ${all([text])}`,
    conversation.length > 0
      ? `conversations told apart by ${all(conversation)}`
      : "no column tells conversations apart",
    order ? `ordered by ${all([order])}` : "in the rows' order",
  ].join("; ");
}
