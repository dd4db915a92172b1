import { listed } from "../../io/wording.ts";
import type { ShapedRecord } from "../batch.ts";
import { abandonedMessages, currentBranch } from "../branches.ts";
import { invalidRecord, quotedText } from "../faults.ts";
import { type Fields, fieldKey, fieldLike, isFields, MESSAGE_LIST_FIELDS, TEXT_FIELDS } from "../fields.ts";
import { listInCell } from "../json/parse-json.ts";
import { isKnownRole } from "../roles.ts";
import { isMessage, isMessageList, speakerOf } from "../utterance.ts";
import { isResponsesOutput, loggedReply } from "./api-call.ts";
import { exchangeSides, splitExchange, withHistory } from "./exchanges.ts";

/** Deep enough for promptfoo's `response.metadata.messages`. */
const DEEPEST_LIST = 2;
/** A config lists its cast, each with a role and a prompt. */
const CAST_FIELDS = ["agents", "roles", "personas", "characters", "participants", "speakers", "prompts"];
/** A list of settings may hold `{ "name": "model", "value": "small" }`, which is no message. */
const SETTINGS_FIELDS = ["params", "parameters", "settings", "options"];
const CURRENT_FIELD = /^current(?:node|id|leaf)/;

interface MessageList {
  path: string[];
  messages: unknown[];
}

/** A record with a list of messages in it: the native format, a chat API's request, and most tools' output. */
export function messageListShape(record: Fields): ShapedRecord | undefined {
  const lists = messageLists(record);
  if (lists.length === 0) return undefined;
  const [{ path, messages }] = lists;
  const read: ShapedRecord["read"] = () => {
    if (lists.length > 1) {
      const names = listed(lists.map((list) => quotedText(list.path.join("."))));
      throw invalidRecord(`the record has several lists of messages, ${names}. Name the one to read "messages".`);
    }
    const own = listedMessages(messages, fieldLike(record, CURRENT_FIELD));
    const reply = loggedReply(record, own.messages);
    const why = `${own.why} in ${quotedText(path.join("."))}${reply.length > 0 ? ", and the last reply in the response" : ""}`;
    return { ...own, why, messages: reply.length > 0 ? [...own.messages, ...reply] : own.messages };
  };
  return { used: [path[0]], read };
}

/** A list's messages, whether each item is a message, an exchange, or a pair of a role and its words. */
export function listedMessages(list: readonly unknown[], currentId?: unknown): ReturnType<ShapedRecord["read"]> {
  if (isPairList(list)) {
    return { why: "a list of roles with their words", messages: list.map(([role, content]) => ({ role, content })) };
  }
  if (isExchangeList(list)) {
    const sides = exchangeSides(list.filter(isFields));
    return { why: "a list of exchanges", messages: withHistory(list.flatMap((each) => splitExchange(each, sides))) };
  }
  const describe = (fields: unknown) => ({ fields, speaker: isFields(fields) ? speakerOf(fields) : "" });
  const messages = currentBranch(list, describe, currentId);
  return { why: "a list of messages", messages, dropped: abandonedMessages(list.length - messages.length) };
}

/** The lists of messages in a record: the one under a usual name if there is one, and otherwise all. */
export function messageLists(record: Fields, depth = 0): MessageList[] {
  const { messages } = record;
  if (Array.isArray(messages) && depth === 0 && typeof messages[0] !== "string")
    return [{ path: ["messages"], messages }];
  const lists = Object.entries(record).flatMap(([name, value]): MessageList[] => {
    const key = fieldKey(name);
    // A message's parts can look like messages: { "type": "reasoning", "text": "..." }. A request's `body` is no text.
    if (TEXT_FIELDS.includes(key) && !(key === "body" && isFields(value))) return [];
    if (Array.isArray(value) && (CAST_FIELDS.includes(key) || SETTINGS_FIELDS.includes(key))) return [];
    if (key === "output" && isResponsesOutput(value, record)) return [];
    const isUsual = MESSAGE_LIST_FIELDS.includes(key);
    const list = listInCell(value);
    const isList = isMessageList(list) || (isUsual && (isExchangeList(list) || isPairList(list)));
    if (isList) return [{ path: [name], messages: list }];
    if (!isFields(value) || depth === DEEPEST_LIST) return [];
    return messageLists(value, depth + 1).map(({ path, messages }) => ({ path: [name, ...path], messages }));
  });
  const usual = lists.filter((list) => rank(list) < Number.POSITIVE_INFINITY);
  const best = usual.reduce((least, list) => Math.min(least, rank(list)), Number.POSITIVE_INFINITY);
  return usual.length > 0 ? usual.filter((list) => rank(list) === best) : lists;
}

function isExchangeList(value: unknown): value is unknown[] {
  return Array.isArray(value) && isFields(value[0]) && !isMessage(value[0]) && exchangeSides([value[0]]) !== undefined;
}

/** As LangChain's prompts are written: `("human", "How was the week?")`. */
export function isPairList(value: unknown): value is [unknown, unknown][] {
  const isPair = (item: unknown): boolean => Array.isArray(item) && item.length === 2 && isKnownRole(item[0]);
  return Array.isArray(value) && value.length > 0 && value.every(isPair);
}

function rank({ path }: MessageList): number {
  const index = MESSAGE_LIST_FIELDS.indexOf(fieldKey(path[path.length - 1]));
  return index < 0 ? Number.POSITIVE_INFINITY : path.length * MESSAGE_LIST_FIELDS.length + index;
}
