import type { Measurements } from "../instruments/measurements.ts";
import type { Signature } from "../instruments/signature.ts";
import { compareText } from "../io/grouping.ts";
import { shortHash } from "../io/hash.ts";
import type { Rate } from "../stats/rate.ts";
import type { ReadNotes } from "../transcripts/reading.ts";
import type { Sample } from "./sample.ts";

/** One conversation in a fingerprint. */
export interface Entry extends Measurements {
  /** Of the patient's normalised text. */
  hash: string;
  /** Hashed. */
  id: string;
  profile?: string;
  /** The hash of the vignettes that `psifi simulate` ran it on. */
  cohort?: string;
  /** Only the fields that the user named. */
  metadata?: Record<string, string>;
  /** The patient's replies that were null or empty, and so are no turns. Absent if none was. */
  emptyReplies?: number;
  /** The id and profile as written. Known only when transcripts were read, and never saved. */
  original?: { id: string; profile?: string };
}

/** A setting or a baseline, reduced to numbers. */
export interface Population {
  name: string;
  signature: Signature;
  /** In `byContent` order. */
  conversations: Entry[];
  /** Conversations that were expected and could not be read, by cause. Version 0.1.0 saved no such account. */
  lost?: Record<string, number>;
  /** These two are present when the population was read from transcripts. */
  sample?: Sample;
  notes?: ReadNotes;
  /** In a snapshot, the version of the panel's member that it is checked against. */
  member?: string;
  /** In a fingerprint saved as a baseline, the rates over its first turn, its first two, and so on. */
  textRates?: TextRates[];
  /** The user's fingerprint file that it was loaded from. */
  file?: string;
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

/** What a fingerprint file holds. */
export interface Fingerprint {
  signature: Signature;
  /** The baseline that `check` uses with this snapshot, unless told otherwise. */
  baseline?: string;
  /** `input` is a hash of all that the shard was cut from, to tell apart the shards of different runs. */
  shard?: Shard & { input: string };
  settings: Population[];
}

/** The order of every sum and resample, so that results depend on content and not on files or threads. */
export function byContent(first: Entry, second: Entry): number {
  if (first.hash !== second.hash) return compareText(first.hash, second.hash);
  return compareText(tieBreaker(first), tieBreaker(second));
}

function tieBreaker({ turns, profile, metadata, id }: Entry): string {
  return JSON.stringify([turns, profile, metadata, id]);
}

export function contentHash(conversations: readonly Entry[]): string {
  return shortHash(conversations.map((conversation) => conversation.hash).join(""));
}

export function countTurns(conversations: readonly Measurements[]): number {
  return conversations.reduce((total, conversation) => total + conversation.patientTurns, 0);
}

/** The rates that need text to measure, by name. Null where the text has nothing to count. */
export type TextRates = Record<string, Rate | null>;

/** The value of a metadata field that was kept; null for a conversation without it. */
export function fieldOf({ metadata }: Entry, field: string): string | null {
  return metadata && Object.hasOwn(metadata, field) ? metadata[field] : null;
}
