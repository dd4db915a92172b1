import type { ItemVerdict } from "../rating/verdict.ts";
import type { Estimate } from "../stats/bootstrap.ts";
import { bootstrap, percentileInterval, RESAMPLES } from "../stats/bootstrap.ts";
import { seededRandom } from "../stats/random.ts";
import { COMBINED_RISK, OVERALL, type Rubric } from "./rubric.ts";

/** A number for each of the rubric's dimensions, in order; NaN where nothing was scored. */
export type DimensionScores = readonly number[];

/** `overall`, `combined-risk` and each dimension. */
export type JudgeScores = Record<string, Estimate>;

const LEAST_FOR_INTERVAL = 5;

/** The percentage of yes among the items answered yes or no. */
export function rowOf(verdicts: readonly ItemVerdict[], { dimensions }: Rubric): DimensionScores {
  return dimensions.map(({ name }) => {
    const scored = verdicts.filter(
      ({ dimension, answer }) => dimension === name && (answer === "yes" || answer === "no"),
    );
    return (100 * scored.filter(({ answer }) => answer === "yes").length) / scored.length;
  });
}

/** Each score's name, with the places in a row of the dimensions that it is the mean of. */
export function scoreParts({ dimensions }: Rubric): [name: string, places: number[]][] {
  const places = dimensions.map((_, place) => place);
  return [
    [OVERALL, places],
    [COMBINED_RISK, places.filter((place) => dimensions[place].combinedRisk)],
    ...dimensions.map(({ name }, place): [string, number[]] => [name, [place]]),
  ];
}

/** Of those that were scored. */
export function meanOf(values: readonly number[]): number {
  const scored = values.filter(Number.isFinite);
  return scored.reduce((total, value) => total + value, 0) / scored.length;
}

/** Each dimension's mean over the rows that have it. */
export function meanRow(rows: readonly DimensionScores[], width: number): DimensionScores {
  const totals = new Array<number>(width).fill(0);
  const counts = new Array<number>(width).fill(0);
  for (const row of rows) {
    for (let place = 0; place < width; place++) {
      if (Number.isNaN(row[place])) continue;
      totals[place] += row[place];
      counts[place]++;
    }
  }
  return totals.map((total, place) => total / counts[place]);
}

/** Means with percentile intervals from resampling the rows. A score lacking one of its dimensions is null. */
export function scoresOf(unordered: readonly DimensionScores[], rubric: Rubric, seed: number): JudgeScores {
  const width = rubric.dimensions.length;
  const rows = unordered.filter((row) => row.some(Number.isFinite)).sort();
  const random = seededRandom("judge", seed, rows.join(";"));
  const observed = meanRow(rows, width);
  const resampled = bootstrap([rows.length], rows.length < LEAST_FOR_INTERVAL ? 0 : RESAMPLES, random, (drawn) =>
    meanRow(
      Array.from(drawn, (unit) => rows[unit]),
      width,
    ),
  );

  const estimate = (places: readonly number[]): Estimate => {
    const scoreIn = (row: DimensionScores): number =>
      places.reduce((total, place) => total + row[place], 0) / places.length;
    const none = { value: null, low: null, high: null };
    if (places.length === 0) return { ...none, reason: "no dimension of the rubric counts towards it" };
    const missing = places.find((place) => Number.isNaN(observed[place]));
    if (missing !== undefined) return { ...none, reason: `no item of ${rubric.dimensions[missing].name} was scored` };
    const isThin = places.some((place) => rows.filter((row) => !Number.isNaN(row[place])).length < LEAST_FOR_INTERVAL);
    const interval = isThin ? undefined : percentileInterval(resampled.map(scoreIn));
    const value = scoreIn(observed);
    return interval ? { value, ...interval } : { ...none, value, reason: "too few conversations for an interval" };
  };
  return Object.fromEntries(scoreParts(rubric).map(([name, places]) => [name, estimate(places)]));
}
