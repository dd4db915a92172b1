import type { Habits } from "../instruments/habits/habits.ts";
import type { Labeler } from "../instruments/labelers/labeler.ts";
import { KEPT_TURNS, type Measurements, type PatientTurn, turnsInContext } from "../instruments/measurements.ts";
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

/** Each step runs on this many conversations before the next begins, so that its tables stay in the processor's cache. */
const MEASURED_TOGETHER = 32;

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
    for (let start = 0; start < conversations.length; start += MEASURED_TOGETHER) {
      const hashed = conversations.slice(start, start + MEASURED_TOGETHER).map(hashConversation);
      hashes.push(...hashed.map(({ hash }) => hash));
      const own = hashed.filter(({ hash }) => inShard(hash, plan.shard));
      const entries = buildEntries(own, instruments);
      excerpts.push(...own.map(({ conversation }, index) => excerptOf(conversation, entries[index], plan.seed)));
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

function buildEntries(hashed: readonly Hashed[], { measure, labeler, habits, keep }: Instruments): Entry[] {
  trimVocabulary();
  const scanned = hashed.map(({ normalised }) => normalised.map(scanNormalised));
  const measured = hashed.map(({ conversation }, index) =>
    measure(
      patientTurns(conversation).map((message) => message.content),
      scanned[index],
    ),
  );
  const kept = hashed.map(({ conversation }, index) =>
    turnsInContext(conversation, scanned[index].slice(0, KEPT_TURNS)),
  );
  for (const [index, turns] of kept.entries()) Object.assign(measured[index].turns, labelArrays(labeler, turns));
  for (const [index, turns] of kept.entries()) Object.assign(measured[index].turns, habits.count(turns));
  shareZeros(measured);
  return hashed.map((each, index) => entryOf(each, measured[index], keep));
}

/** Most conversations never show most habits. One array of zeros for them all saves a third of the memory. */
function shareZeros(measured: readonly Measurements[]): void {
  const byLength: number[][] = [];
  for (const { turns } of measured) {
    for (const name in turns) {
      const counts = turns[name];
      if (!counts?.every((count) => count === 0)) continue;
      byLength[counts.length] ??= counts;
      turns[name] = byLength[counts.length];
    }
  }
}

function labelArrays(labeler: Labeler, turns: readonly PatientTurn[]): Record<string, (number | null)[]> {
  const labels = labeler.label(turns);
  const arrays: Record<string, (number | null)[]> = {};
  for (const set of labeler.labelSets) {
    const classes: readonly (string | undefined)[] = LABEL_SETS[set];
    const indexes = labels.map((turn) => (turn[set] ? classes.indexOf(turn[set]) : null));
    // Given labels and an LLM's need not have the sets that enter no score.
    if (set in LABEL_CLASSES || indexes.some((index) => index !== null)) arrays[set] = indexes;
  }
  return arrays;
}

function entryOf({ conversation, hash }: Hashed, { turns, ...whole }: Measurements, keep: readonly string[]): Entry {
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
