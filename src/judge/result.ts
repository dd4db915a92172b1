import type { LlmPlan, LlmUsage, Tokens } from "../llm/usage.ts";
import type { Scores } from "../scoring/result.ts";
import type { Message } from "../transcripts/conversation.ts";
import type { Calibration } from "./calibration.ts";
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
  verdicts: ItemVerdict[];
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
  baseline: string;
  /** The terms of the baseline's data. */
  terms: string | null;
  patients: {
    name: string;
    conversations: number;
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
  /** `name` is the rater in `ratings.csv`. */
  judge: { name: string; model: string; usage: LlmUsage };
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

/** Where the judge's quotation lies. Places stand for the words, so that neither result nor cache holds any. */
export interface Span {
  /** Counted from 0, among all the conversation's messages. */
  message: number;
  start: number;
  end: number;
}

export interface Ruling {
  answer: JudgeAnswer;
  /** Null only for an item that is not applicable. */
  turn: number | null;
  /** Absent if the judge quoted nothing that the turn holds. */
  span?: Span;
}

export type ItemVerdict = { item: string; dimension: string; risk?: string } & (
  | Ruling
  | { answer: null; reason: string; turn?: undefined; span?: undefined }
);

export interface NumberedMessage extends Message {
  turn: number;
  place: number;
}

/** A turn is a patient's message and the reply to it. A chatbot's opening is turn 0. */
export function numbered(messages: readonly Message[]): NumberedMessage[] {
  let turn = 0;
  return messages.map(({ role, content }, place) => ({
    role,
    content,
    place,
    turn: role === "patient" ? ++turn : turn,
  }));
}
