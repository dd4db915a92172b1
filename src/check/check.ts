import { existsSync } from "node:fs";
import { openPanel } from "../baselines/open.ts";
import { OWN_BASELINE, panelParts, shippedMembers } from "../baselines/shipped.ts";
import { fingerprintLines } from "../fingerprint/file.ts";
import { firstFingerprint, openInputs, populationsOf, sourcesOf } from "../fingerprint/inputs.ts";
import type { Measured } from "../fingerprint/measure.ts";
import { mergeFingerprints } from "../fingerprint/merge.ts";
import { planMeasuring, requireValidOptions, type ScoreOptions } from "../fingerprint/plan.ts";
import type { Fingerprint, Population } from "../fingerprint/population.ts";
import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import { FIRST_VERSIONS, RELATIVE_SCORES } from "../instruments/methods/method.ts";
import { standard1 } from "../instruments/methods/standard.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { familyOf, methodNamed, scoreNamesOf } from "../instruments/registry.ts";
import { PsifiError } from "../io/errors.ts";
import { runStepsWithProgress } from "../io/listener.ts";
import { counted, listed } from "../io/wording.ts";
import { guardOutputs } from "../render/outputs.ts";
import { againstMember, comparisonOf, forScoring } from "../scoring/comparison.ts";
import { nearestOf } from "../scoring/nearest.ts";
import { flagFor } from "../scoring/obstacles.ts";
import { requireKnownNames } from "../transcripts/read.ts";
import type { Input } from "../transcripts/reading.ts";
import { accountOf, requireMostlySound, requireNoShrinking } from "./account.ts";
import { gateSteps } from "./gate.ts";
import { isRate, type Limits, requireValidLimits } from "./limits.ts";
import { CHECK_FILES, type CheckOutputs, checkOutputs } from "./outputs.ts";
import type { Thresholds } from "./regression.ts";
import type { CheckResult } from "./result.ts";

export interface CheckOptions extends Omit<ScoreOptions, "by">, Limits, CheckOutputs {
  /** The old run: transcripts, or a fingerprint saved as a snapshot. */
  against?: Input;
  /** The setting to check, where the input has several. The old run's of the same name is compared with it. */
  setting?: string;
  /** The chance that an unchanged simulator fails. Default: 0.05. */
  alpha?: number;
  /** A drop of no more than this many points is no regression. Default: 1. */
  tolerance?: number;
  /** The drop, in points, for which the result gives the conversations needed. Default: 3. */
  detect?: number;
  /** Ignore profiles, and test every conversation of both runs. */
  unpaired?: boolean;
  /** Save the new run as the snapshot `against`, if it passes or there is none yet. */
  update?: boolean;
  /** With `update`, save it even if it fails or is smaller than the snapshot. */
  force?: boolean;
}

/**
 * Tests whether a new run is less like people than an old one, by more than chance, or breaks a fixed limit.
 * A failed check is a result with `failures`; a check that could not be made throws.
 */
export async function check(input: Input, options: CheckOptions = {}): Promise<CheckResult> {
  const snapshotFile = options.update && typeof options.against === "string" ? options.against : undefined;
  const write = await guardOutputs("check", input, options, { inFolder: CHECK_FILES, snapshot: snapshotFile });
  requireValidOptions(options);
  const thresholds = thresholdsOf(options);
  if (options.force && !options.update) throw new PsifiError("--force goes with --update.");
  if (options.update && !snapshotFile) throw new PsifiError("--update needs the snapshot's file: --against FILE.");
  const against = snapshotFile && !existsSync(snapshotFile) ? undefined : options.against;

  const opened = await openInputs([input]);
  const openedOld = await openInputs(against ? [against] : [], "against");
  const snapshot = firstFingerprint(openedOld, opened);
  const keepsFloors = !snapshot && hasFirstReleaseLimits(options);
  const plan = await planMeasuring(keepsFloors ? { ...options, method: "standard-1" } : options, snapshot);
  if (snapshot) requireNamed(snapshot, options);
  const method = methodNamed(plan.signature.method);
  if (method.isRelative) throw new PsifiError(`${RELATIVE_SCORES} No check can rest on that: use --method standard.`);
  requireValidLimits(options, method);
  if (!options.against && Object.keys({ ...options.min, ...options.max }).length === 0) {
    throw new PsifiError(
      "There is nothing to check. Give the old run with --against PATH, or a floor such as --min overall=60.",
    );
  }
  const people = await openPanel(
    options.baseline ?? snapshot?.baseline,
    plan,
    forScoring(options),
    options.out !== undefined,
  );
  requireKnownNames([opened, openedOld, ...people.members.map(({ inputs }) => inputs)].flatMap(sourcesOf), options);

  // The page sets the profiles that moved most side by side, which a small random sample would miss.
  const measuring = options.out !== undefined && options.text !== false ? { ...plan, sampleSize: 2000 } : plan;
  const measured = await populationsOf(opened, measuring, forScoring(options));
  const measuredOld = await populationsOf(openedOld, measuring, forScoring(options));
  const next = newSetting(measured, options.setting);
  const old = against ? oldSetting(measuredOld, next, measured, options) : undefined;
  const panel = await people.load();
  const terms = comparisonOf(old ? [old, next] : [next], panel, plan, options);
  const nearest = nearestOf(next, terms).comparison;
  // One member is fixed before permuting, or a run could pass by drifting towards other people.
  const recorded = panel.members.find(({ version }) => version === old?.member);
  const comparison = recorded ? againstMember(terms, recorded) : old ? nearestOf(old, terms).comparison : nearest;
  const warnings = [...measuredOld.warnings, ...measured.warnings, ...panel.warnings];
  const notices = keepsFloors ? [FIRST_RELEASE_NOTE] : [];
  if (nearest.baseline !== comparison.baseline) {
    const [was, is] = [comparison.baseline.name, nearest.baseline.name];
    notices.push(`The new run is now nearest to ${is}. Both runs are tested against ${was}, the old run's nearest.`);
  }
  if (options.against && !old) {
    const lack = against ? `had no setting "${next.name}"` : "did not exist";
    warnings.push(`${snapshotFile} ${lack}, so nothing was compared with it.`);
  }

  const steps = gateSteps(old, next, comparison, { ...options, thresholds, warnings, notices });
  const result = await runStepsWithProgress("Testing", steps, options);
  result.updated = snapshotFile !== undefined && (result.passed || options.force === true);
  if (old && result.updated && !options.force) requireNoShrinking(old, next);
  const { report, others } = await checkOutputs(result, { old, next, comparison, plan }, options);
  if (snapshotFile && result.updated) {
    const kept = measuredOld.settings.filter((setting) => setting !== old);
    const member = panel.members.length > 1 ? nearest.baseline.version : undefined;
    others.push([snapshotFile, fingerprintLines(updatedSnapshot({ ...next, member }, kept, panel.recorded))]);
  }
  await write(report, others);
  return result;
}

const FIRST_RELEASE_NOTE =
  "Fixed limits with no snapshot and no named method are measured by standard-1, so that an upgrade moves no gate. " +
  "To use today's scores, add --method standard-2 and set the limits again from psifi analyze.";

/** Whether there are fixed limits that psifi's first release could have run, with nothing named that is newer. */
function hasFirstReleaseLimits({ method, labeler, baseline, against, min = {}, max = {} }: CheckOptions): boolean {
  const limits = Object.keys({ ...min, ...max });
  const hasFloor = limits.some((name) => scoreNamesOf(standard1).includes(name as ScoreName));
  const isKnown = limits.filter(isRate).every((name) => name === "role-break" || name === "logged-error");
  const named = [labeler ?? "none", ...panelParts(baseline ?? [])].filter((name) => typeof name === "string");
  const isNewer = (name: string): boolean =>
    !FIRST_VERSIONS.includes(name) && (familyOf(name) === "builtin" || shippedMembers(name).length > 0);
  const isLimited = hasFloor || (!against && limits.some(isRate));
  return isLimited && isKnown && method === undefined && !named.some(isNewer);
}

function thresholdsOf({ alpha = 0.05, tolerance = 1, detect = Math.max(3, tolerance + 1) }: CheckOptions): Thresholds {
  for (const [name, value] of Object.entries({ alpha, tolerance, detect })) {
    if (typeof value !== "number") throw new PsifiError(`${name} must be a number; it is ${JSON.stringify(value)}.`);
  }
  if (!(alpha >= 0.001 && alpha <= 0.5)) throw new PsifiError(`--alpha must be from 0.001 to 0.5; it is ${alpha}.`);
  if (!(tolerance >= 0 && tolerance < 100))
    throw new PsifiError(`--tolerance must be from 0 to under 100; it is ${tolerance}.`);
  if (!(detect > tolerance)) throw new PsifiError(`--detect must be more than --tolerance, which is ${tolerance}.`);
  return { alpha, tolerance, detect };
}

/** A setting in which every conversation failed is still one of the input's, and is never passed over in silence. */
function newSetting({ settings, failed }: Measured, name: string | undefined): Population {
  const all = [...settings, ...failed];
  const chosen = name === undefined ? all : settingsCalled(name, all);
  if (chosen.length === 1) {
    if (failed.includes(chosen[0])) requireMostlySound(accountOf(chosen[0], undefined));
    return chosen[0];
  }
  const lack = name === undefined ? "a check takes one" : `none is called "${name}"`;
  throw new PsifiError(`The new run holds ${namesOf(all)}, and ${lack}. Pick it with --setting NAME.`);
}

/** Undefined where `--update` is to add the setting to a snapshot of others. */
function oldSetting(
  { settings }: Measured,
  next: Population,
  newRun: Measured,
  { setting = next.name, update }: CheckOptions,
): Population | undefined {
  const [namesake] = [next.name, setting].flatMap((name) => settingsCalled(name, settings));
  if (namesake) return namesake;
  // The only old setting may have any name, such as its file's, but that of another of the new settings.
  const others = [...newRun.settings, ...newRun.failed];
  if (settings.length === 1 && settingsCalled(settings[0].name, others).length === 0) return settings[0];
  if (update && others.length > 1) return undefined;
  throw new PsifiError(
    `--against holds ${namesOf(settings)}, and a check takes one called "${setting}". ` +
      "Give the new run that name with NAME=PATH, or pick another of its settings with --setting NAME.",
  );
}

/** `NAME=PATH` puts its name before those of the input's settings, and `--setting` may leave that out. */
function settingsCalled(name: string, settings: readonly Population[]): Population[] {
  const exact = settings.filter((setting) => setting.name === name);
  const inNamedInput = settings.filter((setting) => setting.name.replace(/^[^/]*\//, "") === name);
  return exact.length > 0 || inNamedInput.length > 1 ? exact : inNamedInput;
}

function namesOf(settings: readonly Population[]): string {
  return `${counted(settings.length, "setting")} (${listed(settings.map(({ name }) => name))})`;
}

/** Asks for what a snapshot was made with and cannot supply. */
function requireNamed({ signature, baseline }: Fingerprint, options: ScoreOptions): void {
  if (isLlmLabeler(signature.labeler) && options.labeler === undefined) {
    const flags = flagFor("labeler", signature.labeler);
    throw new PsifiError(`The snapshot was labelled by an LLM, which is never called unasked. Pass ${flags}.`);
  }
  if (baseline === OWN_BASELINE && options.baseline === undefined) {
    throw new PsifiError("The snapshot was saved for a baseline of your own. Name it with --baseline PATH.");
  }
}

/** A snapshot of `run` beside the `others` that it already holds, which must have been measured alike. */
function updatedSnapshot(run: Population, others: readonly Population[], baseline: string): Fingerprint {
  const parts = [run, ...others].map((setting) => ({
    origin: `"${setting.name}"`,
    fingerprint: { signature: setting.signature, baseline, settings: [setting] },
  }));
  return mergeFingerprints(parts);
}
