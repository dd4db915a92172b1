import type { RegressionTest } from "../../compare/check-result.ts";
import type { AnalysisResult, Scores } from "../../compare/result.ts";
import { SCORE_NAMES } from "../../dimensions/dimension.ts";
import { MARKER_KINDS } from "../../dimensions/measurements.ts";
import { LABEL_CLASSES, LABEL_KINDS } from "../../transcripts/labels.ts";
import { type Cell, toCsv } from "../csv.ts";

export const LABEL_COLUMNS = LABEL_KINDS.flatMap((kind) => LABEL_CLASSES[kind].map((label) => ({ kind, label })));
const MARKER_COLUMNS = [...MARKER_KINDS, "combined" as const].flatMap((group) =>
  (["rate", "prevalence"] as const).map((measure) => ({ group, measure })),
);
const SCORE_COLUMNS = SCORE_NAMES.flatMap((name) =>
  ["", "_low", "_high", "_human_low", "_human_median", "_human_high"].map((part) => name + part),
);

export function leaderboardCsv({ settings, signature }: AnalysisResult): string {
  const head = [
    ...["rank", "setting", "conversations", "patient_turns", ...SCORE_COLUMNS, "matched_overall"],
    ...["words_per_message", "words_per_sentence", "mtld_median"],
    ...MARKER_COLUMNS.map(({ group, measure }) => `${group}_${measure}`),
    ...["tied_with", "missing", "signature"],
  ];
  const rows = settings.map(({ rank, name, conversations, patientTurns, scores, matched, stats, tiedWith }) => [
    ...[rank, name, conversations, patientTurns, ...scoreCells(scores), matched?.overall],
    ...[stats.wordsPerMessage, stats.wordsPerSentence, stats.mtldMedian],
    ...MARKER_COLUMNS.map(({ group, measure }) => stats.markers[group][measure]),
    ...[tiedWith.join("; "), reasons(scores), signature],
  ]);
  return table(head, rows);
}

export function slicesCsv({ settings }: AnalysisResult): string {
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
  return table(["setting", "field", "value", "conversations", ...SCORE_COLUMNS, "missing"], rows);
}

export function turnsCsv({ baseline, settings }: AnalysisResult): string {
  const head = ["population", "name", "turn", "conversations", "words_per_message", "words_per_sentence"];
  const rows = [baseline, ...settings].flatMap((population) =>
    population.stats.byTurn.map((turn) => [
      ...[population === baseline ? "baseline" : "setting", population.name, turn.turn, turn.conversations],
      ...[turn.wordsPerMessage, turn.wordsPerSentence, ...LABEL_COLUMNS.map(({ kind, label }) => turn[kind]?.[label])],
    ]),
  );
  return table([...head, ...LABEL_COLUMNS.map(({ kind, label }) => `${kind}_${label}_percent`)], rows);
}

export function changesCsv({ changes }: RegressionTest): string {
  const rows = Object.entries(changes).map(([name, { old, new: next, change, p, verdict, detectable, moved }]) => [
    name,
    old,
    next,
    change.value,
    change.low,
    change.high,
    p,
    verdict,
    detectable,
    moved,
  ]);
  return table(
    ["figure", "old", "new", "change", "change_low", "change_high", "p", "verdict", "detectable", "moved"],
    rows,
  );
}

function scoreCells(scores: Scores): Cell[] {
  return SCORE_NAMES.map((name) => scores[name]).flatMap(({ value, low, high, human }) => [
    value,
    low,
    high,
    human?.low,
    human?.median,
    human?.high,
  ]);
}

function reasons(scores: Scores): string {
  return SCORE_NAMES.flatMap((name) => (scores[name].reason ? `${name}: ${scores[name].reason}` : [])).join("; ");
}

/** To four decimals; `result.json` has them all. */
function table(head: readonly string[], rows: readonly Cell[][]): string {
  return toCsv([
    head,
    ...rows.map((row) => row.map((cell) => (typeof cell === "number" ? Number(cell.toFixed(4)) : cell))),
  ]);
}
