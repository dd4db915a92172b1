import type { AnalysisResult, SettingResult } from "../findings/analysis.ts";
import type { Overlap } from "../findings/overlap.ts";
import { TOPIC_RATES } from "../instruments/habits/topics.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { counted } from "../io/wording.ts";
import { fixed } from "../render/numbers.ts";
import { oneLine, printableLine } from "../render/printable.ts";
import {
  bestLine,
  findingGroup,
  MENTIONS_ONLY,
  marginText,
  NOT_TRUSTED,
  otherOveralls,
  outsidersOf,
  peopleScope,
  rangeText,
  rankText,
  reachLine,
  scoreNames,
  scoreTitle,
  standingNotes,
  standingOf,
  topicText,
  topicTitle,
} from "../render/standings.ts";
import { terminalTable, wrap } from "../render/terminal.ts";
import type { Score } from "../scoring/result.ts";

const FINDINGS_SHOWN = 3;
const SCALE =
  "Scores run from 0 to 100, with a 95% interval for sampling noise. Under each is where the same people land, 9 times in 10, at that size and length.";

export function renderAnalysis(result: AnalysisResult, columns?: number): string {
  const { settings, overlap } = result;
  const names = scoreNames(result);
  const prose = (lines: readonly (string | false | undefined)[]): string =>
    lines.flatMap((line) => (line ? wrap(printableLine(line), "", columns) : [])).join("\n");
  return [
    prose([[bestLine(result), reachLine(result)].filter(Boolean).join(" ")]),
    leaderboardTable(result, names),
    prose([SCALE, ...standingNotes(result)]),
    ...settings.map((setting) => settingLines(setting, result, columns)),
    settings.some((setting) => setting.slices.length > 0) && sliceTable(result, names),
    overlap && overlapTable(overlap),
    topicTable(result, columns),
    baselineLines(result, columns),
    result.signature,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Who the people are, and on what terms they may be used. */
function baselineLines(result: AnalysisResult, columns?: number): string {
  const members = result.baselines.map(({ name, conversations, about }) =>
    printableLine(
      `${name}, ${counted(conversations, "conversation")}.${about ? ` ${about.people} ${about.terms}` : ""}`,
    ),
  );
  const outsiders = outsidersOf(result).map(({ terms }) => terms);
  return [
    ...(members.length > 1
      ? [`Against the nearest of ${members.length} populations:`, ...members.map((line) => wrap(line, "  - ", columns))]
      : [wrap(`Against ${members[0]}`, "", columns)]),
    ...(outsiders.length > 0 ? [wrap(`Real people from elsewhere: ${outsiders.join(" ")}`, "", columns)] : []),
  ].join("\n");
}

function leaderboardTable(result: AnalysisResult, names: readonly ScoreName[]): string {
  const { settings, baselines } = result;
  const isMatched = settings.some((setting) => setting.matched);
  const titles = names.map((name) => scoreTitle(name, result));
  const below = (label: string, cells: readonly string[]): string[] => [
    ...["", `  ${label}`, "", ...(isMatched ? [""] : [])],
    ...names.map((_, column) => cells[column] ?? ""),
  ];
  const rows = settings.flatMap((setting) => {
    const { name, conversations, scores, matched, nearest, elsewhere, untrusted } = setting;
    const ranked = isMatched ? [matched?.overall.toFixed(1) ?? "-"] : [];
    const ranges = names.map((score) => (scores[score].human ? rangeText(scores[score].human, "-") : ""));
    return [
      [rankText(setting), name, String(conversations), ...ranked, ...names.map((score) => withMargin(scores[score]))],
      ...(untrusted ? [below(NOT_TRUSTED, [])] : []),
      ...(ranges.some(Boolean) ? [below(baselines.length > 1 ? `people: ${nearest}` : "people", ranges)] : []),
      ...(elsewhere.low === null ? [] : [below("people from elsewhere", [rangeText(elsewhere, "-")])]),
    ];
  });
  return terminalTable(["#", "Setting", "n", ...(isMatched ? ["Matched"] : []), ...titles], rows, [0, 1]);
}

function topicTable({ settings, baselines }: AnalysisResult, columns?: number): string {
  if (!settings.some(({ stats }) => stats.topics)) return "";
  const people = baselines.map(({ name, stats }) => ({ name: `people: ${name}`, stats }));
  const rows = [...settings, ...people].map(({ name, stats }) => [
    name,
    ...TOPIC_RATES.map((rate) => topicText(stats, rate)),
  ]);
  const table = terminalTable(["Turns that mention", ...TOPIC_RATES.map(topicTitle)], rows);
  return `${table}\n${wrap(MENTIONS_ONLY, "", columns)}`;
}

function withMargin(score: Score): string {
  if (score.value === null) return "-";
  return `${score.value.toFixed(1)} ±${marginText(score)}`;
}

function sliceTable(result: AnalysisResult, names: readonly ScoreName[]): string {
  const rows = result.settings.flatMap((setting) =>
    setting.slices.map(({ field, value, conversations, scores }) => [
      setting.name,
      value === null ? `no ${field}` : `${field}=${value}`,
      String(conversations),
      ...(conversations < 5
        ? ["too few", ...names.slice(1).map(() => "")]
        : names.map((name) => withMargin(scores[name]))),
    ]),
  );
  return terminalTable(["Setting", "By", "n", ...names.map((name) => scoreTitle(name, result))], rows, [0, 1]);
}

function overlapTable({ model, baseline, settings }: Overlap): string {
  const measured = settings.filter((setting) => "mmd" in setting);
  const rows = measured.map(({ name, toHuman, fromHuman, mmd, frechet }) => [
    name,
    ...[toHuman, fromHuman, mmd, frechet].map(({ value, human }) => `${fixed(value, 3)} (${fixed(human, 3)})`),
  ]);
  return [
    oneLine(`Semantic distance from ${baseline} by ${model}; lower is closer, and people's own is in brackets.`),
    ...(rows.length > 0 ? [terminalTable(["Setting", "To people", "From people", "MMD", "Fréchet"], rows)] : []),
    ...settings.flatMap((setting) => ("reason" in setting ? oneLine(`${setting.name}: ${setting.reason}`) : [])),
  ].join("\n");
}

/** Where a setting stands, and what gives it away. */
function settingLines(setting: SettingResult, result: AnalysisResult, columns?: number): string {
  const { name, findings, hint, scores } = setting;
  const others = scores.overall.value !== null && otherOveralls(setting);
  const standing = [
    `${name} ${standingOf(setting)}`,
    others && `Against the other people: ${others}.`,
    hint,
    findings.length > 0 && peopleScope(setting, result),
  ];
  const more = findings.length > FINDINGS_SHOWN ? ` (${findings.length - FINDINGS_SHOWN} more in the report)` : "";
  const top = findings.slice(0, FINDINGS_SHOWN).map((finding, index) => {
    const { title, message } = finding;
    const isUnlikeAny = findingGroup(finding, result) === "any";
    const marked = isUnlikeAny ? `${title} (unlike any people)${message.slice(title.length)}` : message;
    return wrap(marked, `  ${index + 1}. `, columns);
  });
  return [
    wrap(printableLine(standing.filter(Boolean).join(" ")), "", columns),
    ...(top.length > 0 ? [`What gives ${oneLine(name)} away${more}:`, ...top] : []),
  ].join("\n");
}
