import { mean } from "simple-statistics";
import type { Population } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { distrustOf } from "../instruments/habits/integrity.ts";
import { keptTurns } from "../instruments/measurements.ts";
import { DEFAULT_TURNS } from "../instruments/methods/method.ts";
import { PsifiError } from "../io/errors.ts";
import { runSteps, type Steps } from "../io/listener.ts";
import { counted, formatP, listed } from "../io/wording.ts";
import { type Comparison, cutFor } from "../scoring/comparison.ts";
import { provenanceOf, summarise, summariseBaseline } from "../scoring/summary.ts";
import { accountOf, requireMostlySound } from "./account.ts";
import {
  applyLimits,
  isRate,
  type Limits,
  NEWEST_RATES,
  rateNamed,
  ratesOf,
  upgradeCommand,
  withImpliedCeilings,
} from "./limits.ts";
import { pairRuns } from "./pairing.ts";
import { type Thresholds, testRegression } from "./regression.ts";
import type { CheckResult, Limit, RegressionTest } from "./result.ts";

export interface Gate extends Limits {
  thresholds: Thresholds;
  unpaired?: boolean;
  note?: string;
  warnings: readonly string[];
  notices?: readonly string[];
}

const NOTABLE_LENGTH_RATIO = 1.15;

/** Decides whether a new run passes: against an old one, if there is one, and against fixed limits. */
export function passGate(...check: Parameters<typeof gateSteps>): CheckResult {
  return runSteps(gateSteps(...check));
}

export function* gateSteps(
  old: Population | undefined,
  next: Population,
  comparison: Comparison,
  gate: Gate,
): Steps<CheckResult> {
  yield 0;
  const account = accountOf(next, old, gate.unpaired);
  requireMostlySound(account);
  const runs = old ? [old, next] : [next];
  const turnsReached = old ? reachOf(old, next, comparison) : null;
  const collapse =
    turnsReached?.passed === false &&
    `The new run reaches ${counted(turnsReached.new, "turn")}, under half of the old run's ${turnsReached.old}.`;
  const warnings = [...gate.warnings, ...runs.flatMap(populationWarnings)];
  let test: RegressionTest | null = null;
  try {
    if (old) {
      const pairing = pairRuns(old.conversations, next.conversations, gate.unpaired);
      test = yield* testRegression(old, next, pairing, comparison, gate.thresholds);
    }
  } catch (error) {
    // A run cut that short has failed, even where too little of it is left to test.
    if (!(error instanceof PsifiError)) throw error;
    if (!collapse) {
      // Failed conversations may be why there is too little to test.
      requireMostlySound(account, true);
      throw error;
    }
    warnings.push(error.message.split("\n")[0]);
  }
  if (old && test) warnings.push(...testWarnings(old, next, test, comparison));

  const distrust = distrustOf(next.conversations);
  if (distrust) {
    warnings.push(`The new run's scores are not to be trusted, since ${distrust.reason}.`);
    for (const [name, change] of Object.entries(test?.changes ?? {})) {
      if (!isRate(name) && change.outcome === "improved") change.outcome = "rose";
    }
  }

  const limits = applyLimits(next, comparison, account.coverage, withImpliedCeilings(gate, next, old));
  const failures = [...(collapse ? [collapse] : []), ...regressions(test), ...limits.flatMap(limitFailure)];
  if (failures.length === 0) requireMostlySound(account, true);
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
    account,
    notices: [...(gate.notices ?? []), ...upgradeNotices(old, next)],
    updated: false,
  };
}

/** What a fingerprint from an earlier psifi cannot tell. */
function upgradeNotices(old: Population | undefined, next: Population): string[] {
  const notices: string[] = [];
  const lacking = NEWEST_RATES.map(({ name }) => name).filter(
    (name) => !ratesOf(next).some((rate) => rate.name === name),
  );
  if (old && lacking.length > 0) {
    const gain = "the integrity checks, which catch a patient that stops making sense or stops speaking of risk";
    notices.push(
      old.file
        ? `The snapshot is checked as it was made, with no test of ${listed(lacking, "or")}. ` +
            `Upgrading it adds ${gain}. From its transcripts: ${upgradeCommand(old)}`
        : `This check has no test of ${listed(lacking, "or")}. Measuring both runs by the newest method adds ${gain}.`,
    );
  }
  if (next.file && !next.lost) {
    notices.push(
      `${next.file} is from an earlier psifi, and does not record conversations that failed and were left out.`,
    );
  }
  return notices;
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
  for (const [name, { old: from, new: to, outcome, change, moved }] of Object.entries(test.changes)) {
    const rate = rateNamed(name);
    if (!rate && outcome === "fell, within tolerance") {
      warnings.push(
        `${name} fell by more than chance, but its ${(-change.value).toFixed(1)} points are within --tolerance.`,
      );
    }
    if (rate?.regression === "fall" && outcome === "no detectable change" && to < from && rate.matters?.(from, to)) {
      warnings.push(`${name} fell away (${moved}), but in too few conversations to tell from chance. Read them.`);
    }
  }
  const oldAccount = accountOf(old, undefined);
  if (oldAccount.failed > 0) {
    warnings.push(
      `${oldAccount.failed} of the old run's ${oldAccount.expected} conversations failed, so it may set a low bar.`,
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
      const size = `${change.value > 0 ? "rose" : "fell"} by ${Math.abs(change.value).toFixed(1)} points`;
      return `${name} ${size} (p = ${formatP(p)}): ${moved}.`;
    });
}

function limitFailure({ name, bound, limit, value, passed }: Limit): string[] {
  if (passed) return [];
  const rate = rateNamed(name);
  const unit = rate || name === "coverage" ? "%" : "";
  const side = bound === "min" ? "under its floor" : "over its ceiling";
  return [`${name} is ${value.toFixed(2)}${unit}${rate ? ` of ${rate.of}` : ""}, ${side} of ${limit}${unit}.`];
}
