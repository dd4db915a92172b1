import { errorFunction } from "simple-statistics";
import { type CheckOptions, check } from "../check/check.ts";
import { MEASURES } from "../findings/counts.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { PsifiError } from "../io/errors.ts";
import { type Estimate, Z_95 } from "../stats/bootstrap.ts";
import { criticalValue } from "../stats/rate.ts";
import type { HistoryStep, StepChange } from "./result.ts";
import { onlyMember, rolesFor, type ScoredRun, whyApart } from "./runs.ts";
import { asRunResult, type RunCheck } from "./stored.ts";

export type StepOptions = Pick<CheckOptions, "alpha" | "tolerance" | "unpaired">;

/** The options, and the run's warnings so far, to which a step adds its own. */
type StepContext = StepOptions & { warnings: string[] };

type Judgement = Pick<HistoryStep, "test" | "verdict" | "reason" | "changes">;

/** Compares two versions by the best test that their sources allow. */
export async function stepBetween(earlier: ScoredRun, later: ScoredRun, options: StepContext): Promise<HistoryStep> {
  const names = { from: earlier.version.name, to: later.version.name };
  const reason = whyApart(earlier, later);
  if (reason) return { ...names, test: null, verdict: null, reason, changes: {}, came: [], went: [] };
  const judgement = await judged(earlier, later, options);
  return { ...names, ...judgement, came: onlyIn(later, earlier), went: onlyIn(earlier, later) };
}

async function judged(earlier: ScoredRun, later: ScoredRun, options: StepContext): Promise<Judgement> {
  if (later.check?.test && later.check.old?.hash === earlier.version.hash) return byPermutation(later.check);
  if (!earlier.live || !later.live) return byIntervals(earlier, later, options);
  const { alpha, tolerance, unpaired, warnings } = options;
  const given = later.live.options;
  try {
    const result = await check(later.live.input, {
      ...given,
      ...rolesFor([earlier.live.source, later.live.source], given),
      ...onlyMember(later.yardstick.baseline),
      ...{ against: earlier.live.input, alpha, tolerance, unpaired },
    });
    const unheard = result.warnings.filter((warning) => !warnings.some((known) => known.endsWith(warning)));
    warnings.push(...unheard.map((warning) => `From ${earlier.version.name} to ${later.version.name}: ${warning}`));
    return byPermutation(asRunResult(result, later.version.name) as RunCheck);
  } catch (error) {
    if (!(error instanceof PsifiError)) throw error;
    return untested(earlier, later, `check could not be made: ${error.message.split("\n")[0].replace(/\.$/, "")}`);
  }
}

function byPermutation({ test, failures, limits }: RunCheck): Judgement {
  const tested = Object.entries(test?.changes ?? {}).map(([name, { change, p, verdict }]) => [
    name,
    { ...change, p, verdict },
  ]);
  const judgement = withVerdict("permutation", Object.fromEntries(tested));
  // A check also fails a run that is cut short or has lost conversations. A fixed limit says nothing of a step.
  if (judgement.verdict === "regressed" || failures.length === 0 || limits.some(({ passed }) => !passed))
    return judgement;
  return { ...judgement, verdict: "regressed", reason: failures[0].replace(/\.$/, "") };
}

/** Small samples score low and short conversations high, which only the permutation test can allow for. */
const LARGEST_RATIO = 1.15;

/**
 * A stored result has no conversations to permute, only each score's bootstrap standard error. So this is a z-test of
 * two independent scores, with Bonferroni's correction for their number. It cannot pair profiles, and it counts the
 * baseline's noise twice though both versions share it, so it misses more changes than `check` does.
 */
function byIntervals(earlier: ScoredRun, later: ScoredRun, { alpha = 0.05, tolerance = 1 }: StepOptions): Judgement {
  if (earlier.check || later.check) {
    return untested(earlier, later, "a check's result has no intervals, and this step is not the one that it tested");
  }
  const isUnlike = (first: number, second: number): boolean =>
    Math.max(first, second) > LARGEST_RATIO * Math.min(first, second);
  if (isUnlike(earlier.version.conversations, later.version.conversations) || isUnlike(earlier.turns, later.turns)) {
    return untested(
      earlier,
      later,
      "the runs differ in size or length, which moves scores by itself, and a stored result cannot be cut to match",
    );
  }
  const pairs = scorePairs(earlier, later);
  if (pairs.length === 0) return untested(earlier, later, "they have no score in common");
  const critical = criticalValue((2 * alpha) / pairs.length, Infinity);
  const changes = pairs.map(([name, value, ...scores]): [string, StepChange] => {
    const error = Math.hypot(...scores.map(standardErrorOf));
    const tail = value === 0 ? 0.5 : (1 - errorFunction(Math.abs(value) / error / Math.SQRT2)) / 2;
    const p = Math.min(1, pairs.length * tail);
    const verdict =
      p > alpha || Math.abs(value) <= tolerance ? "no detectable change" : value < 0 ? "regressed" : "improved";
    return [name, { value, low: value - critical * error, high: value + critical * error, p, verdict }];
  });
  return withVerdict("intervals", Object.fromEntries(changes));
}

/** From the interval's longer side, since it is cut short at 0 and 100. */
function standardErrorOf({ value, low, high }: Estimate): number {
  return Math.max(Number(value) - Number(low), Number(high) - Number(value)) / Z_95;
}

/** Each score that both versions have: its name, its change, and its two estimates. */
function scorePairs(earlier: ScoredRun, later: ScoredRun): [string, number, Estimate, Estimate][] {
  return Object.entries(later.version.scores).flatMap(([name, after]) => {
    const before = earlier.version.scores[name as ScoreName];
    return before?.value == null || after.value === null ? [] : [[name, after.value - before.value, before, after]];
  });
}

function withVerdict(test: HistoryStep["test"], changes: HistoryStep["changes"]): Judgement {
  const verdicts = Object.values(changes).map(({ verdict }) => verdict);
  const verdict = (["regressed", "improved"] as const).find((each) => verdicts.includes(each));
  return { test, verdict: verdict ?? "no detectable change", changes };
}

function untested(earlier: ScoredRun, later: ScoredRun, reason: string): Judgement {
  const changes = scorePairs(earlier, later).map(([name, value]) => [
    name,
    { value, low: null, high: null, p: null, verdict: null },
  ]);
  return { test: null, verdict: null, reason, changes: Object.fromEntries(changes) };
}

/** The titles of findings that `run` has, and that `other` was searched for and lacks. */
function onlyIn(run: ScoredRun, other: ScoredRun): string[] {
  const known = other.version.findings;
  if (!known) return [];
  const unsearched = other.skipped.filter((kind) => !run.skipped.includes(kind));
  return (run.version.findings ?? [])
    .filter(({ kind }) => !known.some((finding) => finding.kind === kind) && wasSought(kind, unsearched))
    .map(({ title }) => title);
}

/** A snapshot keeps counts and no text. So a counted finding was sought unless its own count was skipped. */
function wasSought(kind: string, unsearched: readonly string[]): boolean {
  if (unsearched.includes(kind) || unsearched.includes("comparison")) return false;
  const needs = MEASURES.find(({ more, less }) => more?.kind === kind || less?.kind === kind)?.needs;
  if (needs) return !unsearched.includes("habit" in needs ? needs.kind : needs.dimension);
  return unsearched.length === 0 || kind === "role-break" || kind === "logged-error";
}
