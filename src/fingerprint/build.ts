import { KEPT_TURNS } from "../dimensions/measurements.ts";
import type { Measurer } from "../dimensions/method.ts";
import type { Labeler } from "../labelers/labeler.ts";
import { countHabits, type HabitTurn } from "../text/habits/index.ts";
import { type NormalisedText, normalise } from "../text/normalise.ts";
import { type ScannedText, scanNormalised } from "../text/scan.ts";
import { trimVocabulary } from "../text/vocabulary.ts";
import { type Conversation, patientTurns } from "../transcripts/conversation.ts";
import { asText, fieldAt } from "../transcripts/fields.ts";
import { LABEL_CLASSES, LABEL_KINDS } from "../transcripts/labels.ts";
import { shortHash } from "./hash.ts";
import type { Entry, Shard } from "./population.ts";

export interface Instruments {
  measure: Measurer;
  label: Labeler | undefined;
  /** The metadata fields to keep. */
  keep: readonly string[];
}

/** A conversation made ready to hash, which is all that a shard needs in order to pass over it. */
export interface Hashed {
  conversation: Conversation;
  normalised: NormalisedText[];
  hash: string;
}

export function hashConversation(conversation: Conversation): Hashed {
  const normalised = patientTurns(conversation).map((message) => normalise(message.content));
  return { conversation, normalised, hash: shortHash(normalised.map((turn) => turn.text).join("\0")) };
}

export function inShard(hash: string, shard: Shard | undefined): boolean {
  return !shard || Number.parseInt(hash.slice(0, 12), 16) % shard.count === shard.index - 1;
}

export function buildEntry({ conversation, normalised, hash }: Hashed, { measure, label, keep }: Instruments): Entry {
  trimVocabulary();
  const scanned = normalised.map(scanNormalised);
  const contents = patientTurns(conversation).map((message) => message.content);
  const { turns, ...whole } = measure(contents, scanned);

  const kept = scanned.slice(0, KEPT_TURNS);
  if (label) {
    const labels = label(kept, conversation);
    for (const kind of LABEL_KINDS) {
      const classes: readonly string[] = LABEL_CLASSES[kind];
      turns[kind] = labels.map((turn) => (turn[kind] ? classes.indexOf(turn[kind]) : null));
    }
  }
  Object.assign(turns, countHabits(habitTurns(conversation, kept)));

  const { id, profile } = conversation;
  return {
    hash,
    id: shortHash(id),
    profile: profile === undefined ? undefined : shortHash(profile),
    cohort: cohortOf(conversation),
    metadata: keep.length > 0 ? namedFields(conversation, keep) : undefined,
    ...whole,
    turns,
    original: { id, profile },
  };
}

function habitTurns({ messages }: Conversation, scanned: readonly ScannedText[]): HabitTurn[] {
  const turns: HabitTurn[] = [];
  for (const [index, { role, content }] of messages.entries()) {
    if (role !== "patient" || turns.length === scanned.length) continue;
    const before = messages[index - 1];
    const prompt = before?.role === "therapist" ? before.content : undefined;
    turns.push({ content, scanned: scanned[turns.length], prompt });
  }
  return turns;
}

/** Only a hash is kept: a user's own `cohort` field may hold anything. */
function cohortOf({ metadata: { cohort } }: Conversation): string | undefined {
  return typeof cohort === "string" && /^[\da-f]{8,64}$/.test(cohort) ? cohort : undefined;
}

function namedFields({ metadata, profile }: Conversation, fields: readonly string[]): Record<string, string> {
  const values = fields.map((field) => [field, asText(fieldAt({ ...metadata, profile }, field))]);
  return Object.fromEntries(values.filter(([, value]) => value !== ""));
}
