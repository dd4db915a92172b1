import { groupedBy } from "../../io/grouping.ts";
import { needsOption, quotedText } from "../faults.ts";
import { asText, type Fields } from "../fields.ts";
import type { UtteranceColumns } from "./columns.ts";
import { conversationKeyOfRow, runsOf } from "./keys.ts";
import { type FieldRow, timeOfRow } from "./order.ts";

/** If the first rows show that ids are used again for each model, the model is part of the key from then on. */
export function withModelSettled(columns: UtteranceColumns, sample: readonly Fields[]): UtteranceColumns {
  if (!columns.model) return columns;
  const all = sample.map((fields, index) => ({ line: 0, index, fields }));
  const isSettled = [...groupedBy(all, ({ fields }) => conversationKeyOfRow(fields, columns)).values()].some((rows) => {
    const runs = modelRuns(rows, columns);
    return runs.length > 1 && isRunAgain(runs, rows, columns);
  });
  // A model that is the only key has no id to run on under.
  const isOnlyKey = !columns.turn && columns.conversation.every((name) => name === columns.model?.name);
  return isSettled || isOnlyKey ? { ...columns, model: undefined } : columns;
}

/** One id's rows by model. Empty where the model is no longer in question. */
export function modelRuns(rows: readonly FieldRow[], { model }: UtteranceColumns): FieldRow[][] {
  return model ? [...groupedBy(rows, ({ fields }) => asText(fields[model.name])).values()] : [];
}

/** Whether one id's rows are a conversation for each model, and not one in which another model took over. */
export function isRunAgain(runs: readonly FieldRow[][], rows: readonly FieldRow[], columns: UtteranceColumns): boolean {
  const { turn, speaker, text, model, conversation } = columns;
  const cell = (row: FieldRow | undefined, name: string): string => asText(row?.fields[name]);
  const [first, second] = runs;
  const [last, next] = [first[first.length - 1], second[0]];
  const isUnbroken = (run: readonly FieldRow[]): boolean => run[run.length - 1].index - run[0].index === run.length - 1;
  const areApart = runs.every(isUnbroken) && !isUnbroken(rows);
  if (turn) {
    const slotOf = (row: FieldRow): string => `${cell(row, turn)} ${cell(row, speaker)}`;
    const slots = new Set(first.map(slotOf));
    if (second.some((row) => slots.has(slotOf(row)))) return true;
    if (!areApart || Math.abs(Number(cell(next, turn)) - Number(cell(last, turn))) <= 1) return false;
  }
  if (areApart || cell(first[0], text) === cell(next, text)) return true;
  if (conversation.every((name) => name === model?.name)) return true;
  const comesBack = runsOf(rows, (row) => cell(row, model?.name ?? "")).length > runs.length;
  if (comesBack || cell(first[0], speaker) !== cell(next, speaker)) return false;
  const pauses = rows.slice(1).map((row, index) => (row === next ? 0 : timeOfRow(row) - timeOfRow(rows[index])));
  const pause = timeOfRow(next) - timeOfRow(last);
  if (pause >= 0 && pause <= 10 * pauses.reduce((most, each) => Math.max(most, each), 0)) return false;
  if (model?.isAsked || !Number.isNaN(pause)) return true;
  const ids = conversation.filter((name) => name !== model?.name).join();
  throw needsOption(
    `${quotedText(model?.name ?? "")} changes within one ${quotedText(ids)}. If the conversation goes on, use ` +
      `--conversation-column ${ids}. If another begins, use --conversation-column ${ids},${model?.name}.`,
    next.line,
  );
}
