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

/** A dimension's plain statistics in the two runs of a check, and for people. */
export type Sides<Figures> = Record<"old" | "new" | "people", Figures>;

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
  /** In words, the plain statistic that moved most between two runs. */
  moved(sides: Sides<Figures>): string;
}

type Figure<Figures> = (figures: Figures) => number | null | undefined;

/** How far a figure moved as a ratio; the 1 keeps a figure near zero from always winning. */
export function factorMoved<Figures>(figure: Figure<Figures>, sides: Sides<Figures>): number {
  return Math.abs(Math.log(((figure(sides.new) ?? 0) + 1) / ((figure(sides.old) ?? 0) + 1)));
}

/** A figure in the old run, in the new one, and for people. */
export function shownSides<Figures>(figure: Figure<Figures>, sides: Sides<Figures>, decimals: number): string[] {
  return [sides.old, sides.new, sides.people].map((figures) => figure(figures)?.toFixed(decimals) ?? "unknown");
}
