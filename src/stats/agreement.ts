import { bootstrap, RESAMPLES } from "./bootstrap.ts";
import type { Random } from "./random.ts";
import { shuffle } from "./random.ts";
/**
 * Agreement on nominal classes, numbered from 0. An item is the list of classes that its raters gave: two or more.
 * Each coefficient is (observed - chance) / (1 - chance), with its own idea of chance, and NaN where that is undefined.
 */
export type ItemRatings = readonly number[];

/** All that the coefficients need. Every field adds up across items, which makes resampling cheap. */
export interface RatingTally {
  items: number;
  ratings: number;
  /** The sum over items of the share of their pairs of ratings that agree; and the same, weighted by their ratings. */
  agreement: number;
  weightedAgreement: number;
  /** By class: the sum of each item's share; the ratings; and the items whose first, or second, rating it is. */
  shares: Float64Array;
  counts: Float64Array;
  first: Float64Array;
  second: Float64Array;
}

export function tallyOf(items: readonly ItemRatings[], classes: number): RatingTally {
  const [shares, counts, first, second] = Array.from({ length: 4 }, () => new Float64Array(classes));
  const tally = { items: items.length, ratings: 0, agreement: 0, weightedAgreement: 0, shares, counts, first, second };
  for (const item of items) {
    const seen = new Array<number>(classes).fill(0);
    let agreeingPairs = 0;
    for (const rating of item) {
      agreeingPairs += seen[rating]++;
      counts[rating]++;
    }
    const agreement = agreeingPairs / ((item.length * (item.length - 1)) / 2);
    for (const rating of new Set(item)) shares[rating] += seen[rating] / item.length;
    tally.ratings += item.length;
    tally.agreement += agreement;
    tally.weightedAgreement += agreement * item.length;
    first[item[0]]++;
    second[item[1]]++;
  }
  return tally;
}

export function addTally(total: RatingTally, part: RatingTally): void {
  total.items += part.items;
  total.ratings += part.ratings;
  total.agreement += part.agreement;
  total.weightedAgreement += part.weightedAgreement;
  for (let index = 0; index < total.counts.length; index++) {
    total.shares[index] += part.shares[index];
    total.counts[index] += part.counts[index];
    total.first[index] += part.first[index];
    total.second[index] += part.second[index];
  }
}

/** How often two ratings of one item are the same, averaged over items. */
export function exactAgreement({ agreement, items }: RatingTally): number {
  return agreement / items;
}

/** The agreement that a rater would reach by always giving the commonest class. */
export function majorityRate({ shares, items }: RatingTally): number {
  return Math.max(...shares) / items;
}

/** The same, with each item's first rating alone: for when that one is the reference. */
export function referenceMajorityRate({ first, items }: RatingTally): number {
  return Math.max(...first) / items;
}

/** Cohen (1960), for two raters in a fixed order. By chance, each draws from their own class shares. */
export function cohenKappa(tally: RatingTally): number {
  return beyondChance(exactAgreement(tally), dot(tally.first, tally.second) / tally.items ** 2);
}

/** Fleiss (1971). By chance, all draw from the pooled shares. Items weigh the same, however many rated them. */
export function fleissKappa(tally: RatingTally): number {
  return beyondChance(exactAgreement(tally), pooledChance(tally));
}

/** Like Fleiss' kappa, but ratings weigh the same, and chance draws without replacement. */
export function krippendorffAlpha({ weightedAgreement, counts, ratings }: RatingTally): number {
  return beyondChance(weightedAgreement / ratings, (dot(counts, counts) - ratings) / (ratings * (ratings - 1)));
}

/** Gwet (2008). Chance shrinks as one class takes over, where the kappas' chance grows. */
export function gwetAc1(tally: RatingTally): number {
  return beyondChance(exactAgreement(tally), (1 - pooledChance(tally)) / (tally.shares.length - 1));
}

function pooledChance({ shares, items }: RatingTally): number {
  return dot(shares, shares) / items ** 2;
}

function beyondChance(observed: number, chance: number): number {
  return (observed - chance) / (1 - chance);
}

function dot(left: Float64Array, right: Float64Array): number {
  return left.reduce((sum, value, index) => sum + value * right[index], 0);
}

/** For two raters: the first's class is the row, and the second's the column. */
export function confusionMatrix(items: readonly ItemRatings[], classes: number): number[][] {
  const counts = zeros(classes);
  for (const [row, column] of items) counts[row][column]++;
  return counts;
}

/** For any number of raters: every ordered pair of ratings of one item, so that the matrix is symmetric. */
export function pairedConfusionMatrix(items: readonly ItemRatings[], classes: number): number[][] {
  const counts = zeros(classes);
  for (const item of items) {
    const given = [...countsOf(item)];
    for (const [row, inRow] of given) {
      for (const [column, inColumn] of given) counts[row][column] += inRow * (row === column ? inRow - 1 : inColumn);
    }
  }
  return counts;
}

/** The value given more often than any other; undefined for a tie. */
export function consensus<Value>(values: readonly Value[]): Value | undefined {
  const [most, next] = [...countsOf(values)].sort(([, a], [, b]) => b - a);
  return most?.[1] === next?.[1] ? undefined : most[0];
}

function countsOf<Value>(values: readonly Value[]): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function zeros(size: number): number[][] {
  return Array.from({ length: size }, () => new Array(size).fill(0));
}

const MOST_UNITS = 1000;

/** Draws whole clusters with replacement, since the items of one conversation are not independent. */
export function resampledTallies(clusters: readonly RatingTally[], random: Random): RatingTally[] {
  const units = clusters.length > MOST_UNITS ? bundled(clusters, random) : clusters;
  return bootstrap([units.length], RESAMPLES, random, (drawn) => {
    const total = tallyOf([], clusters[0].counts.length);
    for (const unit of drawn) addTally(total, units[unit]);
    return total;
  });
}

/** Random bundles are as independent as their clusters, so they give the same spread at a bounded cost. */
function bundled(clusters: readonly RatingTally[], random: Random): RatingTally[] {
  const bundles = Array.from({ length: MOST_UNITS }, () => tallyOf([], clusters[0].counts.length));
  for (const [index, cluster] of shuffle([...clusters], random).entries())
    addTally(bundles[index % MOST_UNITS], cluster);
  return bundles;
}
