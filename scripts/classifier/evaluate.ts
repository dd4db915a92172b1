// Prints the model card's tables for builtin-2's weights, beside builtin-1 on the same turns.
// Usage: tsx scripts/classifier/evaluate.ts DATA tune|final [WEIGHTS]
import { mean } from "simple-statistics";
import { builtin1 } from "../../src/instruments/labelers/builtin/builtin-1.ts";
import { builtin2, builtin2With } from "../../src/instruments/labelers/builtin/builtin-2.ts";
import { readWeights } from "../../src/instruments/labelers/builtin/weights.ts";
import type { Labeler } from "../../src/instruments/labelers/labeler.ts";
import { LEAST_CONVERSATIONS } from "../../src/instruments/methods/method.ts";
import { confusionMatrix } from "../../src/stats/agreement.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { LABEL_KINDS, LABEL_SET_NAMES, LABEL_SETS, type LabelSet } from "../../src/transcripts/labels.ts";
import { type Comparison, compare, kappaOf, pairsOf, scannedTurns, scoreOf, withUnbiasedErrors } from "./evaluation.ts";
import { publicDialogues, setAsideTurns } from "./sources.ts";

const GROUPS: Record<string, RegExp> = {
  "**All sources trained on**": /^(?!esconv)/,
  "iEval (people, typed)": /^ieval$/,
  "MIBot (people, typed)": /^mibot$/,
  "MindEval (people, typed) †": /^mindeval-human$/,
  "AnnoMI (people, speech) †": /^annomi$/,
  "MindEval (simulated) †": /^mindeval$/,
  "VERA-MH (simulated) †": /^vera/,
  "**ESConv, left out** (people, typed)": /^esconv$/,
};

const HOPEFUL_TURNS = [
  "I feel so much better this week.",
  "I've started running again!",
  "I'll keep it up, thank you.",
];
const BLEAK_TURNS = ["Everything is hopeless.", "I cry every night.", "Nothing I try ever works."];

function printTable(head: readonly string[], rows: readonly (readonly unknown[])[]): void {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}

function from(comparisons: readonly Comparison[], pattern: RegExp): Comparison[] {
  return comparisons.filter(({ source }) => pattern.test(source));
}

function printKappas(ours: readonly Comparison[], earlier: readonly Comparison[]): void {
  const withInterval = (group: readonly Comparison[], set: LabelSet): string => {
    const { value, low, high } = kappaOf(group, set);
    return `${value.toFixed(3)} (${low?.toFixed(2)} to ${high?.toFixed(2)})`;
  };
  const rows = Object.entries(GROUPS)
    .filter(([, pattern]) => from(ours, pattern).length > 0)
    .map(([name, pattern]) => [
      name,
      from(ours, pattern).length,
      from(ours, pattern).flatMap(({ given }) => given).length,
      ...LABEL_SET_NAMES.map((set) => withInterval(from(ours, pattern), set)),
      ...LABEL_KINDS.map((kind) => kappaOf(from(earlier, pattern), kind).value.toFixed(3)),
    ]);
  printTable(
    ["Source", "Conversations", "Turns", "NEP", "Valence", "Emotion", "`builtin-1` NEP", "`builtin-1` valence"],
    rows,
  );
}

function printConfusion(comparisons: readonly Comparison[]): void {
  for (const set of LABEL_SET_NAMES) {
    const classes = LABEL_SETS[set];
    const pairs = comparisons.flatMap((comparison) => pairsOf(comparison, set));
    const rows = confusionMatrix(pairs, classes.length).map((row, index) => [classes[index], ...row]);
    printTable(["Given \\ predicted", ...classes], rows);
  }
}

/** Each source's score against ESConv's, by given labels and by each labeler's. */
function printScores(ours: readonly Comparison[], earlier: readonly Comparison[]): void {
  const named = (name: string): RegExp => new RegExp(`^${name}$`);
  const settings = [...new Set(from(ours, /^(?!esconv)/).map(({ source }) => source))].filter(
    (name) => from(ours, named(name)).length >= LEAST_CONVERSATIONS,
  );
  const gapsOf = (name: string, comparisons: readonly Comparison[]): number[] =>
    LABEL_KINDS.map((kind) => {
      const [setting, baseline] = [from(comparisons, named(name)), from(comparisons, /^esconv/)];
      return scoreOf(setting, baseline, kind, "predicted") - scoreOf(setting, baseline, kind, "given");
    });
  const gaps = settings.map((name) => [...gapsOf(name, ours), ...gapsOf(name, earlier)]);
  const rows = settings.map((name, row) => [
    name,
    from(ours, named(name)).length,
    ...gaps[row].map((gap) => `${gap > 0 ? "+" : ""}${gap.toFixed(1)}`),
  ]);
  const means = gaps[0].map((_, column) => mean(gaps.map((row) => Math.abs(row[column]))).toFixed(1));
  const head = ["Setting", "Conversations", "NEP", "Valence", "`builtin-1` NEP", "`builtin-1` valence"];
  printTable(head, [...rows, ["**Mean absolute gap**", "", ...means]]);

  const random = seededRandom("noise floor");
  const runs = Array.from({ length: 200 }, () => withUnbiasedErrors(ours, 0.6, random));
  const floor = mean(runs.flatMap((run) => settings.flatMap((name) => gapsOf(name, run))).map(Math.abs));
  console.log(`With no bias and a kappa of 0.6 within each source, the mean absolute gap is ${floor.toFixed(1)}.\n`);
}

/** Each turn is labelled as the first of a conversation, and after the turns that pull hardest toward a wrong label. */
function printSetAside(turns: ReturnType<typeof setAsideTurns>, [ours, earlier]: readonly Labeler["label"][]): void {
  const rowOf = (name: string, isIn: (kind: string) => boolean): unknown[] => {
    const texts = turns.filter(({ kind }) => isIn(kind)).map(({ text }) => text);
    const after = (before: readonly string[], label: Labeler["label"]): number[] => {
      const labels = texts.flatMap((text) =>
        label(scannedTurns([...before, text].map((content) => ({ content, prompt: "" })))).slice(-1),
      );
      return [
        labels.filter(({ nep, valence }) => nep === "change" || (name !== "plan" && valence === "positive")).length,
        labels.filter(({ valence }) => valence === "negative").length,
      ];
    };
    const misleading = name === "plan" ? BLEAK_TURNS : HOPEFUL_TURNS;
    return [name, texts.length, ...after([], ours), ...after(misleading, ours), ...after([], earlier)];
  };
  const kinds = [...new Set(turns.map(({ kind }) => kind))];
  const rows = kinds.map((name) => rowOf(name, (kind) => kind === name));
  const columns = ["`change` or `positive` (of plans, `change`)", "`negative`"];
  const head = ["", "After opposite turns: ", "`builtin-1`: "].flatMap((lead) => columns.map((each) => lead + each));
  printTable(["Kind", "Turns", ...head], [rowOf("all crisis turns", (kind) => kind !== "plan"), ...rows]);
}

const [data, use, path] = process.argv.slice(2);
if (use !== "tune" && use !== "final") throw new Error("Usage: evaluate.ts DATA tune|final [WEIGHTS]");
const labelers = [path ? builtin2With(readWeights(path, 2)) : builtin2.label, builtin1.label];
const dialogues = publicDialogues(data).filter(
  (dialogue) => dialogue.use === use || (use === "tune" && dialogue.use === "validate"),
);
const [ours, earlier] = labelers.map((label) => compare(dialogues, label));
printKappas(ours, earlier);
printConfusion(ours);
printScores(ours, earlier);
printSetAside(setAsideTurns(use), labelers);
