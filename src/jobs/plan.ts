import { isShippedLexicon, loadLexicons } from "../corpus/lexicons.ts";
import { MARKER_KINDS } from "../dimensions/measurements.ts";
import type { Lexicons } from "../dimensions/method.ts";
import { methodNamed } from "../dimensions/methods.ts";
import type { Shard } from "../fingerprint/population.ts";
import type { Signature } from "../fingerprint/signature.ts";
import { PsifiError } from "../io/errors.ts";
import { BUILTIN_LABELER } from "../labelers/builtin/index.ts";
import { HABITS_VERSION } from "../text/habits/index.ts";
import type { LabelerName, MeasureOptions } from "./options.ts";

/** How to measure, as plain data that can go to a worker thread. */
export interface Plan {
  signature: Signature;
  lexicons: Lexicons;
  labeler: LabelerName;
  keep: readonly string[];
  /** How many conversations of each setting keep their text, and the seed that picks them. */
  sampleSize: number;
  seed: number;
  shard?: Shard;
}

const SAMPLE_SIZE = 60;
const LABELERS: readonly string[] = ["builtin", "llm", "given", "none"];

/** What the options leave open is taken from `snapshot`, if there is one, so that an upgrade breaks no gate. */
export async function planMeasuring(options: MeasureOptions & { seed?: number }, snapshot?: Signature): Promise<Plan> {
  const method = methodNamed(options.method ?? snapshot?.method ?? "standard");
  const defaults = { ...method.lexicons };
  for (const kind of MARKER_KINDS) if (snapshot && isShippedLexicon(snapshot[kind])) defaults[kind] = snapshot[kind];
  const lexicons = await loadLexicons(defaults, options.lexicon);

  // An LLM is never called unasked, whatever the snapshot used.
  const inherited = snapshot?.labeler.startsWith("llm:") ? undefined : snapshot?.labeler;
  const asked = options.labeler ?? inherited ?? "builtin";
  const labeler = (asked === BUILTIN_LABELER ? "builtin" : asked) as LabelerName;
  if (!LABELERS.includes(labeler))
    throw new PsifiError(`There is no labeler "${asked}". Use builtin, llm, given or none.`);

  if (options.model && labeler !== "llm") options.onNotice?.("--model has no effect without --labeler llm.");

  const signature = {
    method: method.version,
    ...Object.fromEntries(MARKER_KINDS.map((kind) => [kind, lexicons[kind].name])),
    labeler: await versionOf(labeler, options),
    habits: HABITS_VERSION,
  };
  return { signature, lexicons, labeler, keep: options.by ?? [], sampleSize: SAMPLE_SIZE, seed: options.seed ?? 0 };
}

async function versionOf(labeler: LabelerName, options: MeasureOptions): Promise<string> {
  if (labeler === "llm") return (await import("../labelers/llm/index.ts")).llmLabelerName(options);
  return labeler === "builtin" ? BUILTIN_LABELER : labeler;
}
