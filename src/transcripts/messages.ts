import { withLineFeeds } from "../io/text.ts";
import type { RawConversation } from "./batch.ts";
import type { Message } from "./conversation.ts";
import { FaultError, faultOf, invalidRecord } from "./faults.ts";
import { type Fields, isFields } from "./fields.ts";
import type { Dialect } from "./formats/tools.ts";
import { LABEL_KINDS } from "./labels.ts";
import { requireMessageSize } from "./limits.ts";
import { addToCount } from "./notes.ts";
import type { ReadNotes } from "./reading.ts";
import { findPatients, type HeardSpeaker, overruledOption, type RoleRules, roleKey, SILENT_ROLES } from "./roles.ts";
import { contentOf, speakerOf, turnLabelsOf } from "./utterance.ts";

const MOST_SPEAKERS = 50;

interface Utterance {
  speaker: HeardSpeaker;
  content: string;
  fields: Fields;
  index: number;
}

/** Drops what is not speech, settles the roles and joins runs. What it sees goes into `notes`. */
export function spokenMessages(
  raw: RawConversation,
  dialect: Dialect | undefined,
  { name, rules }: { name: string; rules: RoleRules },
  notes: ReadNotes,
): Message[] {
  const { speakers, utterances } = listen(raw, rules, (kind) => addToCount(notes.dropped, kind));
  const patients = findPatients(speakers, rules, dialect?.patient, name);
  const overruled = dialect && overruledOption(speakers, patients, dialect, { name, rules });
  if (overruled) addToCount(notes.doubts, overruled);
  for (const { emptyMessages } of patients) notes.emptyReplies += emptyMessages;
  const messages = utterances.map(({ speaker, content, fields, index }): Message => {
    const isPatient = patients.includes(speaker);
    addToCount(isPatient ? notes.patientRoles : notes.therapistRoles, speaker.name);
    if (!isPatient) return { role: "therapist", content };
    return { role: "patient", content, ...atMessage(raw, index, () => turnLabelsOf(fields)) };
  });

  if (messages.length > 1 && messages.every(({ role }) => role === "patient")) {
    // Labels on every message show that each is a turn of its own, collected without the replies.
    if (messages.every(({ nep, valence }) => nep || valence)) return messages;
    notes.withoutTherapist++;
  }
  return joinRuns(messages);
}

function listen(
  raw: RawConversation,
  rules: RoleRules,
  drop: Drop,
): { speakers: HeardSpeaker[]; utterances: Utterance[] } {
  const speakers: HeardSpeaker[] = [];
  const utterances: Utterance[] = [];
  const hear = (fields: unknown, index: number): void => {
    if (!isFields(fields)) throw invalidRecord("it is not an object with a role and content.");
    const name = speakerOf(fields);
    const key = roleKey(name);
    const isNamed = rules.patient.includes(key) || rules.therapist.includes(key);
    const silent = name ? !isNamed && SILENT_ROLES.get(key) : silentKind(fields.type);
    if (silent) {
      drop(silent);
      return;
    }
    if (!name) throw invalidRecord("the speaker is missing.");

    const given = contentOf(fields);
    const callsTool = Boolean(fields.tool_calls ?? fields.function_call);
    if (given === undefined && !callsTool) throw invalidRecord('the text is missing: there is no "content" or "text".');
    const content = speechIn(given, drop);
    if (fields.reasoning_content || fields.reasoning) drop("reasoning blocks");

    let speaker = speakers.find((known) => known.key === key);
    if (!speaker) {
      speaker = { key, name, quote: content, line: raw.lines?.[index], emptyMessages: 0 };
      if (speakers.push(speaker) > MOST_SPEAKERS) throw invalidRecord(`there are over ${MOST_SPEAKERS} speakers.`);
    }
    speaker.quote ||= content;
    if (content) utterances.push({ speaker, content, fields, index });
    else drop(callsTool ? "tool messages" : "empty messages");
    // A message that held only a marker or a tool's result is no failed call.
    if (!content && !callsTool && isBlank(given)) speaker.emptyMessages++;
  };
  for (const [index, message] of raw.messages.entries()) atMessage(raw, index, () => hear(message, index));
  return { speakers, utterances };
}

function atMessage<T>(raw: RawConversation, index: number, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const fault = faultOf(error, raw.lines?.[index]);
    throw new FaultError(raw.lines ? fault : { ...fault, cause: `message ${index + 1}: ${fault.cause}` });
  }
}

function joinRuns(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role !== message.role) {
      joined.push(message);
      continue;
    }
    last.content += `\n${message.content}`;
    requireMessageSize(last.content);
    for (const kind of LABEL_KINDS) if (last[kind] !== message[kind]) delete last[kind];
  }
  return joined;
}

type Drop = (kind: string) => void;

const REASONING_TAG = /<(\/?)(?:think|thinking|reasoning|scratchpad)>/gi;
const HARNESS_MARKER =
  /\[CONVERSATION ENDED[^\]\n]*\]?|###STOP###|[<[]END[ _]OF[ _]CONVERSATION[>\]]|<\|(?:im_end|eot_id|endoftext)\|>/g;

/** What was said aloud in a message's content, which may be a string, a list of parts or null. */
function speechIn(content: unknown, drop: Drop): string {
  let text = typeof content === "string" ? content : joinParts(content, drop);
  requireMessageSize(text);
  if (text.includes("<")) text = withoutReasoning(text, drop);
  if (text.includes("<") || text.includes("[") || text.includes("###")) {
    text = text.replace(HARNESS_MARKER, () => {
      drop("harness markers");
      return "";
    });
  }
  return withLineFeeds(text).trim();
}

/** Whether a message's content holds nothing, spoken or not. */
function isBlank(content: unknown): boolean {
  return [content].flat().every((part) => {
    const text = isFields(part) ? part.text : (part ?? "");
    return typeof text === "string" && !text.trim();
  });
}

/** What a part or an item of this type is counted as, if the type marks it as not speech. */
function silentKind(type: unknown): string | undefined {
  if (typeof type !== "string") return undefined;
  if (/thinking|reasoning/.test(type)) return "reasoning blocks";
  return /tool|function|_call/.test(type) ? "tool messages" : undefined;
}

function joinParts(content: unknown, drop: Drop): string {
  const parts = Array.isArray(content) ? content : [content];
  return parts
    .map((part) => partText(part, drop))
    .filter(Boolean)
    .join("\n");
}

function partText(part: unknown, drop: Drop): string {
  if (typeof part !== "object" || part === null) return String(part ?? "");
  if (isFields(part)) {
    const kind = silentKind(part.thought === true ? "thinking" : part.type);
    const text = part.text ?? part.refusal;
    if (!kind && typeof text === "string") return text;
    if (kind || (typeof part.type === "string" && !part.type.endsWith("text"))) {
      drop(kind ?? "attachments");
      return "";
    }
  }
  throw invalidRecord('the content of a message is neither text nor a list of parts with "text".');
}

/** Some chat templates swallow the opening tag, and a reply that was cut off lacks the closing one. */
function withoutReasoning(text: string, drop: Drop): string {
  let spoken = "";
  let resumeAt: number | undefined = 0;
  for (const { 0: tag, 1: closing, index } of text.matchAll(REASONING_TAG)) {
    if (resumeAt !== undefined) {
      drop("reasoning blocks");
      if (!closing) spoken += text.slice(resumeAt, index);
    }
    resumeAt = closing ? index + tag.length : undefined;
  }
  return resumeAt === undefined ? spoken : spoken + text.slice(resumeAt);
}
