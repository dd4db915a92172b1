import { counted, listed } from "../../io/wording.ts";
import type { ShapedRecord } from "../batch.ts";
import { invalidRecord, quotedText } from "../faults.ts";
import {
  asText,
  type Fields,
  findName,
  isFields,
  MESSAGE_LIST_FIELDS,
  SPEAKER_FIELDS,
  TEXT_FIELDS,
} from "../fields.ts";
import { listInCell } from "../json/parse-json.ts";
import { type ExchangeSide, exchangeSides } from "./exchanges.ts";

/** A list of speakers beside a list of what they said, in the record or in one of its fields; or a list for each side. */
export function parallelListsShape(record: Fields): ShapedRecord | undefined {
  for (const [name, holder] of [["", record] as const, ...Object.entries(record)]) {
    if (!isFields(holder)) continue;
    const lists = listsIn(holder);
    const [speakers, texts] = pairedNames(lists);
    if (speakers && texts) {
      const read: ShapedRecord["read"] = () => {
        const [who, what] = [speakers, texts].map(
          (each) => `${quotedText(each)} has ${counted(lists[each].length, "item")}`,
        );
        if (lists[speakers].length !== lists[texts].length)
          throw invalidRecord(`${who} and ${what}, so they cannot be paired.`);
        const why = `the speakers in ${quotedText(speakers)}, paired by position with ${quotedText(texts)}`;
        return { why, messages: parallelRows(holder) ?? [] };
      };
      return { used: name ? [name] : [speakers, texts], read };
    }
    const sides = exchangeSides([lists])?.toSorted((a, b) => lists[b.field].length - lists[a.field].length);
    if (sides?.every(({ field }) => lists[field].some((text) => /\S \S+ \S/.test(asText(text))))) {
      return { used: name ? [name] : sides.map(({ field }) => field), read: () => takingTurns(lists, sides) };
    }
  }
  return undefined;
}

/** The parallel lists as rows, with `role`, `content` and every other list of that length. */
export function parallelRows(record: Fields): Fields[] | undefined {
  const lists = listsIn(record);
  const [speakers, texts] = pairedNames(lists);
  if (!speakers || !texts || lists[speakers].length !== lists[texts].length) return undefined;
  const others = Object.entries(lists).filter(
    ([name, list]) => name !== speakers && name !== texts && list.length === lists[texts].length,
  );
  return lists[texts].map((content, index) => ({
    ...Object.fromEntries(others.map(([name, list]) => [name, list[index]])),
    role: asText(lists[speakers][index]),
    content,
  }));
}

function takingTurns(lists: Record<string, unknown[]>, sides: ExchangeSide[]): ReturnType<ShapedRecord["read"]> {
  const [first, second] = sides.map(({ field }) => lists[field]);
  const names = listed(sides.map(({ field }) => quotedText(field)));
  if (first.length > second.length + 1) throw invalidRecord(`${names} differ in length, so they cannot take turns.`);
  const turnsAt = (index: number): Fields[] =>
    sides
      .filter(({ field }) => index < lists[field].length)
      .map(({ role, field }) => ({ role, content: lists[field][index] }));
  return { why: `a list for each side, ${names}, taking turns`, messages: first.flatMap((_, index) => turnsAt(index)) };
}

function listsIn(record: Fields): Record<string, unknown[]> {
  const isFlat = (list: unknown): boolean =>
    Array.isArray(list) && list.length > 0 && list.every((item) => item === null || typeof item !== "object");
  const lists = Object.entries(record).map(([name, value]) => [name, listInCell(value)]);
  return Object.fromEntries(lists.filter(([, list]) => isFlat(list)));
}

function pairedNames(lists: Fields): (string | undefined)[] {
  const names = Object.keys(lists);
  const named = (usual: readonly string[]): string | undefined =>
    names.length < 2
      ? undefined
      : findName(
          names,
          usual.flatMap((key) => [`${key}s`, key]),
        );
  return [named([...SPEAKER_FIELDS, "author"]), named([...TEXT_FIELDS, ...MESSAGE_LIST_FIELDS, "sentence", "line"])];
}
