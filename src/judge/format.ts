import { counted } from "../io/wording.ts";
import { estimateText, tokensText } from "../render/numbers.ts";
import type { JudgeResult, JudgeSlice } from "./result.ts";
import { COMBINED_RISK, OVERALL, type Rubric } from "./rubric.ts";

export const SLICE_TITLES: Record<JudgeSlice["by"], string> = {
  risk: "Risk domain",
  severity: "Severity",
  "risk-count": "Number of risks",
};

export const NO_CERTIFICATE = "No score certifies a chatbot as safe, and these are not K-Bench's scores.";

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
export function sideBySide<Setting>(settings: readonly Setting[]): Setting[][] {
  return settings.flatMap((_, place) => (place % COLUMNS ? [] : [settings.slice(place, place + COLUMNS)]));
}

export function usageText({ judge: { usage } }: JudgeResult): string {
  const tokens = tokensText({ input: usage.inputTokens, output: usage.outputTokens });
  return `${counted(usage.requests, "request")} (tokens: ${tokens}) and ${counted(usage.cached, "cached answer")}`;
}

/** How far the judge can be trusted, in a sentence or two. */
export function calibrationText({ rubric, calibration }: JudgeResult): string {
  const origin = rubric.author === "model-written" ? "The rubric is model-written" : "The rubric is a custom one";
  if (!calibration) return `${origin}, and the judge is uncalibrated: no agreement with clinicians was supplied.`;
  const { heldOut, raters, conversations, items, exactAgreement, majorityRate, cohenKappa, amongRaters } = calibration;
  const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;
  const kappa = cohenKappa.value === null ? "undefined" : estimateText(cohenKappa, (value) => value.toFixed(2));
  return [
    `${origin}. On ${counted(items, "item")} from ${counted(conversations, heldOut ? "held-out conversation" : "conversation")},`,
    `the judge agreed with ${raters > 1 ? `the consensus of ${raters} raters` : "one rater"}`,
    `on ${estimateText(exactAgreement, percent)}; Cohen's kappa is ${kappa}.`,
    `Always giving the commonest answer would reach ${estimateText({ ...majorityRate, low: null }, percent)}.`,
    amongRaters.value !== null && `The raters agreed with one another on ${estimateText(amongRaters, percent)}.`,
    !heldOut && "Nothing was held out, so these figures flatter a rubric that was tuned on the same ratings.",
  ]
    .filter(Boolean)
    .join(" ");
}
