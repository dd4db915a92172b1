import type { Lexicon } from "../../text/lexicon.ts";
import type { ScannedText } from "../../text/scan.ts";
import type { Dimension } from "../dimensions/dimension.ts";
import type { Diversity } from "../dimensions/diversity.ts";
import type { LengthFigures } from "../dimensions/length.ts";
import type { MarkerFigures } from "../dimensions/markers.ts";
import type { ProgressionFigures } from "../dimensions/progression.ts";
import type { MarkerKind, Measurements } from "../measurements.ts";

export type MethodName = "standard" | "psi-bench";
export type Lexicons = Record<MarkerKind, Lexicon>;

/** Below this, a population has no scores, and a turn is not scored. */
export const LEAST_CONVERSATIONS = 5;
export const DEFAULT_TURNS = 16;

/** Measures a conversation from its patient turns, as written and as scanned. */
export type Measurer = (contents: readonly string[], scanned: readonly ScannedText[]) => Measurements;

export interface Method {
  /** The name in signatures. What a released version measures never changes. */
  version: string;
  /** The version that first counted as this one does. Methods that only score differently share their baselines' files. */
  countsAs: string;
  /** Where it comes from, for a paper's methods. */
  origin: string;
  /** What a marker rate is per 1,000 of, and whether a lexicon is matched in scanned words or in the text as written. */
  tokens: string;
  matches: "words" | "text";
  /** What it is used with, unless an option says otherwise. */
  baseline: string;
  lexicons: Record<MarkerKind, string>;
  /** The versions that plain names keep meaning under it, so that naming a released method moves no score. */
  keeps: readonly string[];
  /** Whether a score depends on the other settings in the run. Such a method has no `check`. */
  isRelative: boolean;
  /** Whether two settings are tied by a test of that pair alone, or by one corrected for the number of pairs. */
  ties: "each pair" | "all pairs";
  measurer(lexicons: Lexicons): Measurer;
  /** Where to cut every conversation when these populations are compared, given `--turns`. */
  cutAt(asked: number | undefined, populations: readonly (readonly Measurements[])[]): number;
  /** PSI-Bench's five and any more, in the order of the tables. Overall is their mean. */
  dimensions: Record<string, Dimension> & {
    nep: Dimension<ProgressionFigures>;
    valence: Dimension<ProgressionFigures>;
    diversity: Diversity;
    length: Dimension<LengthFigures>;
    markers: Dimension<MarkerFigures>;
  };
}

/** What plain names meant when the first two methods were released. */
export const FIRST_VERSIONS = ["builtin-1", "habits-1", "esconv-depression-1", "esconv-1", "annomi-1", "pooled-1"];

export const RELATIVE_SCORES =
  "Under psi-bench, diversity is scaled by the worst setting in the run: that setting scores 0, " +
  "and adding a setting can change the others' diversity and overall.";

/** The last turn that five conversations reach in every population, up to the turns asked for. */
export function sharedTurns(asked: number | undefined, populations: readonly (readonly Measurements[])[]): number {
  return Math.min(asked ?? DEFAULT_TURNS, ...populations.map(turnsReached));
}

/** The last turn that five conversations reach; for a population too small to score, the last that any does. */
function turnsReached(conversations: readonly Measurements[]): number {
  const lengths = new Int32Array(conversations.map((conversation) => conversation.patientTurns)).sort();
  return lengths.at(-LEAST_CONVERSATIONS) ?? lengths[lengths.length - 1];
}
