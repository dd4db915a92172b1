import { existsSync } from "node:fs";
import { openPanel } from "../baselines/open.ts";
import { OWN_BASELINE, panelParts, shippedMembers } from "../baselines/shipped.ts";
import { fingerprintLines } from "../fingerprint/file.ts";
import { firstFingerprint, openInputs, populationsOf, sourcesOf } from "../fingerprint/inputs.ts";
import { mergeFingerprints } from "../fingerprint/merge.ts";
import { planMeasuring, requireValidOptions, type ScoreOptions } from "../fingerprint/plan.ts";
import type { Fingerprint, Population } from "../fingerprint/population.ts";
import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import { FIRST_VERSIONS, RELATIVE_SCORES } from "../instruments/methods/method.ts";
import { standard1 } from "../instruments/methods/standard.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { familyOf, methodNamed, scoreNamesOf } from "../instruments/registry.ts";
import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import { guardOutputs } from "../render/outputs.ts";
import { againstMember, comparisonOf, forScoring } from "../scoring/comparison.ts";
import { nearestOf } from "../scoring/nearest.ts";
import { flagFor } from "../scoring/obstacles.ts";
import { requireKnownNames } from "../transcripts/read.ts";
import type { Input } from "../transcripts/reading.ts";
import { passGate } from "./gate.ts";
import { type Limits, requireValidLimits } from "./limits.ts";
import { CHECK_FILES, type CheckOutputs, checkOutputs } from "./outputs.ts";
import type { Thresholds } from "./regression.ts";
import type { CheckResult } from "./result.ts";

export interface CheckOptions extends Omit<ScoreOptions, "by">, Limits, CheckOutputs {
  /** The old run: transcripts, or a fingerprint saved as a snapshot. */
  against?: Input;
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
  /** With `update`, save it even if it fails. */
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
  if (!options.against && Object.keys({ ...options.min, ...options.max }).length === 0) {
    throw new PsifiError(
      "There is nothing to check. Give the old run with --against PATH, or a floor such as --min overall=60.",
    );
  }

  const opened = await openInputs([input]);
  const openedOld = await openInputs(against ? [against] : [], "against");
  const snapshot = firstFingerprint(openedOld, opened);
  const keepsFloors = !snapshot && hasFirstReleaseLimits(options);
  const plan = await planMeasuring(keepsFloors ? { ...options, method: "standard-1" } : options, snapshot);
  if (snapshot) requireNamed(snapshot, options);
  const method = methodNamed(plan.signature.method);
  if (method.isRelative) throw new PsifiError(`${RELATIVE_SCORES} No check can rest on that: use --method standard.`);
  requireValidLimits(options, method);
  const people = await openPanel(
    options.baseline ?? snapshot?.baseline,
    plan,
    forScoring(options),
    options.out !== undefined,
  );
  requireKnownNames([opened, openedOld, ...people.members.map(({ inputs }) => inputs)].flatMap(sourcesOf), options);

  const measured = await populationsOf(opened, plan, forScoring(options));
  const measuredOld = await populationsOf(openedOld, plan, forScoring(options));
  const next = onlySetting(measured.settings, "The new run");
  const old = against
    ? (measuredOld.settings.find(({ name }) => name === next.name) ?? onlySetting(measuredOld.settings, "--against"))
    : undefined;
  const panel = await people.load();
  const terms = comparisonOf(old ? [old, next] : [next], panel, plan, options);
  const nearest = nearestOf(next, terms).comparison;
  // One member is fixed before permuting, or a run could pass by drifting towards other people.
  const recorded = panel.members.find(({ version }) => version === old?.member);
  const comparison = recorded ? againstMember(terms, recorded) : old ? nearestOf(old, terms).comparison : nearest;
  const warnings = [...measuredOld.warnings, ...measured.warnings, ...panel.warnings];
  if (nearest.baseline !== comparison.baseline) {
    const [was, is] = [comparison.baseline.name, nearest.baseline.name];
    warnings.push(`The new run is now nearest to ${is}. Both runs are tested against ${was}, the old run's nearest.`);
  }
  if (keepsFloors) warnings.push(FIRST_RELEASE_NOTE);
  if (options.against && !against) warnings.push(`${snapshotFile} did not exist, so nothing was compared with it.`);

  const result = passGate(old, next, comparison, { ...options, thresholds, warnings });
  result.updated = snapshotFile !== undefined && (result.passed || options.force === true);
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
  const isKnown = Object.keys(max).every((name) => name === "role-break" || name === "logged-error");
  const named = [labeler ?? "none", ...panelParts(baseline ?? [])].filter((name) => typeof name === "string");
  const isNewer = (name: string): boolean =>
    !FIRST_VERSIONS.includes(name) && (familyOf(name) === "builtin" || shippedMembers(name).length > 0);
  const isLimited = hasFloor || (!against && Object.keys(max).length > 0);
  return isLimited && isKnown && method === undefined && !named.some(isNewer);
}

function thresholdsOf({ alpha = 0.05, tolerance = 1, detect = Math.max(3, tolerance + 1) }: CheckOptions): Thresholds {
  if (!(alpha >= 0.001 && alpha <= 0.5)) throw new PsifiError(`--alpha must be from 0.001 to 0.5; it is ${alpha}.`);
  if (!(tolerance >= 0 && tolerance < 100))
    throw new PsifiError(`--tolerance must be from 0 to under 100; it is ${tolerance}.`);
  if (!(detect > tolerance)) throw new PsifiError(`--detect must be more than --tolerance, which is ${tolerance}.`);
  return { alpha, tolerance, detect };
}

function onlySetting(settings: readonly Population[], subject: string): Population {
  if (settings.length === 1) return settings[0];
  const names = listed(settings.map(({ name }) => name));
  throw new PsifiError(`${subject} holds ${settings.length} settings (${names}), and a check takes one.`);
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
