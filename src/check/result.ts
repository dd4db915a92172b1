import type { ScoreName } from "../instruments/registry.ts";
import type { BaselineSummary, PopulationSummary, Provenance, Range } from "../scoring/result.ts";

/** Percentages of patient turns, for which a rise is the regression. */
export type RateName = "role-break" | "logged-error";
export type FigureName = ScoreName | RateName;

export type Verdict = "regressed" | "improved" | "no detectable change";

export interface Change {
  old: number;
  new: number;
  /** New minus old, less what unequal samples alone would give. The interval leaves out 0 when `p` is within alpha. */
  change: Range & { value: number };
  /** One-sided, in the direction of the change, and adjusted for all that was tested. */
  p: number;
  verdict: Verdict;
  /** The plain statistics behind the figure, in words. */
  moved: string;
  /** The smallest worsening that this sample would catch 4 times in 5; null where no split of it varies. */
  detectable: number | null;
  /** Conversations in each run needed to catch a worsening of `test.detect`. */
  needed: number | null;
}

export interface RegressionTest {
  pairing: "within profiles" | "whole profiles" | "conversations";
  /** How the runs were compared, in a sentence. */
  design: string;
  /** Profiles that only one run has. A snapshot knows its own only by hash. */
  leftOut: string[];
  /** The conversations and turns that were tested. */
  conversations: { old: number; new: number };
  turns: number;
  permutations: number;
  alpha: number;
  tolerance: number;
  detect: number;
  changes: Partial<Record<FigureName, Change>>;
}

/** A `--min` or `--max`, held against the new run alone. */
export interface Limit {
  name: FigureName;
  bound: "min" | "max";
  limit: number;
  value: number;
  passed: boolean;
}

export interface CheckResult extends Provenance {
  kind: "check";
  passed: boolean;
  /** Why it failed, a sentence each; empty when it passed. */
  failures: string[];
  baseline: BaselineSummary;
  new: PopulationSummary;
  /** Both null without `--against`. */
  old: PopulationSummary | null;
  test: RegressionTest | null;
  /** The last turn that five conversations reach in each run. A new run under half the old one's fails. */
  turnsReached: { old: number; new: number; passed: boolean } | null;
  limits: Limit[];
  /** Whether `--update` replaced the snapshot. */
  updated: boolean;
}
