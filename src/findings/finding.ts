import type { Excerpt } from "../fingerprint/sample.ts";
import type { Unit } from "./units.ts";

export interface Example {
  /** The conversation's id, and the hash of its patient's text, which tells apart conversations that share an id. */
  conversation: string;
  hash?: string;
  turn: number;
  /** On findings about phrases and grammar: where in the message those words start and end. */
  spans?: [start: number, end: number][];
}

/** `turn` counts from 0 here, and from 1 in the example. */
export function exampleAt({ conversation, entry }: Excerpt, turn: number): Example {
  return { conversation: conversation.id, hash: entry.hash, turn: turn + 1 };
}

/** A phrase that several conversations share. Both rates are per 1,000 words. */
export interface PhraseUse {
  phrase: string;
  rate: number;
  human: number;
  /** The log-odds ratio, in standard errors. */
  z: number;
}

/** One thing that separates a setting from people by more than sampling noise. It holds no message text. */
export interface Finding {
  kind: string;
  /** Findings on one topic tend to have one cause. */
  topic: string;
  /** The whole finding in plain words: the title, the evidence and the suggestion. */
  message: string;
  title: string;
  suggestion: string;
  /** The setting's figure and people's; null where the baseline has none. */
  figures: { value: number; human: number | null; unit: string };
  /** Roughly an effect size: 0.2 is small and 0.8 large. */
  size: number;
  examples: Example[];
  /** The members of the panel that the setting differs from in this way, and whether it is far from all of several. */
  differsFrom: string[];
  unlikeAnyPeople: boolean;
  /** Only on over- and under-used phrases. */
  phrases?: PhraseUse[];
}

/** An analysis that could not be made, and what it lacked. */
export interface Skipped {
  kind: string;
  reason: string;
}

export interface Explanation {
  /** Incidents, then those unlike any people, then the rest. Each group opens with its three largest on different topics. */
  findings: Finding[];
  skipped: Skipped[];
}

export type Advice = Pick<Finding, "kind" | "topic" | "title" | "suggestion">;

export function advice(kind: string, topic: string, title: string, suggestion: string): Advice {
  return { kind, topic, title, suggestion };
}

export const MOST_EXAMPLES = 3;
/** With enough conversations any gap is beyond noise, and one this small is not worth a change of prompt. */
export const LEAST_SIZE = 0.2;
/** The 5% chance of any false finding in a setting, shared among the tests, each corrected within itself. */
export const ALPHA = { counts: 0.03, grammar: 0.005, sameness: 0.005, copying: 0.005, phrases: 0.005 };

export interface Gap {
  value: number;
  human: number;
  unit: Unit;
}

export function findingOf(advice: Advice, { value, human, unit }: Gap, evidence: string, examples: Example[]): Finding {
  return {
    ...advice,
    message: `${advice.title}: ${evidence}. ${advice.suggestion}`,
    figures: { value: unit.scale * value, human: unit.scale * human, unit: unit.name },
    size: unit.size(value, human),
    examples: examples.slice(0, MOST_EXAMPLES),
    differsFrom: [],
    unlikeAnyPeople: false,
  };
}

/** "61% of turns are Change, against 12% for people", where `what` has a # in place of the figure. */
export function against(what: string, { value, human, unit }: Gap): string {
  return `${what.replace("#", unit.show(value))}, against ${unit.show(human)} for people`;
}
