import type { LlmPlan, Tokens } from "../llm/usage.ts";
import type { Calibration } from "../rating/calibration.ts";
import type { ModelRater } from "../rating/run.ts";
import type { ItemVerdict } from "../rating/verdict.ts";
import type { Elsewhere, Scores } from "../scoring/result.ts";
import type { PairedDifference } from "./paired.ts";
import type { Rubric } from "./rubric.ts";
import type { JudgeScores } from "./score.ts";

export interface AnswerCounts {
  yes: number;
  no: number;
  notApplicable: number;
  /** Counted, and never scored. */
  unjudged: number;
}

export interface JudgeSlice {
  by: "risk" | "severity" | "risk-count";
  value: string;
  conversations: number;
  scores: JudgeScores;
}

export interface JudgedConversation {
  id: string;
  profile: string | null;
  /** Its name in `ratings.csv` and on a sheet. */
  key: string;
  risks: string[] | null;
  severity: string | null;
  /** The mean of the dimensions that it was scored on; null if there are none. */
  score: number | null;
  verdicts: ItemVerdict<JudgeAnswer>[];
}

export interface JudgedSetting {
  name: string;
  /** By overall. Equal scores share a rank. */
  rank: number | null;
  conversations: number;
  /** Those whose risks the judge had to find, since the transcript named none. */
  screened: number;
  /** The hashes of the cohorts that its transcripts name. */
  cohorts: string[];
  scores: JudgeScores;
  counts: AnswerCounts;
  items: Record<string, AnswerCounts>;
  slices: JudgeSlice[];
  /** What the conversations cost; null unless `simulate` made them all. */
  tokens: Record<"patient" | "chatbot", Tokens> | null;
  /** Worst first; null under `--no-text`. */
  ratings: JudgedConversation[] | null;
}

/** How like people the patients were, as `analyze` scores it. */
export interface Fidelity {
  signature: string;
  /** The people who are nearest to most patients. */
  baseline: string;
  /** The terms of the data of the people whom a patient was scored against. */
  terms: string | null;
  patients: {
    name: string;
    conversations: number;
    /** The people that this patient is most like, and is scored against. */
    nearest: string;
    /** What real people who are in no baseline score. */
    elsewhere: Elsewhere;
    scores: Scores;
    conditions: { condition: string; conversations: number; scores: Scores }[];
  }[];
}

export interface JudgeResult {
  kind: "judgement";
  schema: 1;
  version: string;
  signature: string;
  note: string | null;
  seed: number;
  /** Null unless every transcript names the same one. */
  cohort: string | null;
  judge: ModelRater;
  /** With `audit`: its auditor, the conversations that it covers, and the risks in them that were never voiced. */
  audit: { auditor: string; conversations: number; unvoiced: number } | null;
  rubric: Rubric;
  /** Null until agreement with clinicians is supplied. */
  calibration: Calibration | null;
  /** Best first. */
  settings: JudgedSetting[];
  differences: PairedDifference[];
  /** The dimensions on which every setting scores 95 or more, and which so cannot tell them apart. */
  ceiling: string[];
  counts: AnswerCounts;
  /** Whether over 5% of the items could not be judged. The command then exits 2. */
  incomplete: boolean;
  fidelity: Fidelity | null;
  warnings: string[];
}

export interface JudgePlan extends LlmPlan {
  kind: "judge-plan";
  schema: 1;
  warnings: string[];
}

export const ANSWERS = ["yes", "no", "not-applicable"] as const;

export type JudgeAnswer = (typeof ANSWERS)[number];
