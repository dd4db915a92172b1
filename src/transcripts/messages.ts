import type { Dialect, RawConversation } from "./batch.ts";
import type { Conversation, Message } from "./conversation.ts";
import { FaultError, faultOf, invalidRecord } from "./faults.ts";
import { type Fields, isFields } from "./fields.ts";
import { withoutLangChainEnvelope } from "./formats/langchain.ts";
import { LABEL_SET_NAMES } from "./labels.ts";
import { requireMessageSize } from "./limits.ts";
import { addToCount } from "./notes.ts";
import type { ReadNotes } from "./reading.ts";
import { findPatients, type HeardSpeaker, overruledOption, type RoleRules, roleKey, SILENT_ROLES } from "./roles.ts";
import { type DropCounter, isBlankContent, silentKind, speechIn } from "./speech.ts";
import { contentOf, speakerOf, turnLabelsOf } from "./utterance.ts";

const MOST_SPEAKERS = 50;

interface Utterance {
  speaker: HeardSpeaker;
  content: string;
  fields: Fields;
  index: number;
}

/** A message that holds nothing at all, and how many utterances came before it. */
interface Silence {
  speaker: HeardSpeaker;
  after: number;
}

/** Drops what is not speech, settles the roles and joins runs. What it sees goes into `notes`. */
export function spokenMessages(
  raw: RawConversation,
  dialect: Dialect | undefined,
  { name, rules }: { name: string; rules: RoleRules },
  notes: ReadNotes,
): Pick<Conversation, "messages" | "emptyReplies"> {
  const { speakers, utterances, silences } = listen(raw, rules, (kind) => addToCount(notes.dropped, kind));
  const patients = findPatients(speakers, rules, dialect?.patient, name);
  const overruled = dialect && overruledOption(speakers, patients, dialect, { name, rules });
  if (overruled) addToCount(notes.doubts, overruled);
  const unspoken = silences.filter(({ speaker }) => patients.includes(speaker));
  notes.emptyReplies += unspoken.length;
  const messages = utterances.map(({ speaker, content, fields, index }): Message => {
    const isPatient = patients.includes(speaker);
    addToCount(isPatient ? notes.patientRoles : notes.therapistRoles, speaker.name);
    if (!isPatient) return { role: "therapist", content };
    return { role: "patient", content, ...atMessage(raw, index, () => turnLabelsOf(fields)) };
  });

  if (messages.length > 1 && messages.every(({ role }) => role === "patient")) {
    // Labels on every message show that each is a turn of its own, collected without the replies.
    if (messages.every(({ nep, valence }) => nep || valence)) return { messages };
    notes.withoutTherapist++;
  }
  const emptyReplies = missingTurns(unspoken, messages);
  return { messages: joinRuns(messages), ...(emptyReplies.length > 0 && { emptyReplies }) };
}

/** For each silence, the patient's turns before it. One beside words of the patient's left no turn missing. */
function missingTurns(silences: readonly Silence[], messages: readonly Message[]): number[] {
  if (silences.length === 0) return [];
  const isPatient = (index: number): boolean => messages[index]?.role === "patient";
  const turnsBefore = [0];
  for (const index of messages.keys())
    turnsBefore.push(turnsBefore[index] + Number(isPatient(index) && !isPatient(index - 1)));
  return silences
    .filter(({ after }) => !isPatient(after - 1) && !isPatient(after))
    .map(({ after }) => turnsBefore[after]);
}

function listen(
  raw: RawConversation,
  rules: RoleRules,
  drop: DropCounter,
): { speakers: HeardSpeaker[]; utterances: Utterance[]; silences: Silence[] } {
  const silences: Silence[] = [];
  const speakers: HeardSpeaker[] = [];
  const utterances: Utterance[] = [];
  const hear = (message: unknown, index: number): void => {
    if (!isFields(message)) throw invalidRecord("it is not an object with a role and content.");
    const fields = withoutLangChainEnvelope(message);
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
    const calls = fields.tool_calls ?? fields.function_call;
    const callsTool = Array.isArray(calls) ? calls.length > 0 : Boolean(calls);
    if (given === undefined && !callsTool) throw invalidRecord('the text is missing: there is no "content" or "text".');
    const content = speechIn(given, drop);
    if (fields.reasoning_content || fields.reasoning) drop("reasoning blocks");

    let speaker = speakers.find((known) => known.key === key);
    if (!speaker) {
      speaker = { key, name, quote: content, line: raw.lines?.[index] };
      if (speakers.push(speaker) > MOST_SPEAKERS) throw invalidRecord(`there are over ${MOST_SPEAKERS} speakers.`);
    }
    speaker.quote ||= content;
    if (content) utterances.push({ speaker, content, fields, index });
    else drop(callsTool ? "tool messages" : "empty messages");
    // A message that held only a marker or a tool's result is no failed call.
    // Nor is the empty opening with which PSI-Bench hands the first word to the therapist.
    const isOpening = index === 0 && key === "assistant" && given === "";
    if (!content && !callsTool && !isOpening && isBlankContent(given))
      silences.push({ speaker, after: utterances.length });
  };
  for (const kind of raw.dropped ?? []) drop(kind);
  for (const [index, message] of raw.messages.entries()) atMessage(raw, index, () => hear(message, index));
  return { speakers, utterances, silences };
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
    for (const kind of LABEL_SET_NAMES) if (last[kind] !== message[kind]) delete last[kind];
  }
  return joined;
}
