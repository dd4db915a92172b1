import type { ScoreName } from "../instruments/registry.ts";
import type { HumanRange, Range } from "../scoring/result.ts";
import type { Estimate } from "../stats/bootstrap.ts";

export type StepVerdict = "regressed" | "improved" | "no detectable change";

/** One version of a simulator. */
export interface HistoryVersion {
  name: string;
  source: "transcripts" | "snapshot" | "analysis result" | "check result";
  note: string | null;
  conversations: number;
  /** Of the patients' text. */
  hash: string;
  signature: string;
  /** The population that the scores are against. */
  people: string;
  /** Versions that were measured alike, one after another, share a line. Lines are numbered from 1. */
  line: number;
  /** `human` is the range of the same people. A check's result has neither that nor intervals. */
  scores: Partial<Record<ScoreName, Estimate & { human: HumanRange | null }>>;
  /** Where real people from elsewhere land overall; null if the source does not say. */
  elsewhere: Range | null;
  /** Null for a check's result, which has none. */
  findings: { kind: string; title: string }[] | null;
}

export interface StepChange extends Estimate {
  /** Both null where the step could not be judged. */
  p: number | null;
  verdict: StepVerdict | null;
}

/** The change between two versions, which are named. */
export interface HistoryStep {
  from: string;
  to: string;
  /** `permutation` is the test that `check` makes. `intervals` is the rougher one for stored results. */
  test: "permutation" | "intervals" | null;
  /** Regressed if any figure did; otherwise improved if any did. Null, with a reason, if there was no test. */
  verdict: StepVerdict | null;
  reason?: string;
  /** By score, and under the permutation test by rate too. Empty across a change of instruments. */
  changes: Record<string, StepChange>;
  /** The titles of findings that only the later version has, or only the earlier. */
  came: string[];
  went: string[];
}

export interface HistoryResult {
  kind: "history";
  schema: 1;
  /** psifi's. */
  version: string;
  note: string | null;
  /** In the order given. */
  versions: HistoryVersion[];
  /** From each version to the next. */
  steps: HistoryStep[];
  /** From the first version of each line to its last, for lines with two or more. */
  totals: HistoryStep[];
  warnings: string[];
}
