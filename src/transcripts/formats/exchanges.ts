import { jsonIn } from "../../io/json.ts";
import {
  asText,
  type Fields,
  fieldAt,
  fieldKey,
  fieldLike,
  findName,
  isFields,
  MESSAGE_LIST_FIELDS,
  withoutFields,
} from "../fields.ts";
import { isKnownRole, isPlainRole, roleKey, SILENT_ROLES } from "../roles.ts";
import { contentOf, isMessage, isMessageList, speakerOf } from "../utterance.ts";
import { messagesInResponse } from "./api-call.ts";

/** One half of an exchange: the field that holds its words, and who says them. */
export interface ExchangeSide {
  field: string;
  role: string;
}

const WORDS = "message|msg|text|utterance|response|reply|turn|input|output|content|says|said|query|question|answer";
/** `patient`, `user_message`, `botReply`. */
const SIDE_FIELD = new RegExp(`^(.{2,}?)(?:${WORDS})?$`);
const ASKS = /^(?:input|prompt|question|query|request|message)(?:text)?$|^userprompt$/;
const ANSWERS = /^(?:output|response|completion|answer|reply)(?:text)?$|^llm(?:output|response)$/;
const ASKERS = ["user", "human", "usr"];

/** The two sides, in the order in which they speak, if these rows are exchanges. */
export function exchangeSides(rows: readonly Fields[]): ExchangeSide[] | undefined {
  const names = [...new Set(rows.slice(0, 10).flatMap((row) => Object.keys(row)))];
  const byRole = names.flatMap((field) => {
    const role = isPlainRole(field) ? field : (SIDE_FIELD.exec(fieldKey(field))?.[1] ?? "");
    const isSide =
      isKnownRole(role) && !SILENT_ROLES.has(role) && role !== "speaker" && (field.length > 2 || role === "ai");
    return isSide ? [{ field, role }] : [];
  });
  const plain = byRole.filter(({ role }) => isPlainRole(role));
  if (plain.length === 2 && byRole.length === 2) return plain;
  // Beside the words there may be a `model` or a `user` that holds only a name.
  const isSpoken = ({ field }: ExchangeSide): boolean =>
    rows.some((row) =>
      typeof row[field] === "object" ? row[field] !== null : /\S\s+\S|[.?!]$/.test(asText(row[field])),
    );
  const spoken = byRole.filter(isSpoken);
  if (spoken.length !== 2 && plain.length === 2) return plain;
  const generic = (pattern: RegExp, role: string): ExchangeSide[] =>
    names
      .filter((name) => pattern.test(fieldKey(name)))
      .slice(0, 1)
      .map((field) => ({ field, role }));
  const [asker, answerer] = [generic(ASKS, "user"), generic(ANSWERS, "assistant")];
  const isAsker = ({ role }: ExchangeSide): boolean => ASKERS.includes(roleKey(role));
  if (spoken.length === 2) return spoken.toSorted((a, b) => Number(isAsker(b)) - Number(isAsker(a)));
  const [only] = spoken;
  const sides = only
    ? isAsker(only) || asker.length === 0
      ? [only, ...answerer]
      : [...asker, only]
    : [...asker, ...answerer];
  return sides.length === 2 && spoken.length < 2 ? sides : undefined;
}

/** Whether a side's field says who speaks. `input` and `output` fit any table of prompts as well. */
export function namesItsRole({ field }: ExchangeSide): boolean {
  return !ASKS.test(fieldKey(field)) && !ANSWERS.test(fieldKey(field));
}

/** A call to a model within a session, as Langfuse traces it. Its input may be a list of messages, yet it is one exchange. */
export function isTracedCall(value: unknown): boolean {
  return (
    isFields(value) &&
    "input" in value &&
    "output" in value &&
    !findName(Object.keys(value), MESSAGE_LIST_FIELDS) &&
    fieldLike(value, /^(?:session|thread|conversation)id$/) !== undefined
  );
}

/** An exchange as messages that share its other fields. What a side repeats of earlier exchanges goes into `history`. */
export function splitExchange(value: unknown, sides: readonly ExchangeSide[] | undefined): unknown[] {
  if (!sides || !isFields(value)) return [value];
  const shared = withoutFields(
    value,
    sides.map(({ field }) => field),
  );
  return sides.map(({ field, role }) => {
    const messages = messagesOfSide(value[field], role);
    const last = messages.findLastIndex(isMessage);
    const message = messages[last] as Fields | undefined;
    const history = role === sides[0].role && last > 0 ? { history: messages.slice(0, last) } : {};
    return {
      ...shared,
      role: message && isPlainRole(speakerOf(message)) ? speakerOf(message) : role,
      content: message ? contentOf(message) : null,
      ...history,
    };
  });
}

/** Puts what the first exchange had behind it in front, since no row holds that. */
export function withHistory(messages: readonly unknown[]): unknown[] {
  const history = isFields(messages[0]) ? messages[0].history : undefined;
  return Array.isArray(history) ? [...history, ...messages] : [...messages];
}

function messagesOfSide(cell: unknown, role: string): unknown[] {
  const value = typeof cell === "string" && /^\s*(?:\[\s*)?\{\s*"/.test(cell) ? (jsonIn(cell) ?? cell) : cell;
  if (isMessageList(value) && value.some((item) => isFields(item) && "role" in item)) return value;
  if (!isFields(value)) return [{ role, content: value ?? null }];
  // Langfuse's decorator logs a function's arguments.
  const inner =
    value.messages ?? fieldAt(value, "kwargs.messages") ?? (Array.isArray(value.args) ? value.args[0] : undefined);
  if (inner !== undefined) return isMessageList(inner) ? inner : [{ role, content: inner }];
  const [only, ...others] = Object.values(value);
  return (
    messagesInResponse(value) ?? [
      { role, content: contentOf(value) ?? (others.length === 0 && typeof only === "string" ? only : value) },
    ]
  );
}
