import type { AnalysisResult } from "../findings/analysis.ts";
import { TOPIC_RATES } from "../instruments/habits/topics.ts";
import { MARKER_KINDS } from "../instruments/measurements.ts";
import type { Charts } from "../render/charts/charts.ts";
import type { Cell } from "../render/csv.ts";
import type { ReportContent, ReportFile } from "../render/csv-tables.ts";
import { csvTable, dataFiles } from "../render/csv-tables.ts";
import { withPeopleCut } from "../render/people-cut.ts";
import { pairVerdict } from "../render/standings.ts";
import type { Scores } from "../scoring/result.ts";
import { methodsMarkdown } from "./methods-paragraph.ts";
import { analysisPage } from "./page.tsx";
import { leaderboardLatex, leaderboardMarkdown, pairwiseLatex } from "./paper-tables.ts";

export async function analysisFiles(content: ReportContent, drawing: Promise<Charts>): Promise<ReportFile[]> {
  const { result } = content;
  const page = await analysisPage({ ...content, result: withPeopleCut(content) }, drawing);
  const hasSlices = result.settings.some(({ slices }) => slices.length > 0);
  return [
    ["report.html", page],
    ["leaderboard.csv", leaderboardCsv(result)],
    ["leaderboard.md", leaderboardMarkdown(result)],
    ["leaderboard.tex", leaderboardLatex(result)],
    ...(result.pairwise.length > 0
      ? ([
          ["pairwise.csv", pairwiseCsv(result)],
          ["pairwise.tex", pairwiseLatex(result)],
        ] as const)
      : []),
    ["methods.md", methodsMarkdown(result)],
    ...(hasSlices ? [["slices.csv", slicesCsv(result)] as const] : []),
    ...dataFiles(result, content, await drawing),
  ];
}

const MARKER_COLUMNS = [...MARKER_KINDS, "combined" as const].flatMap((group) =>
  (["rate", "prevalence"] as const).map((measure) => ({ group, measure })),
);

/** New columns go last, so that a program which counts columns keeps working. */
function leaderboardCsv({ settings, baselines, signature }: AnalysisResult): string {
  const head = [
    ...["rank", "setting", "conversations", "patient_turns", ...scoreColumns(settings[0].scores), "matched_overall"],
    ...["words_per_message", "words_per_sentence", "mtld_median"],
    ...MARKER_COLUMNS.map(({ group, measure }) => `${group}_${measure}`),
    ...["tied_with", "missing", "signature", "untrusted", "nearest", "elsewhere_low", "elsewhere_high", "rhythm"],
    ...TOPIC_RATES.map(({ name }) => `${name.replaceAll("-", "_")}_mention_percent`),
    ...baselines.map(({ name }) => `overall_against_${name}`),
  ];
  const rows = settings.map((setting) => {
    const { rank, name, conversations, patientTurns, scores, matched, stats, tiedWith, elsewhere } = setting;
    return [
      ...[rank, name, conversations, patientTurns, ...scoreCells(scores), matched?.overall],
      ...[stats.wordsPerMessage, stats.wordsPerSentence, stats.mtldMedian],
      ...MARKER_COLUMNS.map(({ group, measure }) => stats.markers[group][measure]),
      ...[tiedWith.join("; "), reasons(scores), signature, setting.untrusted?.reason, setting.nearest],
      ...[elsewhere.low, elsewhere.high, stats.rhythm, ...TOPIC_RATES.map((rate) => stats.topics?.[rate.name])],
      ...baselines.map((member) => setting.overalls[member.name]),
    ];
  });
  return csvTable(head, rows);
}

function pairwiseCsv(result: AnalysisResult): string {
  const rows = result.pairwise.map((pair) => [
    ...[pair.first, pair.second, pair.difference, pair.low, pair.high, pair.p],
    ...[String(pair.differs), pairVerdict(pair, result)],
  ]);
  return csvTable(["first", "second", "difference", "low", "high", "p", "differs", "verdict"], rows);
}

function slicesCsv({ settings }: AnalysisResult): string {
  const rows = settings.flatMap(({ name, slices }) =>
    slices.map(({ field, value, conversations, scores }) => [
      name,
      field,
      value,
      conversations,
      ...scoreCells(scores),
      reasons(scores),
    ]),
  );
  return csvTable(["setting", "field", "value", "conversations", ...scoreColumns(settings[0].scores), "missing"], rows);
}

function scoreCells(scores: Scores): Cell[] {
  return Object.values(scores).flatMap(({ value, low, high, human }) => [
    value,
    low,
    high,
    human?.low,
    human?.median,
    human?.high,
  ]);
}

function reasons(scores: Scores): string {
  return Object.entries(scores)
    .flatMap(([name, { reason }]) => (reason ? `${name}: ${reason}` : []))
    .join("; ");
}

function scoreColumns(scores: Scores): string[] {
  const parts = ["", "_low", "_high", "_human_low", "_human_median", "_human_high"];
  return Object.keys(scores).flatMap((name) => parts.map((part) => name + part));
}
