import type { Population } from "../../fingerprint/population.ts";
import { keptTurns, type Measurements } from "../../instruments/measurements.ts";
import type { Method } from "../../instruments/methods/method.ts";
import type { DimensionName } from "../../instruments/registry.ts";
import type { RatioParts } from "../../stats/permutation.ts";
import type { Advice } from "../finding.ts";
import type { Unit } from "../units.ts";

/** What the turns from `start` up to `end`, counted from 0, add to the top and the bottom of a ratio. */
export type Count = (conversation: Measurements, start: number, end: number) => [amount: number, total: number];

/** A ratio of sums over conversations, in which a setting may differ from people. */
export interface Measure {
  needs: { dimension: DimensionName } | { habit: string; kind: string };
  /** Absent if it always does. A measure that does not apply is not tested, and so moves no released finding. */
  appliesTo?(populations: readonly Population[], method: Method): boolean;
  unit: Unit;
  /** The evidence, with a # for the setting's figure. */
  what(turns: number): string;
  /** For a figure above people's, and below. A # in a suggestion is people's figure. Absent, that side is no fault. */
  more?: Advice;
  less?: Advice;
  parts(conversations: readonly Measurements[], turns: number, method: Method): RatioParts;
  /** Absent where only a whole conversation has a value. */
  count?: Count;
}

export type Counting = Pick<Measure, "parts" | "count">;

export function overTurns(count: Count): Counting {
  return {
    count,
    parts: (conversations, turns) =>
      partsOf(conversations, (conversation) => count(conversation, 0, keptTurns(conversation, turns))),
  };
}

export function partsOf<Item>(items: readonly Item[], partOf: (item: Item) => readonly [number, number]): RatioParts {
  const amounts = new Float64Array(items.length);
  const totals = new Float64Array(items.length);
  for (let index = 0; index < items.length; index++) {
    const part = partOf(items[index]);
    amounts[index] = part[0];
    totals[index] = part[1];
  }
  return { amounts, totals };
}

/** Of the turns that have a value in an array, those whose value is from `least` to `most`. */
export function turnsWith(array: string, least: number, most = Infinity): Count {
  return (conversation, start, end) => {
    const values = conversation.turns[array] ?? [];
    let amount = 0;
    let total = 0;
    for (let turn = start; turn < Math.min(end, values.length); turn++) {
      const value = values[turn];
      if (value === null) continue;
      total++;
      if (value >= least && value <= most) amount++;
    }
    return [amount, total];
  };
}

export function sumOver(values: readonly number[], start: number, end: number): number {
  let total = 0;
  for (let turn = start; turn < end; turn++) total += values[turn];
  return total;
}
