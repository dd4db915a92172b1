import type { Cells, Counts } from "../../stats/counts.ts";
import type { Measurements } from "../measurements.ts";

/** A score from 0 to 100, or the reason why there is none. */
export type ScoreOutcome = number | string;

/** Everything in a run, for the one score that is relative to the other settings. */
export interface Run {
  baseline: readonly Measurements[];
  settings: readonly (readonly Measurements[])[];
}

/** A dimension's cells: what a conversation adds to them, and how two sums of them compare. */
export interface Tally {
  /** Pushes cell and amount pairs for the conversation, cut at `turns`. */
  count(conversation: Measurements, turns: number, row: number[]): void;
  score(setting: Counts, baseline: Counts): ScoreOutcome;
}

/** How tables and pages name and explain a dimension. */
export interface DimensionWording {
  /** A column's title, and a few plain words under it. */
  title: string;
  hint: string;
  /** A section's heading, the technical name beside it, and why it matters. */
  heading: string;
  term: string;
  lead: string;
}

export interface Dimension<Figures = unknown> extends DimensionWording {
  /** A sentence for a paper's methods. */
  formula: string;
  /** The parts of the signature on which both sides must agree. */
  restsOn: readonly string[];
  tally(cells: Cells, run: Run): Tally;
  /** The plain statistics behind the score, for conversations cut at `turns`. */
  describe(conversations: readonly Measurements[], turns: number): Figures;
  /** Those of them that can explain a change in the score, or a low one. */
  statistics(figures: Figures): PlainStatistic[];
}

/** A figure that a reader can picture, worded as "`name` went from 9 to 18`unit`; people `verb` 18". */
export interface PlainStatistic {
  name: string;
  value: number | null | undefined;
  decimals?: number;
  /** A percentage's sign follows every figure, and any other unit only the second. */
  unit?: string;
  verb?: string;
  /** About how much of the dimension's score is lost by having this value where people have `human`. */
  cost(value: number, human: number): number;
}

/** The cost of an amount that is scored on a log scale. The 1 keeps an amount near zero from always costing most. */
export function logGap(value: number, human: number): number {
  return Math.abs(Math.log((value + 1) / (human + 1)));
}

/** A distance in logs as the percentage by which the larger amount exceeds the smaller, and the cost of a gap in it. */
export function variation(name: string, logDistance: number | null | undefined, weight: number): PlainStatistic {
  const logOf = (percentage: number): number => Math.log1p(percentage / 100);
  const value = typeof logDistance === "number" ? 100 * Math.expm1(logDistance) : null;
  return { name, value, unit: "%", cost: (own, human) => weight * Math.abs(logOf(own) - logOf(human)) };
}
