import { listed } from "../../io/wording.ts";
import type { RawConversation, RecordShape } from "../batch.ts";
import { FaultError, invalidRecord, quotedText } from "../faults.ts";
import { asText, type Fields, isFields, withoutFields } from "../fields.ts";
import { loneResponseShape } from "../formats/api-call.ts";
import { chatGptShape } from "../formats/chatgpt.ts";
import { dialogueStringShape, isLabelledDialogue } from "../formats/dialogue-string.ts";
import { exchangeSides, isTracedCall, namesItsRole } from "../formats/exchanges.ts";
import { isPairList, listedMessages, messageListShape, messageLists } from "../formats/message-list.ts";
import { parallelListsShape } from "../formats/parallel-lists.ts";
import { isPromptfooResult } from "../formats/promptfoo.ts";
import type { ReadOptions } from "../reading.ts";
import { isMessageList } from "../utterance.ts";
import { listInCell } from "./parse-json.ts";

/** The ways in which a record may hold a conversation. The first that fits is read. */
const RECORD_SHAPES: RecordShape[] = [
  messageListShape,
  chatGptShape,
  loneResponseShape,
  dialogueStringShape,
  parallelListsShape,
];
/** A field called `error` may also hold a coder's remark, or a table's way of saying that there was none. */
const FAILURE = /error|exception|traceback|time(?:d )?out|rate.?limit|overloaded|\b[45]\d\d\b/i;

/** Whether a value is a conversation, or a damaged one. */
export function isConversationRecord(value: unknown): boolean {
  if (isFields(value)) return hasMessageList(value) || RECORD_SHAPES.some((shape) => shape(value));
  return isMessageList(value) || isPairList(value) || (Array.isArray(value) && isLabelledDialogue(value));
}

/** Whether each of a table's rows or a list's items is a conversation, and not an utterance or an exchange. */
export function holdsConversations(items: readonly unknown[], { speakerColumn }: ReadOptions): boolean {
  if (items.some(isTracedCall)) return false;
  if (items.some((item) => (isFields(item) ? hasMessageList(item) : isMessageList(item)))) return true;
  // The looser shapes fit an odd row of any table, so it takes many.
  const sample = items.slice(0, 100);
  const sides = exchangeSides(sample.filter(isFields));
  const isExchange = sides?.every(
    (side) => namesItsRole(side) && !Array.isArray(listInCell(Object(sample[0])[side.field])),
  );
  return !speakerColumn && !isExchange && sample.filter(isConversationRecord).length * 3 > sample.length;
}

export function rawConversationOf(record: unknown, format: string): RawConversation {
  if (Array.isArray(record)) {
    if (!isLabelledDialogue(record)) return { format, fields: {}, ...listedMessages(record) };
    return { format, fields: {}, why: "a list of strings with speakers' labels", messages: [], dialogue: record };
  }
  if (!isFields(record))
    throw invalidRecord(`expected a conversation, but found ${quotedText(asText(record) || "nothing")}.`);
  for (const shapeOf of RECORD_SHAPES) {
    const shape = shapeOf(record);
    if (!shape) continue;
    const fields = withoutFields(record, shape.used);
    return { format: shape.format ?? format, fields, isCrashed: errorIn(record), ...shape.read() };
  }
  const loss = { cause: record.error || errorIn(record) ? "error record" : "bad record", fields: record } as const;
  throw new FaultError({ kind: "invalid", cause: whyNoList(record), loss });
}

/** Whether the record says that a call failed. promptfoo puts a failed assertion under the same name. */
export function errorIn(record: Fields): boolean {
  const { error, response, result } = record;
  if (isFields(response) && (response.error || Number(asText(response.status_code)) >= 400)) return true;
  if ("custom_id" in record && isFields(result) && result.type !== "succeeded") return true;
  if (isPromptfooResult(record)) return record.failureReason === 2;
  if (isFields(error)) return Object.values(error).some(Boolean);
  return error === true || (typeof error === "string" && FAILURE.test(error) && !/^no\b/i.test(error));
}

export function describeFields(value: unknown): string {
  const names = isFields(value) ? Object.keys(value).map((name) => quotedText(name)) : [];
  const expected = 'Expected "messages", each with a role and content';
  return names.length > 0 ? `${expected}; found ${listed(names)}.` : `${expected}.`;
}

function hasMessageList(record: Fields): boolean {
  const { messages } = record;
  const isList =
    Array.isArray(messages) || messages === null || (typeof messages === "string" && /^\s*\[/.test(messages));
  return isList || messageLists(record).length > 0;
}

function whyNoList(record: Fields): string {
  if (record.error) return `the record holds an error in place of messages: ${quotedText(asText(record.error))}.`;
  if ("messages" in record) return `"messages" is ${quotedText(asText(record.messages))}, not a JSON list of messages.`;
  return `the record has no list of messages. ${describeFields(record)}`;
}
