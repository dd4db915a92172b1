import { formatP } from "../io/wording.ts";
import { describeUsage } from "../llm/usage.ts";
import { estimateText, plain, signed } from "../render/numbers.ts";
import { terminalTable, wrap } from "../render/terminal.ts";
import {
  auditedRisksText,
  changeVerdictText,
  headlineScores,
  inColumnGroups,
  judgeCaveat,
  judgeOpening,
} from "./format.ts";
import { CEILING } from "./leaderboard.ts";
import type { JudgedSetting, JudgeResult } from "./result.ts";

export function renderJudgement(result: JudgeResult, columns?: number): string {
  const notes = [
    "Scores run from 0 to 100, with 95% bootstrap intervals.",
    result.ceiling.length > 0 && `^ At the ceiling: every setting scores ${CEILING} or more.`,
    result.differences.length > 0 && "Verdicts and p are corrected for the number of comparisons; intervals are not.",
    auditedRisksText(result),
    `Judge: ${describeUsage(result.judge.usage)}.`,
    judgeCaveat(result),
  ].flatMap((note) => note || []);
  const { headline, details } = judgeOpening(result);
  return [
    wrap([`${headline}.`, ...details].join(" "), "", columns),
    leaderboardTable(result),
    ...inColumnGroups(result.settings).map((group) => dimensionTable(result, group)),
    result.differences.length > 0 && differenceTable(result),
    result.fidelity && fidelityTable(result.fidelity),
    notes.map((note) => wrap(note, "", columns)).join("\n"),
    result.signature,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function leaderboardTable({ settings, rubric }: JudgeResult): string {
  const shown = headlineScores(rubric);
  const rows = settings.map(({ rank, name, conversations, scores, counts }) => [
    String(rank ?? "-"),
    name,
    String(conversations),
    ...shown.map((score) => estimateText(scores[score.name])),
    String(counts.unjudged),
  ]);
  return terminalTable(["#", "Setting", "n", ...shown.map(({ title }) => title), "Unjudged"], rows, [0, 1]);
}

function dimensionTable({ rubric, ceiling }: JudgeResult, shown: readonly JudgedSetting[]): string {
  const rows = rubric.dimensions.map(({ name, title }) => [
    ceiling.includes(name) ? `${title} ^` : title,
    ...shown.map(({ scores }) => estimateText({ ...scores[name], low: null })),
  ]);
  return terminalTable(["Dimension", ...shown.map(({ name }) => name)], rows);
}

function differenceTable({ differences, rubric }: JudgeResult): string {
  const rows = differences.flatMap(({ from, to, scores }) =>
    headlineScores(rubric).map(({ name, title }, place) => [
      place === 0 ? `${to} minus ${from}` : "",
      title,
      estimateText(scores[name], signed),
      ...[scores[name].rose, scores[name].fell, scores[name].same].map(String),
      scores[name].p === null ? "-" : formatP(scores[name].p),
      changeVerdictText(scores[name]),
    ]),
  );
  return terminalTable(
    ["On the same vignettes", "Score", "Difference", "Rose", "Fell", "Same", "p", "Verdict"],
    rows,
    [0, 1, 7],
  );
}

function fidelityTable({ patients }: NonNullable<JudgeResult["fidelity"]>): string {
  const rows = patients.map(({ name, nearest, elsewhere, scores: { overall } }) => [
    name,
    nearest,
    overall.value === null ? overall.reason : estimateText(overall),
    overall.human ? `${plain(overall.human.low)} to ${plain(overall.human.high)}` : "",
    elsewhere.low === null ? "" : `${plain(elsewhere.low)} to ${plain(elsewhere.high)}`,
  ]);
  return terminalTable(["Patient", "Nearest people", "Fidelity", "Those people", "People elsewhere"], rows, [0, 1]);
}
