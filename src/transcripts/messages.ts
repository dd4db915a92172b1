import type { Message } from "./conversation.ts";
import type { Dialect } from "./dialects.ts";
import { FaultError, faultOf, invalid } from "./faults.ts";
import { type Fields, isFields } from "./fields.ts";
import { LABEL_KINDS } from "./labels.ts";
import { requireMessageSize } from "./limits.ts";
import { tally } from "./notes.ts";
import type { RawConversation } from "./raw.ts";
import type { ReadNotes } from "./reading.ts";
import { roleKey, SILENT_ROLES } from "./role-names.ts";
import type { RoleRules } from "./role-rules.ts";
import { findPatients, overruledOption, type Speaker } from "./roles.ts";
import { type Drop, isBlank, silentKind, speechIn } from "./speech.ts";
import { contentOf, labelsOf, speakerOf } from "./utterance.ts";

const MOST_SPEAKERS = 50;

interface Utterance {
  speaker: Speaker;
  content: string;
  fields: Fields;
  index: number;
}

/** Drops what is not speech, settles the roles and joins runs. What it sees goes into `notes`. */
export function readMessages(
  raw: RawConversation,
  dialect: Dialect | undefined,
  { name, rules }: { name: string; rules: RoleRules },
  notes: ReadNotes,
): Message[] {
  const { speakers, utterances } = listen(raw, rules, (kind) => tally(notes.dropped, kind));
  const patients = findPatients(speakers, rules, dialect?.patient, name);
  const overruled = dialect && overruledOption(speakers, patients, dialect, { name, rules });
  if (overruled) tally(notes.doubts, overruled);
  for (const { emptyMessages } of patients) notes.emptyReplies += emptyMessages;
  const messages = utterances.map(({ speaker, content, fields, index }): Message => {
    const isPatient = patients.includes(speaker);
    tally(isPatient ? notes.patientRoles : notes.therapistRoles, speaker.name);
    if (!isPatient) return { role: "therapist", content };
    return { role: "patient", content, ...atMessage(raw, index, () => labelsOf(fields)) };
  });

  if (messages.length > 1 && messages.every(({ role }) => role === "patient")) {
    // Labels on every message show that each is a turn of its own, collected without the replies.
    if (messages.every(({ nep, valence }) => nep || valence)) return messages;
    notes.withoutTherapist++;
  }
  return joinRuns(messages);
}

function listen(raw: RawConversation, rules: RoleRules, drop: Drop): { speakers: Speaker[]; utterances: Utterance[] } {
  const speakers: Speaker[] = [];
  const utterances: Utterance[] = [];
  const hear = (fields: unknown, index: number): void => {
    if (!isFields(fields)) throw invalid("it is not an object with a role and content.");
    const name = speakerOf(fields);
    const key = roleKey(name);
    const isNamed = rules.patient.includes(key) || rules.therapist.includes(key);
    const silent = name ? !isNamed && SILENT_ROLES.get(key) : silentKind(fields.type);
    if (silent) {
      drop(silent);
      return;
    }
    if (!name) throw invalid("the speaker is missing.");

    const given = contentOf(fields);
    const callsTool = Boolean(fields.tool_calls ?? fields.function_call);
    if (given === undefined && !callsTool) throw invalid('the text is missing: there is no "content" or "text".');
    const content = speechIn(given, drop);
    if (fields.reasoning_content || fields.reasoning) drop("reasoning blocks");

    let speaker = speakers.find((known) => known.key === key);
    if (!speaker) {
      speaker = { key, name, quote: content, line: raw.lines?.[index], emptyMessages: 0 };
      if (speakers.push(speaker) > MOST_SPEAKERS) throw invalid(`there are over ${MOST_SPEAKERS} speakers.`);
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
