import { DIMENSION_NAMES, type DimensionName } from "../dimensions/dimension.ts";
import { KEPT_TURNS, type MarkerKind } from "../dimensions/measurements.ts";
import type { MethodName } from "../dimensions/method.ts";
import { PsifiError } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import { listed } from "../io/wording.ts";
import type { LlmOptions } from "../llm/endpoint.ts";
import type { Input, ReadOptions } from "../transcripts/reading.ts";

export type LabelerName = "builtin" | "llm" | "given" | "none";

/** A name with its version, as signatures write it, pins that version. */
type Pinnable<Name extends string> = Name | `${Name}-${number}`;

/** How transcripts become a fingerprint. */
export interface MeasureOptions extends ReadOptions, LlmOptions, Listener {
  /** Default: `standard`. */
  method?: Pinnable<MethodName>;
  /** Default: `builtin`. */
  labeler?: LabelerName | Pinnable<"builtin">;
  /** A file, or a shipped lexicon's name, for each kind of marker that is not to use the default. */
  lexicon?: Partial<Record<MarkerKind, string>>;
  /** Metadata fields to keep, and to break the scores down by. */
  by?: readonly string[];
  /** How many of each conversation's first patient turns to score, up to 40. Default: 16. */
  turns?: number;
  /** Threads for large inputs. Default: one a core, up to 8. It changes no result. */
  jobs?: number;
}

/** How a fingerprint is scored. */
export interface ScoreOptions extends MeasureOptions {
  /** A shipped baseline's name, or transcripts or a fingerprint of the user's own people. */
  baseline?: Input;
  /** Score only these; overall is then their mean. */
  dimensions?: readonly DimensionName[];
  /** Seeds every resample. Default: 0. */
  seed?: number;
  /** Free text to record in the result. */
  note?: string;
}

export function requireValidOptions({ turns, jobs, seed, dimensions, by, settingBy }: ScoreOptions): void {
  for (const [name, list] of Object.entries({ dimensions, by, settingBy })) {
    if (list !== undefined && !Array.isArray(list))
      throw new PsifiError(`${name} must be a list, such as ["${list}"].`);
  }
  requireWholeNumber("--turns", turns, 1, KEPT_TURNS);
  requireWholeNumber("--jobs", jobs, 1, 256);
  requireWholeNumber("--seed", seed, 0, Number.MAX_SAFE_INTEGER);
  const unknown = dimensions?.find((name) => !DIMENSION_NAMES.includes(name));
  if (unknown !== undefined || dimensions?.length === 0) {
    throw new PsifiError(`There is no dimension "${unknown ?? ""}". Use ${listed(DIMENSION_NAMES, "or")}.`);
  }
}

export function requireWholeNumber(flag: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new PsifiError(`${flag} must be a whole number from ${least} to ${most}; it is ${value}.`);
}

/** Every job takes one input or a list. */
export function asList(inputs: Input | readonly Input[]): readonly Input[] {
  const list = [inputs].flat();
  if (list.length === 0) throw new PsifiError("There is no input. Give a file, a folder or a glob.");
  return list;
}
