import type { AnalysisResult } from "../findings/analysis.ts";
import type { Entry, Population } from "../fingerprint/population.ts";
import { keptTurns, MARKER_KINDS } from "../instruments/measurements.ts";
import type { Lexicons, Method } from "../instruments/methods/method.ts";
import { LABEL_CLASSES, LABEL_KINDS } from "../transcripts/labels.ts";
import type { Charts } from "./charts/charts.ts";
import { chartFiles } from "./charts/draw.ts";
import { type Cell, toCsv } from "./csv.ts";

const LABEL_COLUMNS = LABEL_KINDS.flatMap((kind) => LABEL_CLASSES[kind].map((label) => ({ kind, label })));

function turnsCsv({ baseline, settings }: AnalysisResult): string {
  const head = ["population", "name", "turn", "conversations", "words_per_message", "words_per_sentence"];
  const rows = [baseline, ...settings].flatMap((population) =>
    population.stats.byTurn.map((turn) => [
      ...[population === baseline ? "baseline" : "setting", population.name, turn.turn, turn.conversations],
      ...[turn.wordsPerMessage, turn.wordsPerSentence, ...LABEL_COLUMNS.map(({ kind, label }) => turn[kind]?.[label])],
    ]),
  );
  return csvTable([...head, ...LABEL_COLUMNS.map(({ kind, label }) => `${kind}_${label}_percent`)], rows);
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
  const head = [
    ...["setting", "conversation", "profile", "all_turns", "all_words", "all_mtld", "turns", "mtld", ...COUNTS],
    ...LABEL_COLUMNS.map(({ kind, label }) => `${kind}_${label}`),
    ...fields.map((field) => `by_${field}`),
  ];
  const rows = settings.flatMap(({ name, conversations }, index) => {
    const cut = result.settings[index].stats.byTurn.length;
    return conversations.map((entry): Cell[] => {
      const { id, profile } = entry.original ?? entry;
      const turns = keptTurns(entry, cut);
      const row: Cell[] = [name, id, profile, entry.patientTurns, entry.words, entry.mtld, turns];
      row.push(method.dimensions.diversity.mtldOf(entry, cut), ...countsOf(entry, turns));
      for (const field of fields) row.push(Object.hasOwn(entry.metadata ?? {}, field) ? entry.metadata?.[field] : null);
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
  const counts: Cell[] = COUNTS.map((name) => {
    let total = 0;
    for (let turn = 0; turn < turns; turn++) total += arrays[name][turn];
    return total;
  });
  for (const [kind, classes] of Object.entries(LABEL_CLASSES)) {
    const labels = arrays[kind]?.slice(0, turns).filter((label) => label !== null) ?? [];
    const byClass = classes.map(() => 0);
    for (const label of labels) byClass[label]++;
    counts.push(...byClass.map((count) => (labels.length > 0 ? count : null)));
  }
  return counts;
}

export interface ReportContent {
  result: AnalysisResult;
  /** In the order of `result.settings`. */
  settings: readonly Population[];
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
