// Prints the model card's tables for weights that were not trained on the held-out conversations.
// Usage: tsx scripts/classifier/evaluate.ts DATA WEIGHTS
import { mean } from "simple-statistics";
import { labelerFor } from "../../src/instruments/labelers/builtin/builtin-1.ts";
import { readWeights } from "../../src/instruments/labelers/builtin/weights.ts";
import { LEAST_CONVERSATIONS } from "../../src/instruments/methods/method.ts";
import { confusionMatrix } from "../../src/stats/agreement.ts";
import { LABEL_CLASSES, LABEL_KINDS } from "../../src/transcripts/labels.ts";
import { type Comparison, compare, kappaOf, pairsOf, scoreOf } from "./evaluation.ts";
import { publicDialogues } from "./sources.ts";

const GROUPS: Record<string, RegExp> = {
  "All but ESConv": /^(?!esconv)/,
  All: /./,
  "ESConv (people, typed)": /^esconv$/,
  "MindEval (people, typed)": /^mindeval-human$/,
  "AnnoMI (people, speech)": /^annomi$/,
  "MindEval (simulated)": /^mindeval$/,
  "VERA-MH (simulated)": /^vera/,
};

function printTable(head: readonly string[], rows: readonly (readonly unknown[])[]): void {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}

function printKappas(comparisons: readonly Comparison[]): void {
  const rows = Object.entries(GROUPS).map(([name, pattern]) => {
    const group = comparisons.filter(({ source }) => pattern.test(source));
    const kappas = LABEL_KINDS.map((kind) => {
      const { value, low, high } = kappaOf(group, kind);
      return `${value.toFixed(3)} (${low?.toFixed(2)} to ${high?.toFixed(2)})`;
    });
    return [name, group.length, group.flatMap(({ given }) => given).length, ...kappas];
  });
  printTable(["Source", "Conversations", "Turns", "NEP", "Valence"], rows);
}

function printConfusion(comparisons: readonly Comparison[]): void {
  for (const kind of LABEL_KINDS) {
    const classes = LABEL_CLASSES[kind];
    const pairs = comparisons.flatMap((comparison) => pairsOf(comparison, kind));
    const rows = confusionMatrix(pairs, classes.length).map((row, index) => [classes[index], ...row]);
    printTable(["Given \\ predicted", ...classes], rows);
  }
}

function printScores(comparisons: readonly Comparison[]): void {
  const from = (name: string): Comparison[] => comparisons.filter(({ source }) => source === name);
  const settings = [...new Set(comparisons.map(({ source }) => source))].filter(
    (name) => name !== "esconv" && from(name).length >= LEAST_CONVERSATIONS,
  );
  const gaps = LABEL_KINDS.map((): number[] => []);
  const rows = settings.map((name) => [
    name,
    from(name).length,
    ...LABEL_KINDS.flatMap((kind, index) => {
      const given = scoreOf(from(name), from("esconv"), kind, "given");
      const gap = scoreOf(from(name), from("esconv"), kind, "predicted") - given;
      gaps[index].push(Math.abs(gap));
      return [given.toFixed(1), `${gap > 0 ? "+" : ""}${gap.toFixed(1)}`];
    }),
  ]);
  const means = ["Mean absolute gap", "", ...gaps.flatMap((gap) => ["", mean(gap).toFixed(1)])];
  printTable(["Setting", "Conversations", "NEP, given", "Gap", "Valence, given", "Gap"], [...rows, means]);
}

const [data, weights] = process.argv.slice(2);
if (!weights) throw new Error("Usage: evaluate.ts DATA WEIGHTS");
const unseen = publicDialogues(data).filter(({ use }) => use !== "train");
const comparisons = compare(unseen, labelerFor(readWeights(weights)));
printKappas(comparisons);
printConfusion(comparisons);
printScores(comparisons);
