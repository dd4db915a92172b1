import { groupedBy } from "../../io/grouping.ts";
import { listed } from "../../io/wording.ts";
import type { RawConversation } from "../batch.ts";
import { type FaultError, invalidRecord, quotedText, strayFile } from "../faults.ts";
import {
  asText,
  type Fields,
  fieldAt,
  fieldKey,
  isFields,
  MESSAGE_LIST_FIELDS,
  TEXT_FIELDS,
  withoutFields,
} from "../fields.ts";
import type { ReadOptions } from "../reading.ts";
import { isKnownRole, isPlainRole } from "../roles.ts";
import { conversationKeyOfRow, findColumns, joinRows, SAMPLE_ROWS } from "../tables/columns.ts";
import { contentOf, exchangeSides, isMessage, isMessageList, speakerOf, splitExchange } from "../utterance.ts";
import { lenientJsonIn } from "./parse-json.ts";

const DEEPEST_CONTAINER = 3;

export interface FoundRecord {
  /** Its place in the list that holds it, if one does. */
  index?: number;
  read: () => RawConversation;
}

/** The conversations in a JSON value, which may be one, a list of them, or a log with such a list inside. */
export function findRecords(value: unknown, options: ReadOptions, depth = 0): FoundRecord[] {
  if (Array.isArray(value)) return recordsInList(value, options);
  if (!isFields(value)) return [];
  if (Array.isArray(value.messages)) return each([value], false);

  if (Array.isArray(value.samples) && isConversationRecord(value.samples[0]))
    return within(value, each(value.samples.map(inspectSample)));
  const promptfooResults = fieldAt(value, "results.results");
  if (Array.isArray(promptfooResults)) return within(value, recordsInList(promptfooResults, options));

  const entries = Object.entries(value);
  if (isByColumn(value)) {
    const rowAt = (index: string): Fields =>
      Object.fromEntries(Object.entries(value).map(([name, cells]) => [name, cells[index]]));
    return each(Object.keys(value.messages).map(rowAt));
  }
  if (entries.length > 1 && entries.every(([key, record]) => isConversationRecord(record) && isId(key, record))) {
    return each(entries.map(([id, record]) => (isFields(record) ? { id, ...record } : { id, messages: record })));
  }
  if (depth === DEEPEST_CONTAINER) return [];
  const nested = entries
    .filter(([, child]) => !isMessageList(child))
    .map(([, child]) => findRecords(child, options, depth + 1))
    .filter((records) => records.some(({ index }) => index !== undefined));
  if (nested.length > 0 && messageLists(value).length === 0) return within(value, nested.flat());
  return isConversationRecord(value) ? each([value], false) : [];
}

/** Says what a JSON value without conversations is instead. */
export function noRecords(value: unknown): FaultError {
  const kind = isFields(value) && "schema" in value ? value.kind : undefined;
  if (isFields(value) && value.kind === "fingerprint") {
    return strayFile("this is a psifi fingerprint, which holds no text. Give the transcripts that it was made from.");
  }
  if (typeof kind === "string") return strayFile(`this is psifi's own output (${kind.slice(0, 40)}), not transcripts.`);
  return strayFile(`found no conversations. ${describeFields(Array.isArray(value) ? value[0] : value)}`);
}

/** A list of conversations, one conversation's messages, or a table of utterances. */
function recordsInList(list: unknown[], options: ReadOptions): FoundRecord[] {
  if (list.some(isConversationRecord)) return each(list);
  const columns = findColumns(list.slice(0, SAMPLE_ROWS).filter(isFields), options);
  const isTable = columns && (columns.conversation.length > 0 || columns.turn || !list.some(isMessage));
  if (!isTable) return list.some(isMessage) ? each([list], false) : [];

  const groups = groupedBy(
    list.map((value) => ({ line: 0, value })),
    ({ value }) => conversationKeyOfRow(value, columns),
  );
  return [...groups.values()].map((rows) => ({
    read: () => ({ ...joinRows(rows, columns, "JSON"), lines: undefined }),
  }));
}

/** As pandas writes a table unless told otherwise: each column an object, keyed by the row's number. */
function isByColumn(value: Fields): value is Record<string, Fields> {
  if (!isFields(value.messages) || !Object.values(value).every(isFields)) return false;
  return (
    Object.keys(value.messages).every((key) => /^\d+$/.test(key)) && Object.values(value.messages).some(isMessageList)
  );
}

/** Keys with digits are ids, and so are personas' names. Others may be two views of one conversation. */
function isId(key: string, record: unknown): boolean {
  if (/\d/.test(key)) return true;
  const isName =
    /^\p{Lu}/u.test(key) &&
    !key.split(/[\s_-]|(?=\p{Lu}\p{Ll})/u).some(isKnownRole) &&
    !MESSAGE_LIST_FIELDS.includes(fieldKey(key));
  const messages = isFields(record) ? messageLists(record)[0]?.messages : record;
  return (
    isName &&
    Array.isArray(messages) &&
    messages.some((message) => isFields(message) && isPlainRole(speakerOf(message)))
  );
}

function within(log: Fields, records: readonly FoundRecord[]): FoundRecord[] {
  return records.map(({ index, read }) => ({
    index,
    read: () => {
      const raw = read();
      return { ...raw, outer: raw.outer ? { ...log, ...raw.outer } : log };
    },
  }));
}

function each(records: readonly unknown[], isList = true): FoundRecord[] {
  return records.map((record, index) => ({
    index: isList ? index : undefined,
    read: () => rawConversationOf(record, "JSON"),
  }));
}

/** Inspect moves long texts into `attachments`, and its `events` repeat every message many times. */
function inspectSample(sample: unknown): unknown {
  if (!isFields(sample) || !Array.isArray(sample.messages)) return sample;
  const attachments: Fields = isFields(sample.attachments) ? sample.attachments : {};
  const resolve = (item: unknown, name: string): unknown => {
    if (!isFields(item)) return item;
    const value = item[name];
    if (Array.isArray(value) && name === "content")
      return { ...item, content: value.map((part) => resolve(part, "text")) };
    const id = typeof value === "string" ? /^attachment:\/\/(\w+)$/.exec(value)?.[1] : undefined;
    return id ? { ...item, [name]: Object.hasOwn(attachments, id) ? attachments[id] : undefined } : item;
  };
  const messages = sample.messages.map((message) => resolve(message, "content"));
  return { ...withoutFields(sample, ["attachments", "events"]), messages };
}

/** Deep enough for promptfoo's `response.metadata.messages`. */
const DEEPEST_LIST = 2;
/** A config lists its cast, each with a role and a prompt. */
const CAST_FIELDS = ["agents", "roles", "personas", "characters", "participants", "speakers", "prompts"];

interface MessageList {
  path: string[];
  messages: unknown[];
}

/** The lists of messages in a record: the one under a usual name if there is one, and otherwise all. */
function messageLists(record: Fields, depth = 0): MessageList[] {
  if (Array.isArray(record.messages) && depth === 0) return [{ path: ["messages"], messages: record.messages }];
  const lists = Object.entries(record).flatMap(([name, value]): MessageList[] => {
    // A message's parts can look like messages: { "type": "reasoning", "text": "..." }.
    if (TEXT_FIELDS.includes(fieldKey(name))) return [];
    if (Array.isArray(value) && CAST_FIELDS.includes(fieldKey(name))) return [];
    const isUsual = MESSAGE_LIST_FIELDS.includes(fieldKey(name));
    // Tables keep a list as a JSON string.
    const list = isUsual && typeof value === "string" && /^\s*\[/.test(value) ? lenientJsonIn(value) : value;
    if (isMessageList(list) || (isUsual && isExchangeList(list))) return [{ path: [name], messages: list }];
    if (!isFields(value) || depth === DEEPEST_LIST) return [];
    return messageLists(value, depth + 1).map(({ path, messages }) => ({ path: [name, ...path], messages }));
  });
  const usual = lists.filter((list) => rank(list) < Number.POSITIVE_INFINITY);
  const best = usual.reduce((least, list) => Math.min(least, rank(list)), Number.POSITIVE_INFINITY);
  return usual.length > 0 ? usual.filter((list) => rank(list) === best) : lists;
}

/** Whether a value is a conversation, or a damaged one. */
export function isConversationRecord(value: unknown): boolean {
  if (!isFields(value)) return isMessageList(value);
  const { messages } = value;
  const isList =
    Array.isArray(messages) || messages === null || (typeof messages === "string" && /^\s*\[/.test(messages));
  return isList || messageLists(value).length > 0;
}

export function rawConversationOf(record: unknown, format: string): RawConversation {
  if (Array.isArray(record)) return { format, messages: record, fields: {} };
  if (!isFields(record))
    throw invalidRecord(`expected a conversation, but found ${quotedText(asText(record) || "nothing")}.`);
  const lists = messageLists(record);
  if (lists.length === 0) throw invalidRecord(whyNoList(record));
  if (lists.length > 1) {
    const names = listed(lists.map(({ path }) => quotedText(path.join("."))));
    throw invalidRecord(`the record has several lists of messages, ${names}. Name the one to read "messages".`);
  }
  const [{ path, messages }] = lists;
  const spoken = isExchangeList(messages) ? messages.flatMap((exchange) => splitExchange(exchange)) : messages;
  return { format, messages: withReply(spoken, record), fields: withoutFields(record, [path[0]]) };
}

function isExchangeList(value: unknown): value is unknown[] {
  return Array.isArray(value) && !isMessage(value[0]) && exchangeSides(value[0]) !== undefined;
}

/** The log of an API call keeps the last message apart, in the response. */
function withReply(messages: unknown[], record: Fields): unknown[] {
  const choices = isFields(record.response) ? record.response.choices : record.choices;
  const reply = Array.isArray(choices) && isFields(choices[0]) ? choices[0].message : undefined;
  const last = messages.at(-1);
  const isNew =
    isMessage(reply) && !(isMessage(last) && last.role === reply.role && contentOf(last) === contentOf(reply));
  return isNew ? [...messages, reply] : messages;
}

function rank({ path }: MessageList): number {
  const index = MESSAGE_LIST_FIELDS.indexOf(fieldKey(path[path.length - 1]));
  return index < 0 ? Number.POSITIVE_INFINITY : path.length * MESSAGE_LIST_FIELDS.length + index;
}

function whyNoList(record: Fields): string {
  if (record.error) return `the record holds an error in place of messages: ${quotedText(asText(record.error))}.`;
  if ("messages" in record) return `"messages" is ${quotedText(asText(record.messages))}, not a JSON list of messages.`;
  return `the record has no list of messages. ${describeFields(record)}`;
}

function describeFields(value: unknown): string {
  const names = isFields(value) ? Object.keys(value).map((name) => quotedText(name)) : [];
  const expected = 'Expected "messages", each with a role and content';
  return names.length > 0 ? `${expected}; found ${listed(names)}.` : `${expected}.`;
}
