import { invalidRecord, needsOption, quotedText } from "../faults.ts";
import { asText, type Fields, fieldKey, fieldLike } from "../fields.ts";
import { roleKey } from "../roles.ts";
import type { UtteranceColumns } from "./columns.ts";
import { turnTaking } from "./keys.ts";

/** A row of one conversation. */
export interface FieldRow {
  line: number;
  index: number;
  fields: Fields;
}

const TIME_FIELD = /^(?:timestamp|created(?:at|time)?|createtime|sentat|datetime|time|ts|starttime)$/;

let naturalOrder: Intl.Collator | undefined;

/**
 * What orders a table that has no turn numbers. A message's id may be counted up or drawn at random, so it is taken only
 * if the rows run with it, or if it has few gaps or makes the speakers take turns; and never against the clock.
 */
export function orderColumns(
  conversations: readonly Fields[][],
  names: readonly string[],
  ids: readonly string[],
  speaker: string,
): Pick<UtteranceColumns, "turn" | "time"> {
  const rows = conversations.flat();
  const sortedBy = (valueIn: (row: Fields) => number): Fields[][] =>
    conversations.map((each) => each.toSorted((a, b) => valueIn(a) - valueIn(b)));
  const gain = (valueIn: (row: Fields) => number): number =>
    turnTaking(sortedBy(valueIn), speaker) - turnTaking(conversations, speaker);
  const stepsOf = (groups: readonly Fields[][], valueIn: (row: Fields) => number): number[] =>
    groups.flatMap((each) => each.slice(1).map((row, index) => valueIn(row) - valueIn(each[index])));

  const clock = names.find((name) => TIME_FIELD.test(fieldKey(name)) && rows.every((row) => clockTime(row[name])));
  const timeIn = (row: Fields): number => clockTime(row[clock ?? ""]);
  const turn = ids.find((name) => {
    const numberIn = (row: Fields): number =>
      Number(/^\D*(?:\d+[_-]\D*)?(\d+(?:[.,]\d+)?)$/.exec(asText(row[name]).slice(0, 40))?.[1].replace(",", "."));
    const filled = rows.filter((row) => asText(row[name])).map(numberIn);
    // One odd value among numbers is a slip, which is refused with its line.
    if (filled.filter(Number.isNaN).length * 5 > filled.length) return false;
    const steps = stepsOf(conversations, numberIn).filter((step) => !Number.isNaN(step));
    if (steps.every((step) => step >= 0)) return true;
    if (clock && stepsOf(sortedBy(numberIn), timeIn).some((step) => step < 0)) return false;
    const gaps = stepsOf(sortedBy(numberIn), numberIn).sort((a, b) => a - b);
    const isCounted = gaps[Math.floor(gaps.length / 2)] <= 2;
    const isNewestFirst = steps.length >= 5 && steps.every((step) => step <= 0);
    return (
      isNewestFirst ||
      (isCounted && (gain(numberIn) >= 0 || /turn|utterance/.test(fieldKey(name)))) ||
      (steps.length >= 10 && gain(numberIn) >= 0.25)
    );
  });
  if (turn) return { turn };
  return clock && gain(timeIn) >= 0 && stepsOf(conversations, timeIn).some((step) => step < 0) ? { time: clock } : {};
}

/** Milliseconds since 1970 for an ISO date or a Unix time, and otherwise NaN. Seconds into a recording may overlap. */
function clockTime(value: unknown): number {
  const text = asText(value);
  if (/^\d{10}(?:\.\d+)?$|^\d{13}$/.test(text)) return Number(text) * (Number(text) < 1e10 ? 1000 : 1);
  return /^\d{4}-\d\d-\d\d[T ]\d\d:/.test(text)
    ? Date.parse(/Z$|[+-]\d\d:?\d\d$/.test(text) ? text : `${text}Z`)
    : Number.NaN;
}

export function inSpokenOrder(
  rows: readonly FieldRow[],
  { turn, time, speaker, text }: UtteranceColumns,
): readonly FieldRow[] {
  if (!turn) {
    if (!time) return rows;
    const timed = rows.map((row) => ({ row, at: clockTime(row.fields[time]) }));
    const untimed = timed.find(({ at }) => Number.isNaN(at));
    if (untimed) throw invalidRecord(`${quotedText(time)} is not a time, so the row has no place.`, untimed.row.line);
    return timed.sort((a, b) => a.at - b.at).map(({ row }) => row);
  }
  const taken = new Map<string, unknown>();
  let twice: { place: string; line: number } | undefined;
  const numbered = rows.map((row, index) => {
    const place = asText(row.fields[turn]);
    if (!place) throw invalidRecord(`${quotedText(turn)} is empty, so the row has no place.`, row.line);
    const slot = `${place} ${roleKey(asText(row.fields[speaker]))}`;
    // The very same words are the turn again, as each of several coders saw it.
    if (taken.has(slot) && place !== asText(rows[index - 1].fields[turn])) {
      twice ??= { place, line: row.line };
      if (taken.get(slot) !== row.fields[text]) {
        throw needsOption(
          `turn ${quotedText(twice.place)} comes twice, as if two conversations ran together. ` +
            "Name the column that tells them apart with --conversation-column or --setting-by.",
          twice.line,
        );
      }
    }
    taken.set(slot, row.fields[text]);
    return { row, place, number: Number(place) };
  });
  const named = numbered.filter(({ number }) => Number.isNaN(number));
  if (named.length > 0 && named.length < numbered.length) {
    throw invalidRecord(
      `${quotedText(turn)} is ${quotedText(named[0].place)}, which is not a number.`,
      named[0].row.line,
    );
  }
  if (named.length === 0) numbered.sort((a, b) => a.number - b.number);
  else {
    naturalOrder ??= new Intl.Collator("en", { numeric: true });
    const { compare } = naturalOrder;
    numbered.sort((a, b) => compare(a.place, b.place));
  }
  return numbered.map(({ row }) => row);
}

/** The time at which a row was written, if it has a column for that. */
export function timeOfRow({ fields }: FieldRow): number {
  return clockTime(fieldLike(fields, TIME_FIELD));
}
