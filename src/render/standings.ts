/** How a leaderboard is read, the same in the page, Markdown and LaTeX. */

import type { AnalysisResult, SettingResult } from "../findings/analysis.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { methodOf } from "../instruments/registry.ts";
import { counted, listed } from "../io/wording.ts";
import type { HumanRange, Provenance, Score } from "../scoring/result.ts";

export function scoreNames({ options }: AnalysisResult): ScoreName[] {
  return ["overall", ...options.dimensions];
}

export function scoreTitle(name: ScoreName, result: Pick<Provenance, "partial" | "signature">): string {
  if (name !== "overall") return methodOf(result).dimensions[name].title;
  return result.partial ? "Partial mean" : "Overall";
}

/** By the figure as printed, so that two that look equal are marked alike. A score alone is not the best of anything. */
export function placeInColumn(
  setting: SettingResult,
  name: ScoreName,
  { settings }: AnalysisResult,
): "best" | "second" | undefined {
  const printed = ({ scores }: SettingResult): number[] =>
    scores[name].value === null ? [] : [Number(scores[name].value.toFixed(1))];
  const [own] = printed(setting);
  const column = settings.flatMap(printed);
  if (own === undefined || column.length < 2) return undefined;
  return (["best", "second"] as const)[new Set(column.filter((value) => value > own)).size];
}

export function rankText({ rank, tiedWith }: SettingResult): string {
  return rank === null ? "–" : `${rank}${tiedWith.length > 0 ? "~" : ""}`;
}

/** The interval's longer side: it is cut short at 0 and 100. */
export function marginText({ value, low, high }: Score & { value: number }): string {
  return Math.max(value - low, high - value).toFixed(1);
}

export function rangeText({ low, high }: HumanRange, between = "–"): string {
  return `${low.toFixed(0)}${between}${high.toFixed(0)}`;
}

/** What a reader must know of ranks and means, where it applies. */
export function standingNotes(result: AnalysisResult): string[] {
  const { settings, partial, options } = result;
  const matched = settings.find((setting) => setting.matched)?.matched;
  const dimensions = listed(options.dimensions.map((name) => scoreTitle(name, result)));
  return [
    settings.some(({ tiedWith }) => tiedWith.length > 0) &&
      "~ marks a rank that the data cannot tell from a neighbour's.",
    matched &&
      "The settings differ in size or length, so rank rests on the matched score: overall on " +
        `${counted(matched.conversations, "conversation")} of each, cut to ${counted(matched.turns, "turn")}.`,
    partial && `The partial mean is of ${dimensions} only, and cannot be compared with an overall score.`,
  ].filter((note) => typeof note === "string");
}
