import type { About } from "../baselines/shipped.ts";
import type { Distrust } from "../instruments/habits/integrity.ts";
import type { MethodName } from "../instruments/methods/method.ts";
import type { DimensionName, ScoreName } from "../instruments/registry.ts";
import type { Stats } from "../instruments/stats.ts";
import type { LabelSet } from "../transcripts/labels.ts";

export interface Range {
  low: number;
  high: number;
}

/** The 5th, 50th and 95th percentiles of the scores that real people get at the setting's sample size. */
export interface HumanRange extends Range {
  median: number;
}

/** `low` and `high` are 1.96 bootstrap standard errors away. `human` is null if no draw of people could be scored. */
export type Score =
  | { value: number; low: number; high: number; human: HumanRange | null; reason?: undefined }
  | { value: null; reason: string; low?: undefined; high?: undefined; human?: undefined };

export type Scores = Record<ScoreName, Score>;

/** What every result records, so that it can be reproduced. */
export interface Provenance {
  schema: 1;
  /** psifi's. */
  version: string;
  signature: string;
  note: string | null;
  options: { method: MethodName; turns: number | null; seed: number; dimensions: DimensionName[] };
  /** True when overall is the mean of fewer than five dimensions. */
  partial: boolean;
  warnings: string[];
}

export interface PopulationSummary {
  name: string;
  /** Of the patients' text, whatever its order and file format. */
  hash: string;
  /** The hash of the vignettes behind conversations from `psifi simulate`. */
  cohort: string | null;
  conversations: number;
  patientTurns: number;
  /** Records passed over under `--skip-invalid`. */
  skippedRecords: number;
  stats: Stats;
}

export interface BaselineSummary extends PopulationSummary {
  /** Null for the user's own baseline. */
  about: About | null;
}

/** Where a turn's figures land, 9 times in 10, for as many people as a typical setting has at that turn. */
export interface TurnBand extends Partial<Record<LabelSet, Record<string, Range> | null>> {
  turn: number;
  conversations: number;
  wordsPerMessage: Range;
  wordsPerSentence: Range;
  nep: Record<string, Range> | null;
  valence: Record<string, Range> | null;
}

/** The conversations of a setting that share one value of a `--by` field, scored on their own. */
export interface Slice {
  field: string;
  /** Null for conversations without the field. */
  value: string | null;
  conversations: number;
  scores: Scores;
}

export interface Ranking {
  rank: number | null;
  /** What the rank rests on, where settings differ in size or length: overall at a common size and length. */
  matched: { overall: number; conversations: number; turns: number } | null;
  /** The settings that the data cannot tell this one from. */
  tiedWith: string[];
}

/** The overall of real people who are in no baseline, at the setting's size and length, from the lowest to the highest. */
export type Elsewhere = { sets: { name: string; conversations: number; overall: number }[] } & (
  | (Range & { reason?: undefined })
  | { low: null; high: null; reason: string }
);

export interface ScoredSetting extends PopulationSummary, Ranking {
  /** The population that the scores are against, and the overall against each in the panel. */
  nearest: string;
  overalls: Record<string, number | null>;
  scores: Scores;
  elsewhere: Elsewhere;
  /** Why its scores are not to be trusted; null if no integrity fault was found. */
  untrusted: Distrust | null;
  slices: Slice[];
}

/** The overall that `first` is ranked by, less that of `second`. The interval and `p` allow for the number of pairs. */
export interface PairwiseDifference extends Range {
  first: string;
  second: string;
  difference: number;
  p: number;
  differs: boolean;
}

export interface Standings extends Provenance {
  /** True when a score is withheld because the LLM labeler failed on too many turns. The command then exits 2. */
  incomplete: boolean;
  /** What marker rates are per 1,000 of. */
  tokens: string;
  /** The member of the panel that is nearest to most settings, and then every member. */
  baseline: BaselineSummary & { band: TurnBand[] };
  baselines: Standings["baseline"][];
  pairwise: PairwiseDifference[];
  /** Best first. */
  settings: ScoredSetting[];
}
