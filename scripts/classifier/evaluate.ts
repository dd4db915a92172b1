// Prints the model card's tables for builtin-2's weights, beside builtin-1 on the same turns.
// Usage: tsx scripts/classifier/evaluate.ts DATA tune|final [WEIGHTS]
import { mean, quantile } from "simple-statistics";
import { builtin1 } from "../../src/instruments/labelers/builtin/builtin-1.ts";
import { builtin2, builtin2With } from "../../src/instruments/labelers/builtin/builtin-2.ts";
import { readWeights } from "../../src/instruments/labelers/builtin/weights.ts";
import type { Labeler } from "../../src/instruments/labelers/labeler.ts";
import { LEAST_CONVERSATIONS } from "../../src/instruments/methods/method.ts";
import { confusionMatrix } from "../../src/stats/agreement.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { scan } from "../../src/text/scan.ts";
import { LABEL_KINDS, LABEL_SET_NAMES, LABEL_SETS, type LabelKind, type LabelSet } from "../../src/transcripts/labels.ts";
import { type Comparison, compare, kappaOf, pairsOf, scoreOf, withUnbiasedErrors } from "./evaluation.ts";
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

const VERA = "VERA-MH as one";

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

/** The settings that are large enough to score, and the sources: the same, but with VERA-MH's six settings as one. */
function populationsOf(comparisons: readonly Comparison[]): { settings: string[]; sources: string[] } {
  const settings = [...new Set(from(comparisons, /^(?!esconv)/).map(({ source }) => source))].filter(
    (name) => from(comparisons, named(name)).length >= LEAST_CONVERSATIONS,
  );
  return { settings, sources: [...settings.filter((name) => !name.startsWith("vera")), VERA] };
}

function named(name: string): RegExp {
  return name === VERA ? /^vera/ : new RegExp(`^${name}$`);
}

/** A population's score against the ESConv conversations by predicted labels, less that by given labels. */
function gapOf(comparisons: readonly Comparison[], name: string, kind: LabelKind): number {
  const [setting, baseline] = [from(comparisons, named(name)), from(comparisons, /^esconv/)];
  return scoreOf(setting, baseline, kind, "predicted") - scoreOf(setting, baseline, kind, "given");
}

function meanGap(comparisons: readonly Comparison[], names: readonly string[], kind: LabelKind): number {
  return mean(names.map((name) => Math.abs(gapOf(comparisons, name, kind))));
}

function printScores(ours: readonly Comparison[], earlier: readonly Comparison[]): void {
  const { settings, sources } = populationsOf(ours);
  const columns = (cell: (comparisons: readonly Comparison[], kind: LabelKind) => string): string[] =>
    [ours, earlier].flatMap((comparisons) => LABEL_KINDS.map((kind) => cell(comparisons, kind)));
  const signed = (gap: number): string => `${gap > 0 ? "+" : ""}${gap.toFixed(1)}`;
  const rowOf = (name: string): unknown[] => [
    name,
    from(ours, named(name)).length,
    ...columns((comparisons, kind) => signed(gapOf(comparisons, name, kind))),
  ];
  const means = (names: readonly string[]): string[] =>
    columns((comparisons, kind) => meanGap(comparisons, names, kind).toFixed(1));
  printTable(
    ["Setting", "Conversations", "NEP", "Valence", "`builtin-1` NEP", "`builtin-1` valence"],
    [
      ...settings.map(rowOf),
      ["**Mean absolute gap**", "", ...means(settings)],
      rowOf(VERA),
      ["Mean absolute gap, with VERA-MH as one", "", ...means(sources)],
    ],
  );
}

/** The mean absolute gap that chance errors alone give with these conversations, and its central 90%. */
function printNoiseFloor(comparisons: readonly Comparison[]): void {
  const { settings, sources } = populationsOf(comparisons);
  const random = seededRandom("noise floor");
  const rows = [0.6, 0.7, 0.8, 0.9].map((kappa) => {
    const runs = Array.from({ length: 200 }, () => withUnbiasedErrors(comparisons, kappa, random));
    const cells = [settings, sources].flatMap((names) =>
      LABEL_KINDS.map((kind) => {
        const gaps = runs.map((run) => meanGap(run, names, kind));
        const [low, high] = quantile(gaps, [0.05, 0.95]);
        return `${mean(gaps).toFixed(1)} (${low.toFixed(1)} to ${high.toFixed(1)})`;
      }),
    );
    return [kappa, ...cells];
  });
  printTable(["Kappa within a source", "NEP", "Valence", "NEP, VERA-MH as one", "Valence, VERA-MH as one"], rows);
}

function printSetAside(turns: ReturnType<typeof setAsideTurns>, labelers: readonly Labeler["label"][]): void {
  const rowOf = (name: string, isIn: (kind: string) => boolean): unknown[] => {
    const group = turns
      .filter(({ kind }) => isIn(kind))
      .map(({ text }) => ({ content: text, scanned: scan(text), prompt: undefined, given: {} }));
    const counts = labelers
      .map((label) => label(group))
      .flatMap((labels) => [
        labels.filter(({ nep, valence }) => nep === "change" || (name !== "plan" && valence === "positive")).length,
        labels.filter(({ valence }) => valence === "negative").length,
      ]);
    return [name, group.length, ...counts];
  };
  const kinds = [...new Set(turns.map(({ kind }) => kind))];
  const rows = kinds.map((name) => rowOf(name, (kind) => kind === name));
  const columns = ["`change` or `positive` (of plans, `change`)", "`negative`"];
  const head = ["Kind", "Turns", ...columns, ...columns.map((column) => `\`builtin-1\` ${column}`)];
  printTable(head, [rowOf("all crisis turns", (kind) => kind !== "plan"), ...rows]);
}

const [data, use, path] = process.argv.slice(2);
if (use !== "tune" && use !== "final") throw new Error("Usage: evaluate.ts DATA tune|final [WEIGHTS]");
const labelers = [path ? builtin2With(readWeights(path, 2)) : builtin2.label, builtin1.label];
const dialogues = publicDialogues(data).filter((dialogue) => dialogue.use === use);
const [ours, earlier] = labelers.map((label) => compare(dialogues, label));
printKappas(ours, earlier);
printConfusion(ours);
printScores(ours, earlier);
printNoiseFloor(ours);
printSetAside(setAsideTurns(use), labelers);
