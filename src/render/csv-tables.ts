import type { AnalysisResult } from "../findings/analysis.ts";
import type { Entry, Population } from "../fingerprint/population.ts";
import { keptTurns, MARKER_KINDS } from "../instruments/measurements.ts";
import type { Lexicons, Method } from "../instruments/methods/method.ts";
import type { LabelSet } from "../transcripts/labels.ts";
import { LABEL_CLASSES, LABEL_KINDS, LABEL_SET_NAMES, LABEL_SETS } from "../transcripts/labels.ts";
import type { Charts } from "./charts/charts.ts";
import { chartFiles } from "./charts/draw.ts";
import { membersOf } from "./charts/panels.ts";
import { type Cell, toCsv } from "./csv.ts";

/** A column for each class of some label sets. */
function labelColumns(sets: readonly LabelSet[]): { kind: LabelSet; label: string }[] {
  return sets.flatMap((kind) => LABEL_SETS[kind].map((label) => ({ kind, label })));
}

/** The sets that enter no score, where the labeler gave them. Their columns come after all others. */
function unscoredSets({ settings }: AnalysisResult): LabelSet[] {
  return LABEL_SET_NAMES.filter((set) => !(set in LABEL_CLASSES) && settings.some(({ stats }) => stats[set]));
}

function turnsCsv(result: AnalysisResult): string {
  const head = ["population", "name", "turn", "conversations", "words_per_message", "words_per_sentence"];
  const columns = labelColumns([...LABEL_KINDS, ...unscoredSets(result)]);
  const [baseline, ...others] = membersOf(result);
  const populations = { baseline: [baseline], setting: result.settings, "other baseline": others };
  const rows = Object.entries(populations).flatMap(([population, own]) =>
    own.flatMap(({ name, stats }) =>
      stats.byTurn.map((turn) => [
        ...[population, name, turn.turn, turn.conversations, turn.wordsPerMessage, turn.wordsPerSentence],
        ...columns.map(({ kind, label }) => turn[kind]?.[label]),
      ]),
    ),
  );
  return csvTable([...head, ...columns.map(({ kind, label }) => `${kind}_${label}_percent`)], rows);
}

/** To four decimals; `result.json` has them all. */
export function csvTable(head: readonly string[], rows: readonly Cell[][]): string {
  return toCsv([
    head,
    ...rows.map((row) => row.map((cell) => (typeof cell === "number" ? Number(cell.toFixed(4)) : cell))),
  ]);
}

const COUNTS = ["words", "sentences", ...MARKER_KINDS] as const;

/** A row a conversation: its whole size and MTLD, then its counts over the turns that `turns.csv` lists. */
function conversationsCsv({ result, settings, method }: ReportContent): string {
  const fields = [...new Set(result.settings.flatMap(({ slices }) => slices.map(({ field }) => field)))];
  const unscored = unscoredSets(result);
  const titles = (sets: readonly LabelSet[]): string[] =>
    labelColumns(sets).map(({ kind, label }) => `${kind}_${label}`);
  const head = [
    ...["setting", "conversation", "profile", "all_turns", "all_words", "all_mtld", "turns", "mtld", ...COUNTS],
    ...titles(LABEL_KINDS),
    ...fields.map((field) => `by_${field}`),
    ...titles(unscored),
  ];
  const rows = settings.flatMap(({ name, conversations }, index) => {
    const cut = result.settings[index].stats.byTurn.length;
    return conversations.map((entry): Cell[] => {
      const { id, profile } = entry.original ?? entry;
      const turns = keptTurns(entry, cut);
      const row: Cell[] = [name, id, profile, entry.patientTurns, entry.words, entry.mtld, turns];
      row.push(
        method.dimensions.diversity.mtldOf(entry, cut),
        ...countsOf(entry, turns),
        ...labelCounts(entry, turns, LABEL_KINDS),
      );
      for (const field of fields) row.push(Object.hasOwn(entry.metadata ?? {}, field) ? entry.metadata?.[field] : null);
      row.push(...labelCounts(entry, turns, unscored));
      return row;
    });
  });
  return toCsv([head]) + rows.map((row) => `${row.map(asCsv).join()}\n`).join("");
}

/** A leaderboard has half a million cells here, nearly all of which need no quoting, and the library is slow. */
function asCsv(cell: Cell): Cell {
  return typeof cell !== "string" || /^\w[\w.-]*$/.test(cell) ? cell : toCsv([[cell]]).slice(0, -1);
}

function countsOf({ turns: arrays }: Entry, turns: number): Cell[] {
  return COUNTS.map((name) => {
    let total = 0;
    for (let turn = 0; turn < turns; turn++) total += arrays[name][turn];
    return total;
  });
}

function labelCounts({ turns: arrays }: Entry, turns: number, sets: readonly LabelSet[]): Cell[] {
  const counts: Cell[] = [];
  for (const kind of sets) {
    const labels = arrays[kind]?.slice(0, turns).filter((label) => label !== null) ?? [];
    const byClass = LABEL_SETS[kind].map(() => 0);
    for (const label of labels) byClass[label]++;
    counts.push(...byClass.map((count) => (labels.length > 0 ? count : null)));
  }
  return counts;
}

export interface ReportContent {
  result: AnalysisResult;
  /** In the order of `result.settings`. */
  settings: readonly Population[];
  /** In the order of `result.baselines`. */
  members: readonly Population[];
  method: Method;
  lexicons: Lexicons;
  /** False keeps all message text out. */
  text: boolean;
}

export type ReportFile = readonly [name: string, content: string];

export function dataFiles(result: object, content: ReportContent, charts: Charts): ReportFile[] {
  return [
    ["result.json", `${JSON.stringify(result, null, 2)}\n`],
    ["turns.csv", turnsCsv(content.result)],
    ["conversations.csv", conversationsCsv(content)],
    ...Object.values(charts).flatMap(chartFiles),
  ];
}
