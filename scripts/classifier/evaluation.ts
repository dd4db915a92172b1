import type { Labeler } from "../../src/instruments/labelers/labeler.ts";
import type { Measurements } from "../../src/instruments/measurements.ts";
import { turnsInContext } from "../../src/instruments/measurements.ts";
import { standard1 } from "../../src/instruments/methods/standard.ts";
import { cohenKappa, type ItemRatings, resampledTallies, tallyOf } from "../../src/stats/agreement.ts";
import { percentileInterval } from "../../src/stats/bootstrap.ts";
import { Cells } from "../../src/stats/counts.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { scan } from "../../src/text/scan.ts";
import { LABEL_CLASSES, type LabelKind, type TurnLabels } from "../../src/transcripts/labels.ts";
import type { Dialogue } from "./sources.ts";

/** A conversation's labelled turns, which are its first ones, as given and as predicted. */
export interface Comparison {
  source: string;
  given: TurnLabels[];
  predicted: TurnLabels[];
}

type Side = "given" | "predicted";

export function compare(dialogues: readonly Dialogue[], label: Labeler["label"]): Comparison[] {
  return dialogues.map(({ source, id, turns }) => {
    const given = turns.filter((turn) => turn.nep);
    const scanned = given.map(({ content }) => scan(content));
    return { source, given, predicted: label(turnsInContext({ id, messages: given, metadata: {} }, scanned)) };
  });
}

/** Each turn's given class and predicted class. */
export function pairsOf({ given, predicted }: Comparison, kind: LabelKind): ItemRatings[] {
  return given.map((turn, index) => [classOf(turn, kind), classOf(predicted[index], kind)]);
}

/** Cohen's kappa, with a 95% interval from resampling conversations. */
export function kappaOf(
  comparisons: readonly Comparison[],
  kind: LabelKind,
): { value: number; low?: number; high?: number } {
  const classes = LABEL_CLASSES[kind].length;
  const clusters = comparisons.map((comparison) => pairsOf(comparison, kind));
  const tallies = clusters.map((pairs) => tallyOf(pairs, classes));
  const interval = percentileInterval(resampledTallies(tallies, seededRandom(kind)).map(cohenKappa));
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

function classOf(turn: TurnLabels, kind: LabelKind): number {
  return (LABEL_CLASSES[kind] as readonly unknown[]).indexOf(turn[kind]);
}

/** The two label scores read nothing but the labels and the number of turns. */
function measurementsOf(turns: readonly TurnLabels[], kind: LabelKind): Measurements {
  return { patientTurns: turns.length, turns: { [kind]: turns.map((turn) => classOf(turn, kind)) } } as Measurements;
}
