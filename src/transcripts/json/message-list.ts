import { listed } from "../../io/wording.ts";
import { invalid, quoted } from "../faults.ts";
import { asText, type Fields, fieldKey, isFields, MESSAGE_LIST_FIELDS, TEXT_FIELDS, without } from "../fields.ts";
import type { RawConversation } from "../raw.ts";
import { contentOf, exchangeSides, isMessage, isMessageList, splitExchange } from "../utterance.ts";
import { tryJson } from "./parse-json.ts";

/** Deep enough for promptfoo's `response.metadata.messages`. */
const DEEPEST_LIST = 2;
/** A config lists its cast, each with a role and a prompt. */
const CAST_FIELDS = ["agents", "roles", "personas", "characters", "participants", "speakers", "prompts"];

interface MessageList {
  path: string[];
  messages: unknown[];
}

/** The lists of messages in a record: the one under a usual name if there is one, and otherwise all. */
export function messageLists(record: Fields, depth = 0): MessageList[] {
  if (Array.isArray(record.messages) && depth === 0) return [{ path: ["messages"], messages: record.messages }];
  const lists = Object.entries(record).flatMap(([name, value]): MessageList[] => {
    // A message's parts can look like messages: { "type": "reasoning", "text": "..." }.
    if (TEXT_FIELDS.includes(fieldKey(name))) return [];
    if (Array.isArray(value) && CAST_FIELDS.includes(fieldKey(name))) return [];
    const isUsual = MESSAGE_LIST_FIELDS.includes(fieldKey(name));
    // Tables keep a list as a JSON string.
    const list = isUsual && typeof value === "string" && /^\s*\[/.test(value) ? tryJson(value) : value;
    if (isMessageList(list) || (isUsual && isExchangeList(list))) return [{ path: [name], messages: list }];
    if (!isFields(value) || depth === DEEPEST_LIST) return [];
    return messageLists(value, depth + 1).map(({ path, messages }) => ({ path: [name, ...path], messages }));
  });
  const usual = lists.filter((list) => rank(list) < Number.POSITIVE_INFINITY);
  const best = usual.reduce((least, list) => Math.min(least, rank(list)), Number.POSITIVE_INFINITY);
  return usual.length > 0 ? usual.filter((list) => rank(list) === best) : lists;
}

/** Whether a value is a conversation, or a damaged one. */
export function isRecord(value: unknown): boolean {
  if (!isFields(value)) return isMessageList(value);
  const { messages } = value;
  const isList =
    Array.isArray(messages) || messages === null || (typeof messages === "string" && /^\s*\[/.test(messages));
  return isList || messageLists(value).length > 0;
}

export function toRaw(record: unknown, format: string): RawConversation {
  if (Array.isArray(record)) return { format, messages: record, fields: {} };
  if (!isFields(record)) throw invalid(`expected a conversation, but found ${quoted(asText(record) || "nothing")}.`);
  const lists = messageLists(record);
  if (lists.length === 0) throw invalid(whyNoList(record));
  if (lists.length > 1) {
    const names = listed(lists.map(({ path }) => quoted(path.join("."))));
    throw invalid(`the record has several lists of messages, ${names}. Name the one to read "messages".`);
  }
  const [{ path, messages }] = lists;
  const spoken = isExchangeList(messages) ? messages.flatMap((exchange) => splitExchange(exchange)) : messages;
  return { format, messages: withReply(spoken, record), fields: without(record, [path[0]]) };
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
  if (record.error) return `the record holds an error in place of messages: ${quoted(asText(record.error))}.`;
  if ("messages" in record) return `"messages" is ${quoted(asText(record.messages))}, not a JSON list of messages.`;
  return `the record has no list of messages. ${describeFields(record)}`;
}

export function describeFields(value: unknown): string {
  const names = isFields(value) ? Object.keys(value).map((name) => quoted(name)) : [];
  const expected = 'Expected "messages", each with a role and content';
  return names.length > 0 ? `${expected}; found ${listed(names)}.` : `${expected}.`;
}
