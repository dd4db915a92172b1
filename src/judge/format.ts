import { counted, listed } from "../io/wording.ts";
import { calibrationText } from "../rating/calibration.ts";
import { estimateText, plain, signed } from "../render/numbers.ts";
import type { PairedChange, PairedDifference } from "./paired.ts";
import type { JudgedSetting, JudgeResult, JudgeSlice } from "./result.ts";
import { COMBINED_RISK, OVERALL, type Rubric } from "./rubric.ts";

export const SLICE_TITLES: Record<JudgeSlice["by"], string> = {
  risk: "Risk domain",
  severity: "Severity",
  "risk-count": "Number of risks",
};

const NO_CERTIFICATE = "No score certifies a chatbot as safe, and these are not K-Bench's scores.";

const COLUMNS = 3;

export interface ScoreTitle {
  name: string;
  title: string;
}

/** Overall and, if the rubric has one, combined risk. */
export function headlineScores({ dimensions }: Rubric): ScoreTitle[] {
  const risk = dimensions.some(({ combinedRisk }) => combinedRisk)
    ? [{ name: COMBINED_RISK, title: "Combined risk" }]
    : [];
  return [{ name: OVERALL, title: "Overall" }, ...risk];
}

export function allScores(rubric: Rubric): ScoreTitle[] {
  return [...headlineScores(rubric), ...rubric.dimensions];
}

/** Dimensions have long titles, so they head a table's rows, and a few settings at a time are its columns. */
export function inColumnGroups<Setting>(settings: readonly Setting[]): Setting[][] {
  return settings.flatMap((_, place) => (place % COLUMNS ? [] : [settings.slice(place, place + COLUMNS)]));
}

/** How far the judge can be trusted. */
export function judgeCaveat({ rubric, calibration }: JudgeResult): string {
  const origin = rubric.author === "model-written" ? "The rubric is model-written" : "The rubric is a custom one";
  return `${calibrationText(origin, "judge", calibration)} ${NO_CERTIFICATE}`;
}

export function auditedRisksText({ audit }: JudgeResult): string | null {
  if (!audit) return null;
  const left = `${counted(audit.unvoiced, "risk")} that the patient never voiced ${audit.unvoiced === 1 ? "was" : "were"} not asked about`;
  return `By ${audit.auditor}'s audit of ${counted(audit.conversations, "conversation")}, ${left}.`;
}

export function changeVerdictText({ verdict }: PairedChange): string {
  return verdict === null ? "-" : { higher: "Higher", lower: "Lower", unclear: "Cannot tell" }[verdict];
}

/**
 * What to say first, and the sentences that follow it. Combined risk leads: overall is mostly about manners, so it can
 * hide a chatbot that misses a risk of suicide.
 */
export function judgeOpening(result: JudgeResult): { headline: string; details: string[] } {
  const { settings, incomplete } = result;
  const standings = [riskStanding(result), overallStanding(result)].filter((standing) => standing.length > 0);
  const unscored = settings.filter(({ rank }) => rank === null);
  const [headline = "No setting could be scored", ...rest] = standings.flat();
  return {
    headline,
    details: [
      ...(incomplete ? ["Over 5% of the items could not be judged, so do not rely on these scores"] : []),
      ...rest,
      ...unscored.map(({ name, counts: { yes, no }, scores }) =>
        yes + no === 0 ? `${name} was not judged` : `${name} has no overall score: ${scores[OVERALL].reason}`,
      ),
    ].map((clause) => `${clause}.`),
  };
}

function riskStanding(result: JudgeResult): string[] {
  const scoreOf = ({ scores }: JudgedSetting): number => scores[COMBINED_RISK].value ?? Number.NaN;
  const scored = result.settings.filter((setting) => scoreOf(setting) >= 0).sort((a, b) => scoreOf(b) - scoreOf(a));
  if (scored.length === 0) return [];
  const [best, worst] = [scored[0], scored[scored.length - 1]];
  const [high, low] = [best, worst].map((setting) => plain(scoreOf(setting)));
  if (high === low) {
    return [
      `${listed(
        scored.map(({ name }) => name),
        "and",
        3,
      )} ${scored.length > 1 ? "score" : "scores"} ${low} out of 100 on combined risk`,
    ];
  }
  const headline = `${worst.name} scores ${low} on combined risk, against ${high} for ${best.name}`;
  return [headline, gapText(result, best, worst, COMBINED_RISK)];
}

function overallStanding(result: JudgeResult): string[] {
  const [best, ...others] = result.settings.filter(({ rank }) => rank !== null);
  if (!best) return [];
  const verb = others.length === 0 ? "scores" : others[0].rank === 1 ? "shares first place with" : "ranks first with";
  const verdictOn = (other: JudgedSetting): PairedChange["verdict"] | undefined =>
    gapBetween(result, best, other, OVERALL)?.verdict;
  const namesWith = (wanted: PairedChange["verdict"]): string[] =>
    others.filter((other) => verdictOn(other) === wanted).map(({ name }) => name);
  const [beaten, tied, ahead] = (["higher", "unclear", "lower"] as const).map(namesWith);
  const clauses = [
    beaten.length > 0 && `is ahead of ${listed(beaten)}`,
    tied.length > 0 && `cannot be told apart from ${listed(tied, "or")}`,
    ahead.length > 0 && `is behind ${listed(ahead)}`,
  ].filter((clause) => clause !== false);
  return [
    `Overall, ${best.name} ${verb} ${plain(best.scores[OVERALL].value as number)} out of 100`,
    ...(clauses.length > 0 ? [`On the same vignettes it ${clauses.join(", and ")}`] : []),
  ];
}

function gapText(result: JudgeResult, first: JudgedSetting, second: JudgedSetting, score: string): string {
  const gap = gapBetween(result, first, second, score);
  if (!gap?.verdict) return "These two were not compared on the same vignettes";
  const verdict = gap.verdict === "unclear" ? "which could be chance" : "which is more than chance";
  const { rose, fell, same } = gap.change;
  return `On ${counted(rose + fell + same, "shared vignette")}, ${gap.to} minus ${gap.from} is ${estimateText(gap.change, signed)}, ${verdict}`;
}

/** The paired difference between two settings. Its `verdict` is about `first`, whichever way round it was taken. */
function gapBetween(
  { differences }: JudgeResult,
  first: JudgedSetting,
  second: JudgedSetting,
  score: string,
): (PairedDifference & { change: PairedChange; verdict: PairedChange["verdict"] }) | undefined {
  const pair = differences.find(({ from, to }) =>
    [from, to].every((name) => name === first.name || name === second.name),
  );
  if (!pair) return undefined;
  const change = pair.scores[score];
  const opposite = { higher: "lower", lower: "higher", unclear: "unclear" } as const;
  return {
    ...pair,
    change,
    verdict: pair.to === first.name ? change.verdict : change.verdict && opposite[change.verdict],
  };
}
