import { randomUUID } from "node:crypto";
import { needsRecounting, openPanel } from "../baselines/open.ts";
import { openOwn } from "../baselines/own.ts";
import { baselineToRecord, shippedMembers } from "../baselines/shipped.ts";
import { saveFingerprint } from "../fingerprint/file.ts";
import type { Opened } from "../fingerprint/inputs.ts";
import { firstFingerprint, openInputs, sourcesOf } from "../fingerprint/inputs.ts";
import type { Measured } from "../fingerprint/measure.ts";
import { measureSources } from "../fingerprint/measure.ts";
import { mergeFingerprints } from "../fingerprint/merge.ts";
import type { MeasuringPlan, OwnBaselineOptions } from "../fingerprint/plan.ts";
import { asList, type MeasureOptions, parseShard, planMeasuring, requireValidOptions } from "../fingerprint/plan.ts";
import type { Entry, Population } from "../fingerprint/population.ts";
import { byContent, countTurns, type Fingerprint, type Shard } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { methodNamed } from "../instruments/registry.ts";
import { formatSignature } from "../instruments/signature.ts";
import { PsifiError } from "../io/errors.ts";
import { compareText } from "../io/grouping.ts";
import { shortHash } from "../io/hash.ts";
import { guardOutputs } from "../render/outputs.ts";
import { comparisonOf } from "../scoring/comparison.ts";
import { nearestOf } from "../scoring/nearest.ts";
import { isUnderlabelled } from "../scoring/obstacles.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { requireKnownNames } from "../transcripts/read.ts";
import type { Input } from "../transcripts/reading.ts";

export interface FingerprintOptions extends MeasureOptions, OwnBaselineOptions {
  /** The file to write; gzipped if it is named `.gz`. */
  save: string;
  /** `I/N`: measure only the I-th of N stable parts of the input, counting from 1. */
  shard?: string;
  /** The baseline that `check` is to use with this snapshot. Default: the method's. */
  baseline?: string;
  /** Save real people for others to score against: as one population, with their grammar and sameness rates. */
  asBaseline?: boolean;
  /** Ids and profiles are stored as plain hashes, which can be matched to a list of names. Default: `hash`. */
  ids?: "hash" | "salt" | "drop";
}

export interface FingerprintResult {
  kind: "saved-fingerprint";
  schema: 1;
  file: string;
  signature: string;
  shard: Shard | null;
  settings: {
    name: string;
    conversations: number;
    patientTurns: number;
    skippedRecords: number;
    /** Conversations that could not be read, by cause. Null if it came from a fingerprint of version 0.1.0. */
    lost: Record<string, number> | null;
  }[];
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
  if (options.asBaseline && (shard || opened.fingerprints.length > 0)) {
    throw new PsifiError("--as-baseline reads the people's text, so it takes transcripts, and no --shard.");
  }
  if (!options.asBaseline && (options.baselineWhere || options.baselineClosingTurns)) {
    throw new PsifiError("Here --baseline-where and --baseline-closing-turns go with --as-baseline.");
  }
  const hideIds = idHider(options);

  const parts = opened.fingerprints.flatMap((input) => input.parts);
  const plan = { ...(await planMeasuring(options, firstFingerprint(opened))), sampleSize: 0, shard };
  const { settings, failed, inputHash, warnings } = options.asBaseline
    ? await measureAsBaseline(opened, plan, options)
    : await measureSources(opened.transcripts, plan, options);
  const measured: Fingerprint = {
    signature: plan.signature,
    baseline: baselineToRecord(options.baseline ?? methodNamed(plan.signature.method).baseline, plan.pinned),
    shard: shard && { ...shard, input: inputHash },
    settings: [...settings, ...failed].sort((a, b) => compareText(a.name, b.name)),
  };
  if (settings.length > 0) parts.push({ origin: "the transcripts", fingerprint: measured });
  const whole = shard ? measured : mergeFingerprints(parts);
  const recorded = shard || options.asBaseline ? whole.settings : await withMembers(whole, plan, options);
  await saveFingerprint(options.save, { ...whole, settings: recorded.map(hideIds) });

  return {
    kind: "saved-fingerprint",
    schema: 1,
    file: options.save,
    signature: formatSignature(whole.signature),
    shard: shard ?? null,
    settings: whole.settings.map(({ name, conversations, lost }) => ({
      name,
      conversations: conversations.length,
      patientTurns: countTurns(conversations),
      skippedRecords: settings.find((setting) => setting.name === name)?.notes?.skipped ?? 0,
      lost: lost ?? null,
    })),
    incomplete: settings.some((setting) => isUnderlabelled(setting, options.turns ?? Infinity)),
    warnings: [...new Set([...warnings, ...whole.settings.flatMap(populationWarnings)])],
  };
}

async function measureAsBaseline(opened: Opened, plan: MeasuringPlan, options: FingerprintOptions): Promise<Measured> {
  const { textRatesByTurns } = await import("../findings/text/text-findings.ts");
  const { baseline, warnings } = await openOwn(opened, plan, options).load();
  const textRates = textRatesByTurns(baseline.text as Conversation[], baseline.version);
  return { settings: [{ ...baseline, textRates }], failed: [], inputHash: "", warnings };
}

/** Records each setting's nearest member, where the panel ships counts to choose it by. Otherwise `check` chooses. */
async function withMembers(
  { baseline, settings, signature }: Fingerprint,
  plan: MeasuringPlan,
  { turns }: FingerprintOptions,
): Promise<Population[]> {
  const isPanel = (baseline?.split(",").flatMap((name) => shippedMembers(name)).length ?? 0) > 1;
  if (!isPanel || needsRecounting(signature)) return settings;
  const scored = settings.filter(({ conversations }) => conversations.length > 0);
  const comparison = comparisonOf(scored, await (await openPanel(baseline, plan, {})).load(), plan, { turns });
  return settings.map((setting) =>
    setting.member || !scored.includes(setting)
      ? setting
      : { ...setting, member: nearestOf(setting, comparison).comparison.baseline.version },
  );
}

/** A salt in `PSIFI_SALT` gives the same ids every time; without it, the salt is random and is forgotten. */
function idHider({ ids = "hash", asBaseline }: FingerprintOptions): (setting: Population) => Population {
  if (ids === "hash") return (setting) => setting;
  if (ids !== "salt" && ids !== "drop") throw new PsifiError(`--ids takes hash, salt or drop, not "${ids}".`);
  if (!asBaseline) throw new PsifiError("--ids goes with --as-baseline: a snapshot needs its profiles for pairing.");
  const salt = process.env.PSIFI_SALT || randomUUID();
  const hidden = (hash: string): string => shortHash(`${salt}\0${hash}`);
  // The text's hash is hidden too, or whoever has a transcript could tell that it is in the baseline.
  const hide = (entry: Entry): Entry => ({
    ...entry,
    hash: hidden(entry.hash),
    id: ids === "salt" ? hidden(entry.id) : "",
    profile: ids === "salt" ? entry.profile && hidden(entry.profile) : undefined,
  });
  return (setting) => ({ ...setting, conversations: setting.conversations.map(hide).sort(byContent) });
}
