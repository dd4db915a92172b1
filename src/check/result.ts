import type { HabitRateName } from "../instruments/habits/habits.ts";
import type { ScoreName } from "../instruments/registry.ts";
import type { BaselineSummary, PopulationSummary, Provenance, Range } from "../scoring/result.ts";

/** Percentages: of faults, for which a rise is the regression, and of topics, for which a fall is. */
export type RateName = HabitRateName;
export type FigureName = ScoreName | RateName;

/** What a change means for the gate. The last stands for every change that is neither of the others. */
export type Verdict = "regressed" | "improved" | "no detectable change";

/**
 * The verdict in full. A change beyond chance may be too small to count, or be a rise that is no improvement:
 * more talk of a topic, or a higher score for a run with an integrity fault.
 */
export type ChangeOutcome = Verdict | "fell, within tolerance" | "rose, within tolerance" | "rose";

export interface Change {
  old: number;
  new: number;
  /** What new minus old averages when the conversations are dealt between the runs at random. */
  offset: number;
  /** New minus old, less `offset`. The interval leaves out 0 when `p` is within alpha. */
  change: Range & { value: number };
  /** One-sided, in the direction of the change, and adjusted for all that was tested. */
  p: number;
  verdict: Verdict;
  outcome: ChangeOutcome;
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
  /** Rates that a run has nothing to count for, with the reason. */
  untested: Partial<Record<RateName, string>>;
}

/** A `--min` or `--max`, held against the new run alone. */
export interface Limit {
  name: FigureName | "coverage";
  bound: "min" | "max";
  limit: number;
  value: number;
  passed: boolean;
}

/** How much of the old run the new one's sound conversations cover; without an old run, of those that were expected. */
export interface Coverage {
  covered: number;
  of: number;
  unit: "profiles" | "conversations";
}

/** What became of the new run's conversations. */
export interface Account {
  expected: number;
  failed: number;
  /** The failed ones, by cause. */
  causes: Record<string, number>;
  /** False for a fingerprint of version 0.1.0, which did not record what it left out. */
  isComplete: boolean;
  coverage: Coverage;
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
  account: Account;
  /** Advice that casts no doubt on this result, such as what upgrading the snapshot would add. */
  notices: string[];
  /** Whether `--update` replaced the snapshot. */
  updated: boolean;
}
