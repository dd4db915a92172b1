import { listed } from "../io/wording.ts";
import { invalidRecord, quotedText } from "./faults.ts";
import {
  asText,
  DOUBTFUL_SPEAKER_FIELDS,
  type Fields,
  fieldKey,
  findField,
  isFields,
  SPEAKER_FIELDS,
  TEXT_FIELDS,
  withoutFields,
} from "./fields.ts";
import { LABEL_CLASSES, LABEL_KINDS, type TurnLabels } from "./labels.ts";
import { isKnownRole, isPlainRole, roleKey, SILENT_ROLES } from "./roles.ts";

export function speakerOf(message: Fields): string {
  const { role } = message;
  if (typeof role === "string") {
    // A chat API's role says only whose call it was.
    const own = message.speaker ?? message.name;
    return (isPlainRole(own) && !isPlainRole(role) && !SILENT_ROLES.has(roleKey(role)) ? own : role).trim();
  }
  const speaker =
    findField(message, SPEAKER_FIELDS) ??
    DOUBTFUL_SPEAKER_FIELDS.map((name) => findField(message, [name])).find(isKnownRole);
  return typeof speaker === "object" ? "" : asText(speaker);
}

/** Undefined if the message has no field for its words, and null if that field is null. */
export function contentOf(message: Fields): unknown {
  if ("content" in message) return message.content;
  // LangChain keeps the message in `data`.
  return isFields(message.data) && "content" in message.data ? message.data.content : findField(message, TEXT_FIELDS);
}

/** The two fields of an exchange, such as `therapist` and `patient`, in the order in which they stand. */
export function exchangeSides(value: unknown): string[] | undefined {
  const sides = isFields(value) ? Object.keys(value).filter((name) => name.length > 2 && isPlainRole(name)) : [];
  return sides.length === 2 ? sides : undefined;
}

/** An exchange as two messages, which share its other fields. Anything else is left as it is. */
export function splitExchange(value: unknown, sides = exchangeSides(value)): unknown[] {
  if (!sides || !isFields(value)) return [value];
  return sides.map((role) => ({ ...withoutFields(value, sides), role, content: value[role] ?? null }));
}

export function isMessage(value: unknown): value is Fields {
  return isFields(value) && speakerOf(value) !== "" && contentOf(value) !== undefined;
}

/** One message is enough, so that a damaged list is reported rather than overlooked. */
export function isMessageList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.some(isMessage);
}

export function turnLabelsOf(message: Fields): TurnLabels {
  const labels: Record<string, string> = {};
  for (const name in message) {
    if (name === "role" || name === "content") continue;
    const kind = LABEL_KINDS.find((each) => each === name || each === fieldKey(name));
    const label = kind && asText(message[name]).toLowerCase();
    // A valence that is a number is another tool's score.
    if (!kind || !label || (kind === "valence" && Number.isFinite(Number(label.replace(",", "."))))) continue;
    const classes: readonly string[] = LABEL_CLASSES[kind];
    if (!classes.includes(label)) throw invalidRecord(`${kind} is ${quotedText(label)}, not ${listed(classes, "or")}.`);
    labels[kind] = label;
  }
  return labels;
}
