import { jsonIn } from "../../io/json.ts";
import type { ShapedRecord } from "../batch.ts";
import { type Fields, fieldAt, fieldKey, fieldLike, isFields } from "../fields.ts";
import { isPlainRole, roleKey } from "../roles.ts";
import { silentKind, speechIn } from "../speech.ts";
import { contentOf, isMessage, speakerOf } from "../utterance.ts";

/** Where a log may keep the response to its request. */
const RESPONSE_FIELD =
  /^(?:raw|api|llm|model|http)?(?:res|resp|response|result|output|completion|reply)(?:body)?(?:json|data|payload)?$/;
const ENVELOPE_FIELD = /^(?:body|data|json|payload|message)$/;
const REPLY_TEXT_FIELD = /^(?:(?:response|completion|reply)(?:text)?|outputtext)$/;
const HOLDS_RESPONSE = new RegExp(`${RESPONSE_FIELD.source}|${REPLY_TEXT_FIELD.source}|^(?:choices|candidates)$`);

/** The log of an API call keeps the last message apart. This finds it, unless `request` ends with it already. */
export function loggedReply(record: Fields, request: readonly unknown[]): unknown[] {
  if (!fieldLike(record, HOLDS_RESPONSE)) return [];
  const last = request.findLast(isMessage);
  const isAsked = last !== undefined && ["user", "human"].includes(roleKey(speakerOf(last)));
  const outer = valuesUnder(record, RESPONSE_FIELD);
  const responses = outer.flatMap((each) => [
    each,
    ...valuesUnder(each, ENVELOPE_FIELD),
    ...valuesUnder(each, RESPONSE_FIELD),
  ]);
  const reply = [record, ...responses]
    .map((response) => messagesInResponse(response, response !== record))
    .find(Boolean);
  // A bare string is a reply only under a name that says so, and where one is due.
  const text = isAsked ? valuesUnder(record, REPLY_TEXT_FIELD, false).find((each) => typeof each === "string") : "";
  const role =
    request
      .filter(isMessage)
      .map(speakerOf)
      .findLast((name) => /^(?:ai|model|gpt)$/.test(name)) ?? "assistant";
  const messages = reply ?? (text ? [{ role, content: text }] : []);
  const words = (message: Fields): string => `${speakerOf(message)} ${speechIn(contentOf(message), () => {})}`;
  const spoken = messages.findLast(isMessage);
  // Beside a therapist and a patient, an assistant is a third party, such as a judge.
  if (last && spoken && isPlainRole(speakerOf(last)) && !isPlainRole(speakerOf(spoken))) return [];
  // Inspect's `output` is the model's last reply, which other messages may follow.
  const isKnown =
    spoken &&
    request.slice("epoch" in record ? 0 : -1).some((each) => isMessage(each) && words(each) === words(spoken));
  return isKnown ? [] : messages;
}

/** A proxy logs a body as the string that it was sent as. */
function valuesUnder(holder: unknown, name: RegExp, isParsed = true): unknown[] {
  return Object.entries(isFields(holder) ? holder : {})
    .filter(([key]) => name.test(fieldKey(key)))
    .map(([, value]) => (isParsed && typeof value === "string" && /^\s*[[{]/.test(value) ? jsonIn(value) : value));
}

/** A streamed reply is a list of responses, which may part it in the middle of a word. */
function streamedReply(chunks: readonly unknown[]): unknown[] | undefined {
  const pieces = chunks.filter(isFields).flatMap((chunk) => {
    const choice: Fields = Object([chunk.choices ?? chunk.candidates].flat()[0]);
    return [fieldAt(choice, "content.parts") ?? fieldAt(choice, "delta.content") ?? chunk.delta ?? []].flat();
  });
  const texts = pieces.map((piece) => (isFields(piece) ? !piece.thought && piece.text : piece));
  const content = texts.filter((text) => typeof text === "string").join("");
  return content ? [{ role: "candidates" in Object(chunks[0]) ? "model" : "assistant", content }] : undefined;
}

/** The messages in a response of OpenAI's chat or Responses API, of Anthropic's, Gemini's or Ollama's. */
export function messagesInResponse(response: unknown, mayBeMessage = true): unknown[] | undefined {
  if (!isFields(response)) return Array.isArray(response) ? streamedReply(response) : undefined;
  const [choice] = [response.choices ?? response.candidates].flat();
  if (isFields(choice) && isMessage(choice.message)) return [choice.message];
  // Gemini leaves out the content of a reply that it blocked.
  if (isFields(choice) && "candidates" in response) return [{ role: "model", parts: null, ...Object(choice.content) }];
  if (isResponsesOutput(response.output, response)) return response.output;
  const message = mayBeMessage ? [response, response.message].find(isMessage) : undefined;
  if (message) return [message];
  // A log may keep only the blocks of Anthropic's reply.
  const isBlocks = mayBeMessage && Array.isArray(response.content) && Object(response.content[0]).type !== undefined;
  return isBlocks ? [{ role: "assistant", content: response.content }] : undefined;
}

/** The Responses API's `output` holds the reply alone, as typed items. */
export function isResponsesOutput(output: unknown, holder: Fields): output is unknown[] {
  const isItem = (item: unknown): boolean =>
    isFields(item) && (item.role === "assistant" || silentKind(item.type) !== undefined);
  return (
    Array.isArray(output) && ("input" in holder || "object" in holder) && output.length > 0 && output.every(isItem)
  );
}

/** A response whose request is one string, or is in another file, as in the output of OpenAI's and Anthropic's batches. */
export function loneResponseShape(record: Fields): ShapedRecord | undefined {
  const input = fieldAt(record, "request.input") ?? fieldAt(record, "body.input") ?? record.input;
  if (!("custom_id" in record) && typeof input !== "string") return undefined;
  const reply = loggedReply(record, []);
  if (reply.length === 0) return undefined;
  const messages = [...(typeof input === "string" ? [{ role: "user", content: input }] : []), ...reply];
  return {
    used: ["response", "result", "output"],
    read: () => ({ why: "an API's response with no history before it", messages }),
  };
}
