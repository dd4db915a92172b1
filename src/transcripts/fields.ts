import { requireShallow } from "./limits.ts";

export type Fields = Record<string, unknown>;

/** The same few names come in every record. */
const spelledKeys = new Map<string, string>();

/** The usual names, as `fieldKey` spells them, likeliest first. They serve a table's columns and a message's fields. */
export const SPEAKER_FIELDS = keys("role speaker interlocutor from sender speaker_role speaker_name speaker_id who");
/** These name a speaker only where a known role stands in them. */
export const DOUBTFUL_SPEAKER_FIELDS = keys("type author name participant source actor agent");
export const TEXT_FIELDS = keys("content text utterance utterance_text message message_text msg value body parts");
export const CONVERSATION_FIELDS = keys(
  "conversation_id conv_id transcript_id dialogue_id dialog_id session_id chat_id thread_id " +
    "conversation conv transcript dialogue dialog session chat",
);
/** Who or what was run. A conversation's number often starts again for each. */
export const SUBJECT_FIELDS = keys(
  "participant participant_id pid patient patient_id patient_name client client_id subject subject_id user_id case case_id " +
    "persona persona_id profile profile_id vignette vignette_id scenario scenario_id sample_id episode episode_id " +
    "run run_id trial trial_id seed epoch model model_id model_name simulator condition session_number session_no",
);
export const TURN_FIELDS = keys(
  "utterance_id utterance_index message_index turn turn_id turn_index turn_idx turn_number turn_no " +
    "order sequence seq position",
);
export const MESSAGE_LIST_FIELDS = keys(
  "messages conversations conversation dialog dialogue chat_history interaction history turns transcript utterances chat " +
    "exchanges contents",
);

function keys(names: string): string[] {
  return names.split(" ").map(fieldKey);
}

/** `Session ID`, `session_id` and `sessionId` are one name. */
export function fieldKey(name: string): string {
  let key = spelledKeys.get(name);
  if (key === undefined) {
    key = name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_-]+/g, "");
    if (spelledKeys.size < 1000 && name.length < 100) spelledKeys.set(name, key);
  }
  return key;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The first of `wanted` that is among `names`, as `names` spells it. */
export function findName(names: readonly string[], wanted: readonly string[]): string | undefined {
  const present = names.map(fieldKey);
  const key = wanted.find((candidate) => present.includes(candidate));
  return key === undefined ? undefined : names[present.indexOf(key)];
}

export function findField(fields: Fields, wanted: readonly string[]): unknown {
  const name = findName(Object.keys(fields), wanted);
  return name === undefined ? undefined : fields[name];
}

/** A field as a user names it: in any letter case, and with dots that lead into nested fields. */
export function fieldAt(fields: Fields, path: string): unknown {
  if (Object.hasOwn(fields, path)) return fields[path];
  const step = (value: unknown, name: string): unknown =>
    isFields(value) ? findField(value, [fieldKey(name)]) : undefined;
  return step(fields, path) ?? path.split(".").reduce(step, fields);
}

/** The first of the fields that holds something, where `fieldKey`'s spelling of its name fits `pattern`. */
export function fieldLike(fields: Fields, pattern: RegExp): unknown {
  for (const name in fields) if (pattern.test(fieldKey(name)) && (fields[name] ?? "") !== "") return fields[name];
  return undefined;
}

export function withoutFields(fields: Fields, names: readonly (string | undefined)[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
}

/** A cell or a field as text; empty where it is missing. */
export function asText(value: unknown): string {
  if (value === undefined || value === null) return "";
  requireShallow(value);
  return typeof value === "object" ? JSON.stringify(value) : String(value).trim();
}
