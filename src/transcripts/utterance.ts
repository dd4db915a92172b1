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
} from "./fields.ts";
import { withoutLangChainEnvelope } from "./formats/langchain.ts";
import { LABEL_SET_NAMES, LABEL_SETS, type TurnLabels } from "./labels.ts";
import { isKnownRole, isPlainRole, roleKey, SILENT_ROLES } from "./roles.ts";

export function speakerOf(given: Fields): string {
  const message = withoutLangChainEnvelope(given);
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
export function contentOf(given: Fields): unknown {
  const message = withoutLangChainEnvelope(given);
  // A model that refuses to play its part has still answered.
  return "content" in message
    ? (message.content ?? message.refusal ?? message.content)
    : findField(message, TEXT_FIELDS);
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
    if (name === "role" || name === "content" || message[name] === undefined) continue;
    const kind = LABEL_SET_NAMES.find((each) => each === name || each === fieldKey(name));
    const label = kind && asText(message[name]).toLowerCase();
    // A valence that is a number is another tool's score.
    if (!kind || !label || (kind === "valence" && Number.isFinite(Number(label.replace(",", "."))))) continue;
    const classes: readonly string[] = LABEL_SETS[kind];
    // Other tools use this name too, with classes of their own.
    if (kind === "emotion" && !classes.includes(label)) continue;
    if (!classes.includes(label)) throw invalidRecord(`${kind} is ${quotedText(label)}, not ${listed(classes, "or")}.`);
    labels[kind] = label;
  }
  return labels;
}
