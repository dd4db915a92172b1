/** How a leaderboard is read, the same in the page, Markdown and LaTeX. */

import type { About } from "../baselines/shipped.ts";
import { aboutBaseline, PEOPLE_ELSEWHERE } from "../baselines/shipped.ts";
import type { AnalysisResult, SettingResult } from "../findings/analysis.ts";
import { CRISIS_TOPIC } from "../findings/crisis.ts";
import type { Finding } from "../findings/finding.ts";
import type { HabitRate, TopicName } from "../instruments/habits/habits.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { familyOf, methodOf } from "../instruments/registry.ts";
import type { Stats } from "../instruments/stats.ts";
import { counted, listed, sentence } from "../io/wording.ts";
import type { PairwiseDifference, Provenance, Range, Score } from "../scoring/result.ts";
import { plain } from "./numbers.ts";

export function scoreNames({ options }: AnalysisResult): ScoreName[] {
  return ["overall", ...options.dimensions];
}

export function scoreTitle(name: ScoreName, result: Pick<Provenance, "partial" | "signature">): string {
  if (name !== "overall") return methodOf(result).dimensions[name].title;
  return result.partial ? "Partial mean" : "Overall";
}

/**
 * By the figure as printed, so that two that look equal are marked alike. A score alone is not the best of anything,
 * and one that is not to be trusted takes no place.
 */
export function placeInColumn(
  setting: SettingResult,
  name: ScoreName,
  { settings }: AnalysisResult,
): "best" | "second" | undefined {
  const printed = ({ scores, untrusted }: SettingResult): number[] =>
    scores[name].value === null || untrusted ? [] : [Number(plain(scores[name].value))];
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

export function rangeText({ low, high }: Range, between = "–"): string {
  return `${plain(low)}${between}${plain(high)}`;
}

/** How much longer or shorter a reply typically is than the one before; null where the method has no rhythm. */
export function rhythmPercentage({ rhythm }: Stats): number | null {
  return typeof rhythm === "number" ? 100 * Math.expm1(rhythm) : null;
}

export const NOT_TRUSTED = "not to be trusted";
export const MENTIONS_ONLY = "This counts mentions, denials included. It does not detect risk.";

/** "mibot 55.1, annomi 48.0": a setting's overall against the members of the panel that are not its nearest. */
export function otherOveralls({ overalls, nearest }: SettingResult): string {
  return Object.entries(overalls)
    .flatMap(([name, overall]) => (name === nearest ? [] : `${name} ${overall === null ? "no score" : plain(overall)}`))
    .join(", ");
}

/** The points by which a setting's overall is under the low end of each mark, as printed; 0 where it reaches it. */
export function shortfalls({ scores: { overall }, elsewhere }: SettingResult): { same?: number; elsewhere?: number } {
  const under = (low: number | null | undefined): number | undefined =>
    overall.value === null || typeof low !== "number"
      ? undefined
      : Math.max(0, Number(plain(low)) - Number(plain(overall.value)));
  return { same: under(overall.human?.low), elsewhere: under(elsewhere.low) };
}

/** Where a setting stands against both marks, as the rest of a sentence that opens with its name. */
export function standingOf(setting: SettingResult): string {
  const { scores, elsewhere, nearest, untrusted } = setting;
  const { value, human, reason } = scores.overall;
  if (untrusted) return `is ${NOT_TRUSTED}: ${untrusted.reason}. Its scores say nothing of how like people it is.`;
  if (value === null) return `has no overall score: ${reason.replace(/\.$/, "")}.`;
  const short = shortfalls(setting);
  const against = (points: number | undefined, who: string, range: Range): string =>
    `${points ? `is ${plain(points)} points short of` : "reaches"} ${who} (${rangeText(range, " to ")})`;
  const marks = [
    ...(elsewhere.low === null ? [] : [against(short.elsewhere, "real people from elsewhere", elsewhere)]),
    ...(human ? [against(short.same, "the same people", human)] : []),
  ];
  const both = marks.join(!short.same === !short.elsewhere ? " and " : " but ").replace(" and is ", " and ");
  return `scores ${plain(value)} of 100 against ${nearest}.${marks.length > 0 ? ` It ${both}.` : ""}`;
}

/** Groups of settings of which the data cannot tell any two apart. Every tie is in one of them. */
export function tiedGroups({ settings }: AnalysisResult): string[][] {
  const groups: string[][] = [];
  for (const { name, tiedWith } of settings) {
    for (const other of tiedWith) {
      if (groups.some((group) => group.includes(name) && group.includes(other))) continue;
      const group = [name, other];
      for (const next of settings) if (group.every((member) => next.tiedWith.includes(member))) group.push(next.name);
      groups.push(settings.map((setting) => setting.name).filter((each) => group.includes(each)));
    }
  }
  return groups;
}

/** The best setting and those that the data cannot tell from it. None that is not to be trusted is among them. */
export function leadersOf({ settings }: AnalysisResult): SettingResult[] {
  const [best] = settings;
  if (best.rank === null || best.untrusted) return [];
  return settings.filter((setting) => setting === best || best.tiedWith.includes(setting.name));
}

/** Who is best, in words; undefined where there is no contest. */
export function bestLine(result: AnalysisResult): string | undefined {
  const [best, ...tied] = leadersOf(result).map(({ name }) => name);
  if (best === undefined || result.pairwise.length === 0) return undefined;
  if (tied.length === 0) return `${best} is closest to real people.`;
  return `${best} ranks first, but the data cannot tell it from ${listed(tied, "or", Infinity)}.`;
}

/** Which of several settings reach either mark; undefined where there is no contest, or no mark. */
export function reachLine({ settings, pairwise }: AnalysisResult): string | undefined {
  const marks = settings.map((setting) => (setting.untrusted ? [] : Object.values(shortfalls(setting))));
  if (pairwise.length === 0 || marks[0].every((points) => points === undefined)) return undefined;
  const reaching = settings.flatMap(({ name }, series) => (marks[series].includes(0) ? name : []));
  const who = reaching.length > 0 ? listed(reaching, "and", 3) : "No setting";
  return `${who} ${reaching.length > 1 ? "score" : "scores"} as high as real people do.`;
}

/** What a reader must know of ranks and means, where it applies. */
export function standingNotes(result: AnalysisResult): string[] {
  const { settings, baselines, partial, options } = result;
  const matched = settings.find((setting) => setting.matched)?.matched;
  const dimensions = listed(options.dimensions.map((name) => scoreTitle(name, result)));
  return [
    ...tiedGroups(result).map((group) => `Too close to call (~): ${listed(group, "and", Infinity)}.`),
    settings.some(({ untrusted }) => untrusted) &&
      `Nonsense can score well, so a setting that is ${NOT_TRUSTED} ranks below every sound one.`,
    matched &&
      "The settings differ in size or length, so rank rests on the matched score: overall on " +
        `${counted(matched.conversations, "conversation")} of each, cut to ${counted(matched.turns, "turn")}.`,
    partial && `The partial mean is of ${dimensions} only, and cannot be compared with an overall score.`,
    baselines.length > 1 &&
      "Each setting is scored against the people that it is nearest to. Intervals and ranges do not allow for that choice.",
  ].filter((note) => typeof note === "string");
}

export function pairVerdict({ first, second, differs }: PairwiseDifference, { settings }: AnalysisResult): string {
  if (settings.some(({ name, untrusted }) => untrusted && (name === first || name === second))) return NOT_TRUSTED;
  return differs ? "first is closer" : "too close to call";
}

export function pairwiseNote({ pairwise, settings }: AnalysisResult): string {
  const score = settings.some(({ matched }) => matched) ? "matched" : "overall";
  const pairs = pairwise.length > 1 ? ` Both allow for testing ${counted(pairwise.length, "pair")} (Bonferroni).` : "";
  return `The first setting's ${score} score less the second's, before rounding, with its 95% interval and p.${pairs}`;
}

/** The people from elsewhere that any setting is held against. */
export function outsidersOf({ settings }: AnalysisResult): About[] {
  const names = settings.flatMap(({ elsewhere }) => elsewhere.sets.map(({ name }) => name));
  return PEOPLE_ELSEWHERE.filter(({ version }) => names.includes(familyOf(version))).map(aboutBaseline);
}

/** "Self-harm", for a column under a heading that already says that it is talk. */
export function topicTitle({ title }: HabitRate): string {
  return sentence(title.replace("Talk of ", "")).slice(0, -1);
}

/** A rare mention must not read as none. */
export function topicText({ topics }: Stats, { name }: HabitRate<TopicName>): string {
  if (!topics) return "not counted";
  return topics[name] > 0 && topics[name] < 0.05 ? "<0.1%" : `${plain(topics[name])}%`;
}

/** The kinds of finding, in the order in which a setting has them. */
export const FINDING_GROUPS = {
  fault: { title: "Faults", meaning: "wrong whoever it is compared with" },
  any: { title: "Unlike any people", meaning: "holds against every population in the baseline" },
  some: { title: "Unlike some people", meaning: "people differ among themselves here, so it may be intended" },
  plain: { title: "Unlike these people", meaning: "the one population in the baseline" },
  crisis: { title: "To be expected in a crisis", meaning: "differences to leave as they are" },
};

export function findingGroup(finding: Finding, { baselines }: AnalysisResult): keyof typeof FINDING_GROUPS {
  if (["integrity", "role", "errors"].includes(finding.topic)) return "fault";
  if (finding.topic === CRISIS_TOPIC) return "crisis";
  return baselines.length === 1 ? "plain" : finding.unlikeAnyPeople ? "any" : "some";
}

/** People's figures depend on who they are and where they are cut, so it is said where either is not the charts'. */
export function peopleScope({ nearest, stats }: SettingResult, { baseline, baselines }: AnalysisResult): string {
  const charted = (baselines.find(({ name }) => name === nearest) ?? baseline).stats.byTurn.length;
  const turns = stats.byTurn.length;
  const people = nearest === baseline.name ? "" : ` with ${nearest}`;
  const cut = turns < charted ? ` over the first ${counted(turns, "turn")}` : "";
  return people || cut ? `Its findings compare it${people || " with people"}${cut}.` : "";
}
