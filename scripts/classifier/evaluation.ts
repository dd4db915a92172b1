import type { Labeler } from "../../src/instruments/labelers/labeler.ts";
import type { Measurements, PatientTurn } from "../../src/instruments/measurements.ts";
import { standard1 } from "../../src/instruments/methods/standard.ts";
import { groupedBy } from "../../src/io/grouping.ts";
import { cohenKappa, type ItemRatings, resampledTallies, tallyOf } from "../../src/stats/agreement.ts";
import { percentileInterval } from "../../src/stats/bootstrap.ts";
import { Cells } from "../../src/stats/counts.ts";
import { type Random, seededRandom } from "../../src/stats/random.ts";
import { scan } from "../../src/text/scan.ts";
import { LABEL_SETS, type LabelKind, type LabelSet, type TurnLabels } from "../../src/transcripts/labels.ts";
import type { Dialogue, LabelledTurn } from "./sources.ts";

/** A conversation's labelled turns, which are its first ones, as given and as predicted. */
export interface Comparison {
  source: string;
  id: string;
  given: TurnLabels[];
  predicted: TurnLabels[];
}

type Side = "given" | "predicted";

const MANY_CONVERSATIONS = 50;

export function scannedTurns(turns: readonly LabelledTurn[]): PatientTurn[] {
  return turns.map(({ content, prompt, ...given }) => ({ content, prompt, given, scanned: scan(content) }));
}

export function compare(dialogues: readonly Dialogue[], label: Labeler["label"]): Comparison[] {
  return dialogues.map((dialogue) => {
    const turns = scannedTurns(dialogue.turns).filter(({ given }) => given.nep);
    return {
      source: dialogue.source,
      id: dialogue.id,
      given: turns.map(({ given }) => given),
      predicted: label(turns),
    };
  });
}

/** Each turn's given class and predicted class, where it has both. */
export function pairsOf({ given, predicted }: Comparison, set: LabelSet): ItemRatings[] {
  const pairs = given.map((turn, index) => [classOf(turn, set), classOf(predicted[index], set)]);
  return pairs.filter((pair) => !pair.includes(-1));
}

/** Cohen's kappa, with a 95% interval from resampling conversations. */
export function kappaOf(
  comparisons: readonly Comparison[],
  set: LabelSet,
): { value: number; low?: number; high?: number } {
  const classes = LABEL_SETS[set].length;
  const clusters = comparisons.map((comparison) => pairsOf(comparison, set));
  const tallies = clusters.map((pairs) => tallyOf(pairs, classes));
  const interval = percentileInterval(resampledTallies(tallies, seededRandom(set)).map(cohenKappa));
  return { value: cohenKappa(tallyOf(clusters.flat(), classes)), ...interval };
}

/** The `standard` score of a setting against a baseline, with the same side's labels on both. */
export function scoreOf(
  setting: readonly Comparison[],
  baseline: readonly Comparison[],
  kind: LabelKind,
  side: Side,
): number {
  const populations = [setting, baseline].map((part) => part.map((each) => measurementsOf(each[side], kind)));
  const turns = standard1.cutAt(undefined, populations);
  const cells = new Cells();
  const tally = standard1.dimensions[kind].tally(cells, { baseline: populations[1], settings: [populations[0]] });
  const rowOf = (conversation: Measurements): Int32Array => {
    const row: number[] = [];
    tally.count(conversation, turns, row);
    return Int32Array.from(row);
  };
  const [ours, theirs] = populations.map((population) => cells.sum(population.map(rowOf)));
  const score = tally.score(ours, theirs);
  if (typeof score === "string") throw new Error(score);
  return score;
}

/**
 * The same conversations under a made-up labeler that has no bias. A turn keeps its labels with probability `kappa`, and
 * otherwise takes those of a turn like it: one of its source and, where the source is large enough to show how turns
 * differ, one with its number. So among like turns that is the labeler's kappa, and its class shares are right on average.
 */
export function withUnbiasedErrors(comparisons: readonly Comparison[], kappa: number, random: Random): Comparison[] {
  return [...groupedBy(comparisons, ({ source }) => source)].flatMap(([, source]) => {
    const all = source.flatMap(({ given }) => given);
    const byNumber: TurnLabels[][] = [];
    const like = (index: number): TurnLabels[] => {
      byNumber[index] ??= source.length < MANY_CONVERSATIONS ? all : source.flatMap(({ given }) => given[index] ?? []);
      return byNumber[index];
    };
    return source.map((comparison) => ({
      ...comparison,
      predicted: comparison.given.map((turn, index) =>
        random(1000) < 1000 * kappa ? turn : like(index)[random(like(index).length)],
      ),
    }));
  });
}

function classOf(turn: TurnLabels, set: LabelSet): number {
  return (LABEL_SETS[set] as readonly unknown[]).indexOf(turn[set]);
}

/** The two label scores read nothing but the labels and the number of turns. */
function measurementsOf(turns: readonly TurnLabels[], kind: LabelKind): Measurements {
  return { patientTurns: turns.length, turns: { [kind]: turns.map((turn) => classOf(turn, kind)) } } as Measurements;
}
