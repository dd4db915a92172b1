import { quantile } from "simple-statistics";
import type { Random } from "./random.ts";
/**
 * The bootstrap (Efron and Tibshirani, 1993). A sample stands in for the population that it came from: drawing it
 * again, with replacement, shows how much a statistic would vary between samples. The units must be independent, so
 * they are whole conversations and never single turns.
 */

/** A figure with its 95% interval. `reason` says why the figure, or just the interval, is null. */
export interface Estimate {
  value: number | null;
  low: number | null;
  high: number | null;
  reason?: string;
}

/** Enough for the ends of a percentile interval to settle. */
export const RESAMPLES = 2000;
/** 95% of a normal variable lies within this many standard deviations of its mean. */
export const Z_95 = 1.96;
const TAIL = 0.025;

/**
 * A statistic of each of `draws` resamples. `sizes` has the number of units in each independent group, and
 * `statistic` gets, for each group, the indexes of as many of its units drawn with replacement.
 */
export function bootstrap<Value>(
  sizes: readonly number[],
  draws: number,
  random: Random,
  statistic: (...drawn: Int32Array[]) => Value,
): Value[] {
  return Array.from({ length: draws }, () => statistic(...sizes.map((size) => drawnUnits(size, size, random))));
}

/** `count` indexes below `size`, with replacement. */
export function drawnUnits(size: number, count: number, random: Random): Int32Array {
  const drawn = new Int32Array(count);
  for (let draw = 0; draw < count; draw++) drawn[draw] = random(size);
  return drawn;
}

/**
 * The percentile interval: the 2.5th to 97.5th percentile of a statistic's resampled values. There is none if enough
 * values are undefined to fill a tail, since they might all lie in it.
 */
export function percentileInterval(values: readonly number[]): { low: number; high: number } | undefined {
  const defined = values.filter(Number.isFinite);
  if (defined.length <= (1 - TAIL) * values.length) return undefined;
  const [low, high] = quantile(defined, [TAIL, 1 - TAIL]);
  return { low, high };
}
