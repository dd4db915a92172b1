import type { AnalysisResult, Score, SettingResult } from "../../compare/result.ts";
import { SCORE_TITLES, type ScoreName } from "../../dimensions/dimension.ts";
import type { Overlap } from "../../findings/overlap/result.ts";
import { counted, listed } from "../../io/wording.ts";
import { oneLine } from "./printable.ts";
import { terminalTable } from "./table.ts";
import { wrap } from "./wrap.ts";

const FINDINGS_SHOWN = 3;

export function renderAnalysis(result: AnalysisResult, columns?: number): string {
  const { baseline, settings, overlap } = result;
  const names: ScoreName[] = ["overall", ...result.options.dimensions];
  const people = `Against ${baseline.name}, ${counted(baseline.conversations, "conversation")}.`;
  return [
    wrap(`${people} ${baseline.about?.people ?? ""}`, "", columns),
    leaderboardTable(result, names),
    notes(result)
      .map((note) => wrap(note, "", columns))
      .join("\n"),
    settings.some((setting) => setting.slices.length > 0) && sliceTable(settings, names),
    overlap && overlapTable(overlap),
    ...settings.map((setting) => findingList(setting, columns)),
    result.signature,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function leaderboardTable({ settings, partial }: AnalysisResult, names: readonly ScoreName[]): string {
  const isMatched = settings.some((setting) => setting.matched);
  const titles = names.map((name) => (name === "overall" && partial ? "Partial mean" : SCORE_TITLES[name]));
  const rows = settings.flatMap(({ rank, tiedWith, name, conversations, scores, matched }) => {
    const place = rank === null ? "-" : `${rank}${tiedWith.length > 0 ? "~" : ""}`;
    const ranked = isMatched ? [matched?.overall.toFixed(1) ?? "-"] : [];
    const own = [place, name, String(conversations), ...ranked, ...names.map((score) => withMargin(scores[score]))];
    const human = ["", "  people", "", ...ranked.map(() => ""), ...names.map((score) => humanRange(scores[score]))];
    return names.some((score) => scores[score].human) ? [own, human] : [own];
  });
  return terminalTable(["#", "Setting", "n", ...(isMatched ? ["Matched"] : []), ...titles], rows, [0, 1]);
}

function notes({ settings, partial, options }: AnalysisResult): string[] {
  const matched = settings.find((setting) => setting.matched)?.matched;
  return [
    "Scores run from 0 to 100, with a 95% interval for sampling noise. people: where real people land, 9 times in 10, at that size and length.",
    partial && `Partial mean: of ${listed(options.dimensions)} only, so it cannot be compared with an overall.`,
    matched &&
      `Matched: overall on the first ${counted(matched.turns, "turn")} of ${matched.conversations} conversations each, which the rank rests on.`,
    settings.some((setting) => setting.tiedWith.length > 0) && "~ The data cannot tell this rank from a neighbour's.",
  ].filter((note) => typeof note === "string");
}

function withMargin(score: Score): string {
  if (score.value === null) return "-";
  return `${score.value.toFixed(1)} ±${Math.max(score.value - score.low, score.high - score.value).toFixed(1)}`;
}

function humanRange({ human }: Score): string {
  return human ? `${human.low.toFixed(0)}-${human.high.toFixed(0)}` : "";
}

function sliceTable(settings: readonly SettingResult[], names: readonly ScoreName[]): string {
  const rows = settings.flatMap((setting) =>
    setting.slices.map(({ field, value, conversations, scores }) => [
      setting.name,
      value === null ? `no ${field}` : `${field}=${value}`,
      String(conversations),
      ...(conversations < 5
        ? ["too few", ...names.slice(1).map(() => "")]
        : names.map((name) => withMargin(scores[name]))),
    ]),
  );
  return terminalTable(["Setting", "By", "n", ...names.map((name) => SCORE_TITLES[name])], rows, [0, 1]);
}

function overlapTable({ model, settings }: Overlap): string {
  const measured = settings.filter((setting) => "mmd" in setting);
  const rows = measured.map(({ name, toHuman, fromHuman, mmd, frechet }) => [
    name,
    ...[toHuman, fromHuman, mmd, frechet].map(({ value, human }) => `${value.toFixed(3)} (${human.toFixed(3)})`),
  ]);
  return [
    oneLine(`Semantic distance by ${model}; lower is closer, and people's own is in brackets.`),
    ...(rows.length > 0 ? [terminalTable(["Setting", "To people", "From people", "MMD", "Fréchet"], rows)] : []),
    ...settings.flatMap((setting) => ("reason" in setting ? oneLine(`${setting.name}: ${setting.reason}`) : [])),
  ].join("\n");
}

function findingList({ name, findings }: SettingResult, columns?: number): string {
  if (findings.length === 0) return "";
  const more = findings.length > FINDINGS_SHOWN ? ` (${findings.length - FINDINGS_SHOWN} more in the report)` : "";
  const top = findings.slice(0, FINDINGS_SHOWN).map(({ message }, index) => wrap(message, `  ${index + 1}. `, columns));
  return [`What gives ${oneLine(name)} away${more}:`, ...top].join("\n");
}
