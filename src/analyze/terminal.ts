import type { AnalysisResult, SettingResult } from "../findings/analysis.ts";
import type { Overlap } from "../findings/overlap.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { counted } from "../io/wording.ts";
import { oneLine } from "../render/printable.ts";
import { marginText, rangeText, rankText, scoreNames, scoreTitle, standingNotes } from "../render/standings.ts";
import { terminalTable, wrap } from "../render/terminal.ts";
import type { Score } from "../scoring/result.ts";

const FINDINGS_SHOWN = 3;
const SCALE =
  "Scores run from 0 to 100, with a 95% interval for sampling noise. people: where real people land, 9 times in 10, at that size and length.";

export function renderAnalysis(result: AnalysisResult, columns?: number): string {
  const { baseline, settings, overlap } = result;
  const names = scoreNames(result);
  const people = `Against ${baseline.name}, ${counted(baseline.conversations, "conversation")}.`;
  return [
    wrap(`${people} ${baseline.about?.people ?? ""}`, "", columns),
    leaderboardTable(result, names),
    [SCALE, ...standingNotes(result)].map((note) => wrap(note, "", columns)).join("\n"),
    settings.some((setting) => setting.slices.length > 0) && sliceTable(result, names),
    overlap && overlapTable(overlap),
    ...settings.map((setting) => findingList(setting, columns)),
    result.signature,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function leaderboardTable(result: AnalysisResult, names: readonly ScoreName[]): string {
  const { settings } = result;
  const isMatched = settings.some((setting) => setting.matched);
  const titles = names.map((name) => scoreTitle(name, result));
  const rows = settings.flatMap((setting) => {
    const { name, conversations, scores, matched } = setting;
    const ranked = isMatched ? [matched?.overall.toFixed(1) ?? "-"] : [];
    const own = [
      rankText(setting),
      name,
      String(conversations),
      ...ranked,
      ...names.map((score) => withMargin(scores[score])),
    ];
    const human = [
      "",
      "  people",
      "",
      ...ranked.map(() => ""),
      ...names.map((score) => (scores[score].human ? rangeText(scores[score].human, "-") : "")),
    ];
    return names.some((score) => scores[score].human) ? [own, human] : [own];
  });
  return terminalTable(["#", "Setting", "n", ...(isMatched ? ["Matched"] : []), ...titles], rows, [0, 1]);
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
