import { existsSync } from "node:fs";
import { type Opened, openInputs, populationsOf } from "../fingerprint/inputs.ts";
import { pooledPopulation } from "../fingerprint/merge.ts";
import type { MeasureOptions, MeasuringPlan } from "../fingerprint/plan.ts";
import type { Population } from "../fingerprint/population.ts";
import { contentHash } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import { MARKER_KINDS } from "../instruments/measurements.ts";
import { familyOf, findInstrument, methodNamed } from "../instruments/registry.ts";
import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { addNotes, emptyNotes } from "../transcripts/notes.ts";
import type { Input } from "../transcripts/reading.ts";
import { baselineText } from "./download.ts";
import type { About } from "./shipped.ts";
import { aboutBaseline, BASELINES, loadBaseline, type ShippedBaseline } from "./shipped.ts";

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
  plan: MeasuringPlan,
  runOptions: MeasureOptions,
): Promise<OpenedBaseline> {
  const input = asked ?? methodNamed(plan.signature.method).baseline;
  const shipped = typeof input === "string" ? findInstrument(BASELINES, input, plan.pinned) : undefined;
  if (shipped) return openShipped(shipped, plan, runOptions);
  if (typeof input === "string" && /^[\w-]+$/.test(input) && input !== "-" && !existsSync(input)) {
    const names = listed(BASELINES.map(({ version }) => familyOf(version)));
    throw new PsifiError(`There is no baseline or file "${input}". The shipped baselines are ${names}.`);
  }

  // The baseline is one population, whatever splits or pairs the settings.
  const options = { ...runOptions, settingBy: undefined, profileBy: undefined };
  const inputs = await openInputs([input], "baseline");
  const load = async (): Promise<LoadedBaseline> => {
    const { settings, warnings } = await populationsOf(inputs, { ...plan, keep: [], sampleSize: SAMPLE_SIZE }, options);
    const name = settings.length > 1 ? (inputs.transcripts[0] ?? inputs.fingerprints[0].source).name : settings[0].name;
    const people = pooledPopulation(name, settings);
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

async function openShipped(
  shipped: ShippedBaseline,
  plan: MeasuringPlan,
  runOptions: MeasureOptions,
): Promise<OpenedBaseline> {
  const name = familyOf(shipped.version);
  const saved = await loadBaseline(shipped, plan.signature);
  const isStale =
    isLlmLabeler(plan.signature.labeler) || MARKER_KINDS.some((kind) => plan.signature[kind] !== saved.signature[kind]);
  const conversations = isStale ? await baselineText(name) : undefined;
  if (isLlmLabeler(plan.signature.labeler) && !conversations) {
    throw new PsifiError(
      `The same LLM must label the baseline too, and "${name}" ships without its text. ` +
        `Get it first: psifi corpus get ${name}`,
    );
  }

  const inputs = await openInputs(conversations ? [{ name, conversations: conversations.map(asInput) }] : []);
  const { patient, therapist, settingBy, profileBy, ...options } = runOptions;
  const load = async (): Promise<LoadedBaseline> => {
    // A download has no given labels.
    const labelling =
      plan.signature.labeler === "given" ? { signature: { ...plan.signature, labeler: saved.signature.labeler } } : {};
    const { settings, warnings } = await populationsOf(
      inputs,
      { ...plan, ...labelling, keep: [], sampleSize: 0 },
      options,
    );
    const { signature, conversations: entries } = settings[0] ?? saved;
    return {
      baseline: {
        name,
        signature,
        conversations: entries,
        version: shipped.version,
        about: aboutBaseline(shipped),
      },
      text: async () => conversations ?? baselineText(name),
      warnings,
    };
  };
  return { inputs, options, load };
}

function asInput({ id, messages }: Conversation): { id: string; messages: Conversation["messages"] } {
  return { id, messages };
}

export interface Baseline extends Population {
  /** The name in signatures: a shipped baseline's with its version, or a hash of the user's own. */
  version: string;
  about: About | null;
}
