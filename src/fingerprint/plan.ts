import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import { isShippedLexicon, loadLexicons } from "../instruments/lexicons.ts";
import { KEPT_TURNS, MARKER_KINDS, type MarkerKind } from "../instruments/measurements.ts";
import type { Lexicons, Method, MethodName } from "../instruments/methods/method.ts";
import type { DimensionName } from "../instruments/registry.ts";
import { dimensionNamesOf, HABIT_COUNTERS, instrumentNamed, LABELERS, methodNamed } from "../instruments/registry.ts";
import type { Signature } from "../instruments/signature.ts";
import { PsifiError, requireWholeNumber } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import { listed } from "../io/wording.ts";
import type { LlmOptions } from "../llm/endpoint.ts";
import type { Input, ReadOptions } from "../transcripts/reading.ts";
import type { Fingerprint, Shard } from "./population.ts";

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
  /** Has the LLM labeler give `emotion` too, under a name of its own. */
  emotion?: boolean;
  /** Metadata fields to keep, and to break the scores down by. */
  by?: readonly string[];
  /** How many of each conversation's first patient turns to score, up to 40. Default: 16. */
  turns?: number;
  /** Threads to work on. Default: one a core, up to 8. It changes no result. */
  jobs?: number;
}

/** Which part of the user's own people is the baseline. */
export interface OwnBaselineOptions {
  /** Only the conversations whose metadata fields have these values. */
  baselineWhere?: Record<string, string>;
  /** Leave this many patient turns, the goodbyes, off the end of each conversation. Default: 0. */
  baselineClosingTurns?: number;
}

/** How a fingerprint is scored. */
export interface ScoreOptions extends MeasureOptions, OwnBaselineOptions {
  /** A shipped baseline's or panel's name, or the user's own people as transcripts or a fingerprint. Several make a panel. */
  baseline?: Input | readonly Input[];
  /** Lets findings quote words that only the user's own baseline has. */
  quoteBaseline?: boolean;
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
}

/** Every job takes one input or a list. */
export function asList(inputs: Input | readonly Input[]): readonly Input[] {
  const list = [inputs].flat();
  if (list.length === 0) throw new PsifiError("There is no input. Give a file, a folder or a glob.");
  return list;
}

/** How to measure, as plain data that can go to a worker thread. */
export interface MeasuringPlan {
  signature: Signature;
  lexicons: Lexicons;
  /** The versions that plain names mean in this run. */
  pinned: readonly string[];
  keep: readonly string[];
  /** How many conversations of each setting keep their text, and the seed that picks them. */
  sampleSize: number;
  seed: number;
  shard?: Shard;
}

const SAMPLE_SIZE = 60;

/**
 * Resolves every instrument. What the options leave open is taken from `stored`, the fingerprint among the inputs if
 * there is one, and so is the version behind a plain name: an upgrade of psifi moves no stored score.
 */
export async function planMeasuring(
  options: MeasureOptions & Pick<ScoreOptions, "seed" | "dimensions">,
  stored?: Pick<Fingerprint, "signature" | "baseline">,
): Promise<MeasuringPlan> {
  const made = stored?.signature;
  const method = methodNamed(options.method ?? made?.method ?? "standard", Object.values(made ?? {}));
  requireDimensions(method, options.dimensions);
  const pinned = [...Object.values(made ?? {}), stored?.baseline ?? "", ...method.keeps];
  const defaults = { ...method.lexicons };
  for (const kind of MARKER_KINDS) if (made && isShippedLexicon(made[kind])) defaults[kind] = made[kind];
  const lexicons = await loadLexicons(defaults, options.lexicon);

  // An LLM is never called unasked, whatever the fingerprint used.
  const labeler = options.labeler ?? (made && !isLlmLabeler(made.labeler) ? made.labeler : "builtin");
  if (options.model && labeler !== "llm") options.onNotice?.("--model has no effect without --labeler llm.");
  if (options.emotion && labeler !== "llm") options.onNotice?.("--emotion has no effect without --labeler llm.");
  const signature = {
    method: method.version,
    ...Object.fromEntries(MARKER_KINDS.map((kind) => [kind, lexicons[kind].name])),
    labeler:
      labeler === "llm"
        ? (await import("../instruments/labelers/llm.ts")).llmLabelerName(options)
        : instrumentNamed("labeler", LABELERS, labeler, pinned).version,
    habits: instrumentNamed("version of the habits", HABIT_COUNTERS, "habits", pinned).version,
  };
  return { signature, lexicons, pinned, keep: options.by ?? [], sampleSize: SAMPLE_SIZE, seed: options.seed ?? 0 };
}

function requireDimensions(method: Method, asked: readonly DimensionName[] | undefined): void {
  const names = dimensionNamesOf(method);
  const unknown = asked?.find((name) => !names.includes(name));
  if (unknown === undefined && asked?.length !== 0) return;
  throw new PsifiError(`There is no dimension "${unknown ?? ""}". Use ${listed(names, "or")}.`);
}

export function parseShard(text: string): Shard {
  const [, index, count] = (/^\s*(\d{1,5})\s*\/\s*(\d{1,5})\s*$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new PsifiError(`--shard must be I/N with I from 1 to N, such as 2/8; it is "${text}".`);
}
