import { PsifiError } from "../io/errors.ts";
import { resolveInputs } from "../transcripts/read.ts";
import type { Input, Source } from "../transcripts/reading.ts";
import { isFingerprint, loadFingerprint } from "./file.ts";
import { type Measured, measureSources } from "./measure.ts";
import { type FingerprintPart, mergeFingerprints } from "./merge.ts";
import type { MeasureOptions, MeasuringPlan } from "./plan.ts";
import type { Fingerprint, Population } from "./population.ts";
import { populationWarnings } from "./warnings.ts";

/** Inputs sorted into transcripts, which are still to be read, and fingerprints, which are loaded. */
export interface Opened {
  transcripts: Source[];
  fingerprints: { source: Source; parts: FingerprintPart[] }[];
}

export async function openInputs(inputs: readonly Input[], alias?: string): Promise<Opened> {
  const opened: Opened = { transcripts: [], fingerprints: [] };
  for (const source of await resolveInputs(inputs, alias)) {
    if (!(await holdsOnlyFingerprints(source))) {
      opened.transcripts.push(source);
      continue;
    }
    const parts: FingerprintPart[] = [];
    for (const origin of source.files) parts.push({ origin, fingerprint: await loadFingerprint(origin) });
    opened.fingerprints.push({ source, parts });
  }
  return opened;
}

export function sourcesOf({ transcripts, fingerprints }: Opened): Source[] {
  return [...transcripts, ...fingerprints.map(({ source }) => source)];
}

/** Every setting in the inputs, under a name of its own. */
export async function populationsOf(opened: Opened, plan: MeasuringPlan, options: MeasureOptions): Promise<Measured> {
  const saved = savedSettings(opened);
  for (const { setting } of saved) requireMethod(setting, plan);
  const measured = await measureSources(opened.transcripts, plan, options);

  const names = [...measured.settings.map(({ name }) => name), ...saved.map(({ setting }) => setting.name)];
  // Two snapshots of one simulator hold the same name, and are told apart by their files.
  const renamed = saved.map(({ setting, nameByInput, isNamed }) =>
    isNamed || names.indexOf(setting.name) !== names.lastIndexOf(setting.name)
      ? { ...setting, name: nameByInput }
      : setting,
  );
  const settings = [...measured.settings, ...renamed];
  const twin = settings.find(({ name }, index) => settings.findIndex((other) => other.name === name) < index);
  if (twin) throw new PsifiError(`Two settings are called "${twin.name}". Name an input with NAME=PATH.`);
  const isUnsplit = saved.length > 0 && options.settingBy !== undefined;
  const unsplit = "A fingerprint keeps the settings that it was saved with: --setting-by splits only transcripts.";
  const failed = renamed.filter(({ conversations }) => conversations.length === 0);
  return {
    ...measured,
    settings: settings.filter((setting) => !failed.includes(setting)),
    failed: [...measured.failed, ...failed],
    warnings: [...measured.warnings, ...failed.flatMap(populationWarnings), ...(isUnsplit ? [unsplit] : [])],
  };
}

async function holdsOnlyFingerprints({ files }: Source): Promise<boolean> {
  for (const file of files) if (file === "-" || !(await isFingerprint(file))) return false;
  return files.length > 0;
}

function savedSettings({ fingerprints }: Opened): { setting: Population; nameByInput: string; isNamed: boolean }[] {
  // A shell expands shard-*.jsonl into separate inputs, which belong together.
  const shards = fingerprints.filter(({ source, parts }) => !source.isNamed && parts[0].fingerprint.shard);
  const groups = fingerprints.filter((input) => !shards.includes(input));
  if (shards.length > 0) groups.push({ ...shards[0], parts: shards.flatMap(({ parts }) => parts) });

  return groups.flatMap(({ source, parts }) => {
    const { settings } = mergeFingerprints(parts);
    if (settings.every(({ conversations }) => conversations.length === 0)) {
      throw new PsifiError(`${parts[0].origin} holds no conversation.`);
    }
    return settings.map((setting) => ({
      setting,
      nameByInput: settings.length === 1 ? source.name : `${source.name}/${setting.name}`,
      isNamed: source.isNamed === true,
    }));
  });
}

function requireMethod({ signature, file }: Population, plan: MeasuringPlan): void {
  if (signature.method === plan.signature.method) return;
  throw new PsifiError(
    `${file} was measured by the method ${signature.method}, and this run uses ${plan.signature.method}. Different ` +
      `methods are never compared. Pass --method ${signature.method}, or rebuild it: ` +
      `psifi fingerprint TRANSCRIPTS --method ${plan.signature.method} --save ${file}`,
  );
}

/** The first fingerprint among these inputs, which says how the rest are to be measured. */
export function firstFingerprint(...inputs: readonly Opened[]): Fingerprint | undefined {
  return inputs.flatMap(({ fingerprints }) => fingerprints)[0]?.parts[0].fingerprint;
}
