import { mean } from "simple-statistics";
import type { Population } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { keptTurns } from "../instruments/measurements.ts";
import { DEFAULT_TURNS } from "../instruments/methods/method.ts";
import { PsifiError } from "../io/errors.ts";
import { counted, formatP, listed } from "../io/wording.ts";
import { type Comparison, cutFor } from "../scoring/comparison.ts";
import { provenanceOf, summarise, summariseBaseline } from "../scoring/summary.ts";
import { requireSpeech } from "./guards.ts";
import { applyLimits, isRate, type Limits } from "./limits.ts";
import { pairRuns } from "./pairing.ts";
import { type Thresholds, testRegression } from "./regression.ts";
import type { CheckResult, Limit, RegressionTest } from "./result.ts";

export interface Gate extends Limits {
  thresholds: Thresholds;
  unpaired?: boolean;
  note?: string;
  warnings: readonly string[];
}

const NOTABLE_LENGTH_RATIO = 1.15;

/** Decides whether a new run passes: against an old one, if there is one, and against fixed limits. */
export function passGate(
  old: Population | undefined,
  next: Population,
  comparison: Comparison,
  gate: Gate,
): CheckResult {
  requireSpeech(next);
  const runs = old ? [old, next] : [next];
  const turnsReached = old ? reachOf(old, next, comparison) : null;
  const collapse =
    turnsReached?.passed === false &&
    `The new run reaches ${counted(turnsReached.new, "turn")}, under half of the old run's ${turnsReached.old}.`;
  const warnings = [...gate.warnings, ...runs.flatMap(populationWarnings)];
  let test: RegressionTest | null = null;
  try {
    if (old)
      test = testRegression(
        old,
        next,
        pairRuns(old.conversations, next.conversations, gate.unpaired),
        comparison,
        gate.thresholds,
      );
  } catch (error) {
    // A run cut that short has failed, even where too little of it is left to test.
    if (!collapse || !(error instanceof PsifiError)) throw error;
    warnings.push(error.message.split("\n")[0]);
  }
  if (old && test) warnings.push(...testWarnings(old, next, test, comparison));

  const limits = applyLimits(next, comparison, gate);
  const failures = [...(collapse ? [collapse] : []), ...regressions(test), ...limits.flatMap(limitFailure)];
  const turns = cutFor(comparison, ...runs);
  return {
    kind: "check",
    passed: failures.length === 0,
    failures,
    ...provenanceOf(runs, comparison, gate.note, warnings),
    baseline: summariseBaseline(comparison, turns),
    old: old ? summarise(old, comparison, turns) : null,
    new: summarise(next, comparison, turns),
    test,
    turnsReached,
    limits,
    updated: false,
  };
}

function reachOf(old: Population, next: Population, { method, turns }: Comparison): CheckResult["turnsReached"] {
  const [before, after] = [old, next].map((run) => method.cutAt(turns, [run.conversations]));
  return { old: before, new: after, passed: after >= before / 2 };
}

function testWarnings(old: Population, next: Population, test: RegressionTest, comparison: Comparison): string[] {
  const warnings: string[] = [];
  const [before, after] = [old, next].map((run) =>
    mean(run.conversations.map((entry) => keptTurns(entry, comparison.turns ?? DEFAULT_TURNS))),
  );
  if (Math.max(before, after) > NOTABLE_LENGTH_RATIO * Math.min(before, after)) {
    warnings.push(
      `The runs differ in length: ${before.toFixed(1)} turns a conversation before and ${after.toFixed(1)} now. ` +
        `Both are tested on their first ${counted(test.turns, "turn")}.`,
    );
  }
  if (test.leftOut.length > 0) {
    warnings.push(
      `Left out ${counted(test.leftOut.length, "profile")} that only one run has: ${listed(test.leftOut)}. So the test ` +
        `saw ${test.conversations.new} of the ${next.conversations.length} new conversations; --unpaired tests them all.`,
    );
  }
  for (const [name, { p, change }] of Object.entries(test.changes)) {
    if (isRate(name) || p > test.alpha || change.value >= 0 || change.value < -test.tolerance) continue;
    warnings.push(
      `${name} fell by more than chance, but its ${(-change.value).toFixed(1)} points are within --tolerance.`,
    );
  }
  const [oldCohort, newCohort] = [old, next].map((run) => run.conversations[0].cohort);
  if (oldCohort && newCohort && oldCohort !== newCohort) {
    warnings.push(
      `The runs are over different cohorts, ${oldCohort} and ${newCohort}, so a change may be the vignettes'.`,
    );
  }

  return warnings;
}

function regressions(test: RegressionTest | null): string[] {
  return Object.entries(test?.changes ?? {})
    .filter(([, { verdict }]) => verdict === "regressed")
    .map(([name, { change, p, moved }]) => {
      const size = `${isRate(name) ? "rose" : "fell"} by ${Math.abs(change.value).toFixed(1)} points`;
      return `${name} ${size} (p = ${formatP(p)}): ${moved}.`;
    });
}

function limitFailure({ name, bound, limit, value, passed }: Limit): string[] {
  if (passed) return [];
  return bound === "min"
    ? [`${name} is ${value.toFixed(2)}, under its floor of ${limit}.`]
    : [`${name} is ${value.toFixed(2)}% of turns, over its ceiling of ${limit}%.`];
}
