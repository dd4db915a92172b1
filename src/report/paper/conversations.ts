import { keptTurns, MARKER_KINDS } from "../../dimensions/measurements.ts";
import type { Entry } from "../../fingerprint/population.ts";
import { LABEL_CLASSES } from "../../transcripts/labels.ts";
import { type Cell, toCsv } from "../csv.ts";
import type { ReportContent } from "../files.ts";
import { LABEL_COLUMNS } from "./tables.ts";

const COUNTS = ["words", "sentences", ...MARKER_KINDS] as const;

/** A row a conversation: its whole size and MTLD, then its counts over the turns that `turns.csv` lists. */
export function conversationsCsv({ result, settings, method }: ReportContent): string {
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
