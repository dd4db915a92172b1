import type { Habits } from "../instruments/habits/habits.ts";
import type { Labeler } from "../instruments/labelers/labeler.ts";
import { KEPT_TURNS, turnsInContext } from "../instruments/measurements.ts";
import type { Measurer } from "../instruments/methods/method.ts";
import { instrumentsOf } from "../instruments/registry.ts";
import { formatSignature } from "../instruments/signature.ts";
import { shortHash, sumOfHashes } from "../io/hash.ts";
import { type NormalisedText, normalise } from "../text/normalise.ts";
import { scanNormalised } from "../text/scan.ts";
import { trimVocabulary } from "../text/vocabulary.ts";
import { type Conversation, patientTurns } from "../transcripts/conversation.ts";
import { asText, fieldAt } from "../transcripts/fields.ts";
import { LABEL_CLASSES, LABEL_SETS } from "../transcripts/labels.ts";
import type { ReadNotes, SettingText } from "../transcripts/reading.ts";
import type { MeasuringPlan } from "./plan.ts";
import type { Entry, Shard } from "./population.ts";
import { drawSample, type Excerpt, excerptOf, excerptsOf } from "./sample.ts";

/** The work on one batch of input, the same on the main thread and on a worker. */

/** One batch's share of one setting. */
export interface MeasuredPart {
  name: string;
  entries: Entry[];
  /** Candidates for the sample. */
  excerpts: Excerpt[];
  notes: ReadNotes;
  /** The number and the summed hashes of all the conversations read, those of other shards included. */
  read: number;
  readHash: string;
}

const measurers = new Map<string, Measurer>();

/** `highestLots` holds, for each setting whose sample is full, the lot that a conversation must beat to enter it. */
export function measureTexts(
  texts: readonly SettingText[],
  plan: MeasuringPlan,
  highestLots: ReadonlyMap<string, string> = new Map(),
): MeasuredPart[] {
  const instruments = instrumentsFor(plan);
  return texts.map(({ name, conversations, notes }) => {
    const hashes: string[] = [];
    const excerpts: Excerpt[] = [];
    for (const conversation of conversations) {
      const hashed = hashConversation(conversation);
      hashes.push(hashed.hash);
      if (inShard(hashed.hash, plan.shard))
        excerpts.push(excerptOf(conversation, buildEntry(hashed, instruments), plan.seed));
    }
    const { random, cited } = drawSample(excerpts, plan.sampleSize);
    const highestLot = highestLots.get(name);
    return {
      name,
      entries: excerpts.map((excerpt) => excerpt.entry),
      excerpts: excerptsOf({
        random: random.filter(({ lot }) => highestLot === undefined || lot <= highestLot),
        cited,
      }),
      notes,
      read: hashes.length,
      readHash: sumOfHashes(hashes),
    };
  });
}

interface Instruments {
  measure: Measurer;
  labeler: Labeler;
  habits: Habits;
  /** The metadata fields to keep. */
  keep: readonly string[];
}

function instrumentsFor({ signature, lexicons, keep }: MeasuringPlan): Instruments {
  const { method, labeler, habits } = instrumentsOf(signature);
  const key = formatSignature(signature);
  const measure = measurers.get(key) ?? method.measurer(lexicons);
  measurers.set(key, measure);
  return { measure, labeler, habits, keep };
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

function buildEntry(
  { conversation, normalised, hash }: Hashed,
  { measure, labeler, habits, keep }: Instruments,
): Entry {
  trimVocabulary();
  const scanned = normalised.map(scanNormalised);
  const contents = patientTurns(conversation).map((message) => message.content);
  const { turns, ...whole } = measure(contents, scanned);

  const kept = turnsInContext(conversation, scanned.slice(0, KEPT_TURNS));
  const labels = labeler.label(kept);
  for (const set of labeler.labelSets) {
    const classes: readonly (string | undefined)[] = LABEL_SETS[set];
    const indexes = labels.map((turn) => (turn[set] ? classes.indexOf(turn[set]) : null));
    // Given labels and an LLM's need not have the sets that enter no score.
    if (set in LABEL_CLASSES || indexes.some((index) => index !== null)) turns[set] = indexes;
  }
  Object.assign(turns, habits.count(kept));

  const { id, profile } = conversation;
  return {
    hash,
    id: shortHash(id),
    profile: profile === undefined ? undefined : shortHash(profile),
    cohort: cohortOf(conversation),
    metadata: keep.length > 0 ? namedFields(conversation, keep) : undefined,
    ...whole,
    ...(conversation.emptyReplies && { emptyReplies: conversation.emptyReplies.length }),
    turns,
    original: { id, profile },
  };
}

/** Only a hash is kept: a user's own `cohort` field may hold anything. */
function cohortOf({ metadata: { cohort } }: Conversation): string | undefined {
  return typeof cohort === "string" && /^[\da-f]{8,64}$/.test(cohort) ? cohort : undefined;
}

function namedFields({ metadata, profile }: Conversation, fields: readonly string[]): Record<string, string> {
  const values = fields.map((field) => [field, asText(fieldAt({ ...metadata, profile }, field))]);
  return Object.fromEntries(values.filter(([, value]) => value !== ""));
}
