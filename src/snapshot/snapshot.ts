import { baselineToRecord } from "../baselines/shipped.ts";
import { saveFingerprint } from "../fingerprint/file.ts";
import { firstFingerprint, openInputs, sourcesOf } from "../fingerprint/inputs.ts";
import { measureSources } from "../fingerprint/measure.ts";
import { mergeFingerprints } from "../fingerprint/merge.ts";
import { asList, type MeasureOptions, parseShard, planMeasuring, requireValidOptions } from "../fingerprint/plan.ts";
import { countTurns, type Fingerprint, type Shard } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { methodNamed } from "../instruments/registry.ts";
import { formatSignature } from "../instruments/signature.ts";
import { PsifiError } from "../io/errors.ts";
import { compareText } from "../io/grouping.ts";
import { guardOutputs } from "../render/outputs.ts";
import { isUnderlabelled } from "../scoring/obstacles.ts";
import { requireKnownNames } from "../transcripts/read.ts";
import type { Input } from "../transcripts/reading.ts";

export interface FingerprintOptions extends MeasureOptions {
  /** The file to write; gzipped if it is named `.gz`. */
  save: string;
  /** `I/N`: measure only the I-th of N stable parts of the input, counting from 1. */
  shard?: string;
  /** The baseline that `check` is to use with this snapshot. Default: the method's. */
  baseline?: string;
}

export interface FingerprintResult {
  kind: "saved-fingerprint";
  schema: 1;
  file: string;
  signature: string;
  shard: Shard | null;
  settings: { name: string; conversations: number; patientTurns: number; skippedRecords: number }[];
  /** True when the LLM labeler left over 5% of a setting's turns unlabelled. The command then exits 2. */
  incomplete: boolean;
  warnings: string[];
}

/** Reduces transcripts to numbers, with no text, and saves them. Fingerprints among the inputs are merged in. */
export async function fingerprint(
  inputs: Input | readonly Input[],
  options: FingerprintOptions,
): Promise<FingerprintResult> {
  await guardOutputs("fingerprint", inputs, options, { snapshot: options.save });
  requireValidOptions(options);
  if (!options.save) throw new PsifiError("Say where the fingerprint is to go: --save FILE.");
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const opened = await openInputs(asList(inputs));
  requireKnownNames(sourcesOf(opened), options);
  if (shard && opened.fingerprints.length > 0) throw new PsifiError("--shard takes transcripts, not fingerprints.");

  const parts = opened.fingerprints.flatMap((input) => input.parts);
  const plan = { ...(await planMeasuring(options, firstFingerprint(opened))), sampleSize: 0, shard };
  const { settings, inputHash, warnings } = await measureSources(opened.transcripts, plan, options);
  const measured: Fingerprint = {
    signature: plan.signature,
    baseline: baselineToRecord(options.baseline ?? methodNamed(plan.signature.method).baseline, plan.pinned),
    shard: shard && { ...shard, input: inputHash },
    settings: settings.sort((a, b) => compareText(a.name, b.name)),
  };
  if (settings.length > 0) parts.push({ origin: "the transcripts", fingerprint: measured });
  const whole = shard ? measured : mergeFingerprints(parts);
  await saveFingerprint(options.save, whole);

  return {
    kind: "saved-fingerprint",
    schema: 1,
    file: options.save,
    signature: formatSignature(whole.signature),
    shard: shard ?? null,
    settings: whole.settings.map(({ name, conversations }) => ({
      name,
      conversations: conversations.length,
      patientTurns: countTurns(conversations),
      skippedRecords: settings.find((setting) => setting.name === name)?.notes?.skipped ?? 0,
    })),
    incomplete: settings.some((setting) => isUnderlabelled(setting, options.turns ?? Infinity)),
    warnings: [...warnings, ...whole.settings.flatMap(populationWarnings)],
  };
}
