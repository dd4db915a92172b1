import { mean, standardDeviation } from "simple-statistics";
import { type Random, shuffle } from "./random.ts";

/**
 * The permutation test (Good, 2005). If two groups come from one population, which group a unit is in is an accident,
 * and every other way of dealing the units was as likely as the observed one. The p-value is the share of deals that
 * give a difference at least as large. Counting the observed deal among them keeps the test valid for any number of
 * random deals (Phipson and Smyth, 2010).
 */

/** Units that may trade places, such as the conversations on one profile. The first `dealt` are in the first group. */
export interface Deck {
  units: number[];
  dealt: number;
}

/** A statistic of the first group's units: as observed, and then under each random deal within every deck. */
export function permuted<Value>(
  decks: readonly Deck[],
  permutations: number,
  random: Random,
  statistic: (firstGroup: Int32Array) => Value,
): Value[] {
  const size = decks.reduce((total, { dealt }) => total + dealt, 0);
  return Array.from({ length: 1 + permutations }, (_, split) => {
    const firstGroup = new Int32Array(size);
    let place = 0;
    for (const { units, dealt } of decks) {
      if (split > 0) shuffle(units, random, dealt);
      for (let index = 0; index < dealt; index++) firstGroup[place++] = units[index];
    }
    return statistic(firstGroup);
  });
}

export interface AdjustedChange {
  /** The observed difference, less its mean over the permutations. */
  value: number;
  low: number;
  high: number;
  /** One-sided, in the direction of `value`. */
  p: number;
  /** Over the permutations; 0 where none changes anything. */
  deviation: number;
  /** How far below 0 a value must lie to be significant. */
  criticalDrop: number;
}

/** Splits that differ only in the order of a sum must tie. */
const ROUNDING = 1e-9;

/**
 * Westfall and Young's single-step test of several differences at once. Each series holds one difference under every
 * split of the data, the observed split first, with NaN where a split gives none. Each is standardised by its own
 * splits and then held against the most extreme of all the series, so that more tests bring no more false alarms.
 */
export function maxTTest(series: readonly (readonly number[])[], alpha: number): AdjustedChange[] {
  const scaled = series.map((values) => {
    const known = values.filter(Number.isFinite);
    const centre = mean(known);
    const spread = standardDeviation(known);
    const deviation = spread > ROUNDING ? spread : 0;
    const scores = values.map((value) => (deviation > 0 && Number.isFinite(value) ? (value - centre) / deviation : 0));
    return { deviation, scores };
  });
  const extremes = (sign: number): Float64Array => {
    const highest = new Float64Array(series[0].length).fill(Number.NEGATIVE_INFINITY);
    for (const { scores } of scaled) {
      for (let split = 0; split < highest.length; split++)
        highest[split] = Math.max(highest[split], sign * scores[split]);
    }
    return highest.sort();
  };
  const [drops, rises] = [extremes(-1), extremes(1)];
  const critical = (sorted: Float64Array): number => sorted[sorted.length - 1 - Math.floor(alpha * sorted.length)];

  return scaled.map(({ deviation, scores: [observed] }) => {
    const rivals = observed < 0 ? drops : rises;
    const value = observed * deviation;
    return {
      value,
      low: value - Math.max(0, critical(rises)) * deviation,
      high: value + Math.max(0, critical(drops)) * deviation,
      p: deviation === 0 ? 1 : rivals.filter((rival) => rival >= Math.abs(observed) - ROUNDING).length / rivals.length,
      deviation,
      criticalDrop: critical(drops) * deviation,
    };
  });
}

/**
 * The same change with its interval scaled to the spread of bootstrap `draws`, if they vary and vary less.
 *
 * Permutations show the noise in a difference only while the groups are alike. Where they really differ, each deal mixes
 * two populations, and the spread grows with the difference itself. Resampling each group by itself leaves that out. The
 * p-value is untouched: it is about the case in which the groups are alike. The interval keeps its critical values, and so
 * its allowance for several tests, on the assumption that only the scale of the noise differs.
 */
export function narrowed(change: AdjustedChange, draws: readonly number[]): AdjustedChange {
  const { value, low, high, deviation, criticalDrop } = change;
  const spread = standardDeviation(draws.filter(Number.isFinite));
  if (spread <= ROUNDING || spread >= deviation) return change;
  const scale = spread / deviation;
  return {
    ...change,
    low: value + scale * (low - value),
    high: value + scale * (high - value),
    deviation: spread,
    criticalDrop: scale * criticalDrop,
  };
}

/** What each unit adds to the top and the bottom of a ratio of sums. */
export interface RatioParts {
  amounts: Float64Array;
  totals: Float64Array;
}

/**
 * For each pair of ratios, `first[k]` and `second[k]`, their difference as the units are grouped and then under each
 * permutation of the units between the groups. NaN where a group has nothing to divide by.
 */
export function permutedDifferences(
  first: readonly RatioParts[],
  second: readonly RatioParts[],
  permutations: number,
  random: Random,
): number[][] {
  // Only the smaller group is summed: the other is what is left.
  if (first[0].totals.length > second[0].totals.length) {
    return permutedDifferences(second, first, permutations, random).map((series) => series.map((value) => -value));
  }
  const size = first[0].totals.length;
  const units = Array.from({ length: size + second[0].totals.length }, (_, unit) => unit);
  const splits = permuted([{ units, dealt: size }], permutations, random, (firstGroup) => firstGroup);
  return first.map((parts, ratio) => differences(parts, second[ratio], splits));
}

export function ratioOfSums({ amounts, totals }: RatioParts): number {
  return sumOf(amounts) / sumOf(totals);
}

function sumOf(values: Float64Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

function differences(first: RatioParts, second: RatioParts, splits: readonly Int32Array[]): number[] {
  const amounts = joined(first.amounts, second.amounts);
  const totals = joined(first.totals, second.totals);
  const [allAmounts, allTotals] = [sumOf(amounts), sumOf(totals)];
  return splits.map((units) => {
    let amount = 0;
    let total = 0;
    for (let index = 0; index < units.length; index++) {
      amount += amounts[units[index]];
      total += totals[units[index]];
    }
    return total > 0 && total < allTotals ? amount / total - (allAmounts - amount) / (allTotals - total) : Number.NaN;
  });
}

function joined(first: Float64Array, second: Float64Array): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
