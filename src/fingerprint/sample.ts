import { INCIDENTS } from "../instruments/habits/habits.ts";
import { KEPT_TURNS } from "../instruments/measurements.ts";
import { compareText } from "../io/grouping.ts";
import { shortHash } from "../io/hash.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { byContent, type Entry } from "./population.ts";

/** A conversation's text, up to its 40th turn, beside its numbers and labels. */
export interface Excerpt {
  conversation: Conversation;
  entry: Entry;
  /** A seeded hash of the content. The lowest are kept. */
  lot: string;
  incidents: (typeof INCIDENTS)[number][];
}

/** The bounded part of a population whose text is kept. */
export interface Sample {
  /** A random sample, in order of lot, so that its first few are a random sample too. */
  random: Excerpt[];
  /** Conversations kept because an incident, such as a role break, is rare and findings cite it. */
  cited: Excerpt[];
}

export interface SamplePlan {
  seed: number;
  size: number;
}

const CITED_PER_INCIDENT = 10;

export function excerptOf(conversation: Conversation, entry: Entry, seed: number): Excerpt {
  let turns = 0;
  const messages = conversation.messages.filter(({ role }) => (role === "patient" ? ++turns : turns) <= KEPT_TURNS);
  return {
    conversation: { ...conversation, messages, metadata: {} },
    entry,
    lot: shortHash(`${seed}:${entry.hash}`),
    incidents: INCIDENTS.filter((incident) => entry.turns[incident]?.some(Boolean)),
  };
}

/** The same however the excerpts were grouped into earlier samples. */
export function drawSample(excerpts: readonly Excerpt[], size: number): Sample {
  const ordered = [...new Set(excerpts)].sort((a, b) => compareText(a.lot, b.lot) || byContent(a.entry, b.entry));
  const cited = INCIDENTS.flatMap((incident) =>
    ordered.filter(({ incidents }) => incidents.includes(incident)).slice(0, size > 0 ? CITED_PER_INCIDENT : 0),
  );
  return { random: ordered.slice(0, size), cited: [...new Set(cited)] };
}

export function excerptsOf(sample: Sample): Excerpt[] {
  return [...new Set([...sample.cited, ...sample.random])];
}
