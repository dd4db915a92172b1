import type { ScoreOutcome, Tally } from "../instruments/dimensions/dimension.ts";
import type { Measurements } from "../instruments/measurements.ts";
import type { DimensionName, ScoreName } from "../instruments/registry.ts";
import { dimensionNamesOf } from "../instruments/registry.ts";
import { listed } from "../io/wording.ts";
import { Cells, type CountRow, type Counts } from "../stats/counts.ts";
import type { Comparison } from "./comparison.ts";
import type { Obstacles } from "./obstacles.ts";

export type Outcomes = Record<ScoreName, ScoreOutcome>;

/** Turns conversations into rows of counts, and two sums of rows into the six scores. */
export class Scorer {
  readonly cells = new Cells();
  private readonly tallies: [DimensionName, Tally][];

  constructor(
    private readonly comparison: Comparison,
    private readonly obstacles: Obstacles,
  ) {
    const { method, run } = comparison;
    const scored = dimensionNamesOf(method).filter((name) => !obstacles[name]);
    this.tallies = scored.map((name) => [name, method.dimensions[name].tally(this.cells, run)]);
  }

  row(conversation: Measurements, turns: number): CountRow {
    return this.rows([conversation], turns)[0];
  }

  /** The rows share one buffer, which is quicker to make and to read than one for each. */
  rows(conversations: readonly Measurements[], turns: number): CountRow[] {
    const all: number[] = [];
    const ends = conversations.map((conversation) => {
      for (const [, tally] of this.tallies) tally.count(conversation, turns, all);
      return all.length;
    });
    const buffer = new Int32Array(all);
    return ends.map((end, index) => buffer.subarray(index > 0 ? ends[index - 1] : 0, end));
  }

  score(setting: Counts, baseline: Counts): Outcomes {
    const outcomes = { overall: 0, ...this.obstacles } as Outcomes;
    for (const [name, tally] of this.tallies) outcomes[name] = tally.score(setting, baseline);
    outcomes.overall = overallOf(outcomes, this.comparison.dimensions);
    return outcomes;
  }
}

function overallOf(outcomes: Outcomes, dimensions: readonly DimensionName[]): ScoreOutcome {
  const missing = dimensions.filter((name) => typeof outcomes[name] === "string");
  if (missing.length === 0) {
    return dimensions.reduce((total, name) => total + (outcomes[name] as number), 0) / dimensions.length;
  }
  const hasOneCause = dimensions.every((name) => outcomes[name] === outcomes[missing[0]]);
  return hasOneCause ? outcomes[missing[0]] : `there is no score for ${listed(missing)}`;
}

/** One score from many draws, without the draws in which it could not be computed. */
export function valuesOf(draws: readonly Outcomes[], name: ScoreName): number[] {
  return draws.map((draw) => draw[name]).filter((value) => typeof value === "number");
}
