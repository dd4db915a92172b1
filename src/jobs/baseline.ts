import { existsSync } from "node:fs";
import type { Baseline } from "../compare/comparison.ts";
import { aboutBaseline, BASELINES, loadBaseline, type ShippedBaseline, shippedBaseline } from "../corpus/baselines.ts";
import { baselineText } from "../corpus/download.ts";
import { MARKER_KINDS } from "../dimensions/measurements.ts";
import { methodNamed } from "../dimensions/methods.ts";
import { pool } from "../fingerprint/merge.ts";
import { contentHash } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { addNotes, emptyNotes } from "../transcripts/notes.ts";
import type { Input } from "../transcripts/reading.ts";
import { type Opened, openInputs, populationsOf } from "./inputs.ts";
import type { MeasureOptions } from "./options.ts";
import type { Plan } from "./plan.ts";

export interface LoadedBaseline {
  baseline: Baseline;
  /** For the findings that need it. */
  text: () => Promise<readonly Conversation[] | undefined>;
  warnings: string[];
}

/** A baseline that is known to be usable, and that has cost no measuring and no LLM call yet. */
export interface OpenedBaseline {
  /** What has to be read; nothing, when a shipped fingerprint serves. */
  inputs: Opened;
  options: MeasureOptions;
  load(): Promise<LoadedBaseline>;
}

/** Enough to hold any shipped baseline whole. */
const SAMPLE_SIZE = 2000;

export async function openBaseline(
  asked: Input | undefined,
  plan: Plan,
  runOptions: MeasureOptions,
): Promise<OpenedBaseline> {
  const input = asked ?? methodNamed(plan.signature.method).baseline;
  const shipped = shippedBaseline(input);
  if (shipped) return openShipped(shipped, plan, runOptions);
  if (typeof input === "string" && /^[\w-]+$/.test(input) && input !== "-" && !existsSync(input)) {
    const names = listed(BASELINES.map(({ name }) => name));
    throw new PsifiError(`There is no baseline or file "${input}". The shipped baselines are ${names}.`);
  }

  // The baseline is one population, whatever splits or pairs the settings.
  const options = { ...runOptions, settingBy: undefined, profileBy: undefined };
  const inputs = await openInputs([input], "baseline");
  const load = async (): Promise<LoadedBaseline> => {
    const { settings, warnings } = await populationsOf(inputs, { ...plan, keep: [], sampleSize: SAMPLE_SIZE }, options);
    const name = settings.length > 1 ? (inputs.transcripts[0] ?? inputs.fingerprints[0].source).name : settings[0].name;
    const people = pool(name, settings);
    const text = settings.flatMap((part) => part.sample?.random.map((excerpt) => excerpt.conversation) ?? []);
    return {
      baseline: {
        ...people,
        notes: settings.flatMap((part) => part.notes ?? []).reduce(addNotes, emptyNotes()),
        version: `own-${contentHash(people.conversations).slice(0, 8)}`,
        about: null,
      },
      text: async () => (text.length > 0 ? text : undefined),
      warnings: [...warnings, ...settings.flatMap(populationWarnings)],
    };
  };
  return { inputs, options, load };
}

async function openShipped(shipped: ShippedBaseline, plan: Plan, runOptions: MeasureOptions): Promise<OpenedBaseline> {
  const saved = await loadBaseline(shipped, plan.signature.method);
  const isStale = plan.labeler === "llm" || MARKER_KINDS.some((kind) => plan.signature[kind] !== saved.signature[kind]);
  const conversations = isStale ? await baselineText(shipped.name) : undefined;
  if (plan.labeler === "llm" && !conversations) {
    throw new PsifiError(
      `The same LLM must label the baseline too, and "${shipped.name}" ships without its text. ` +
        `Get it first: psifi corpus get ${shipped.name}`,
    );
  }

  const inputs = await openInputs(
    conversations ? [{ name: shipped.name, conversations: conversations.map(asInput) }] : [],
  );
  const { patient, therapist, settingBy, profileBy, ...options } = runOptions;
  const load = async (): Promise<LoadedBaseline> => {
    // A download has no given labels.
    const labelling =
      plan.labeler === "given"
        ? { labeler: "builtin" as const, signature: { ...plan.signature, labeler: saved.signature.labeler } }
        : {};
    const { settings, warnings } = await populationsOf(
      inputs,
      { ...plan, ...labelling, keep: [], sampleSize: 0 },
      options,
    );
    const { signature, conversations: entries } = settings[0] ?? saved;
    return {
      baseline: {
        name: shipped.name,
        signature,
        conversations: entries,
        version: shipped.version,
        about: aboutBaseline(shipped),
      },
      text: async () => conversations ?? baselineText(shipped.name),
      warnings,
    };
  };
  return { inputs, options, load };
}

function asInput({ id, messages }: Conversation): { id: string; messages: Conversation["messages"] } {
  return { id, messages };
}
