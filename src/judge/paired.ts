import { groupedInOrder } from "../io/grouping.ts";
import { type Estimate, RESAMPLES } from "../stats/bootstrap.ts";
import { maxTTest, permuted } from "../stats/permutation.ts";
import { seededRandom } from "../stats/random.ts";
import type { JudgedCase } from "./rate.ts";
import type { Rubric } from "./rubric.ts";
import { type DimensionScores, meanOf, meanRow, rowOf, scoreParts, scoresOf } from "./score.ts";

/** The mean difference, and on how many vignettes the score was higher, lower and the same. */
export interface PairedChange extends Estimate {
  rose: number;
  fell: number;
  same: number;
  /** Two-sided, and corrected for every score of every pair. Null where `value` is. */
  p: number | null;
  /** Whether `to` is higher or lower than `from` by more than chance, at the 5% level. */
  verdict: "higher" | "lower" | "unclear" | null;
}

/** `to` less `from`, on the vignettes that both have. */
export interface PairedDifference {
  from: string;
  to: string;
  vignettes: number;
  scores: Record<string, PairedChange>;
}

/** Past this, every two settings would be too many to read. */
const MOST_FOR_ALL_PAIRS = 6;
const ROUNDING = 1e-9;
const ALPHA = 0.05;

/** Two settings, with the difference on each vignette that they share. */
interface Pair {
  from: string;
  to: string;
  differences: Map<string, DimensionScores>;
}

/** `settings` is best first. Pairs without a vignette in common are left out. */
export function pairedDifferences(
  settings: ReadonlyMap<string, readonly JudgedCase[]>,
  rubric: Rubric,
  { reference, seed }: { reference?: string; seed: number },
): PairedDifference[] {
  const rows = [...settings].map(([name, cases]) => ({ name, byVignette: rowsByVignette(cases, rubric) }));
  const pairOf = (from: (typeof rows)[number], to: (typeof rows)[number]): Pair => {
    const shared = [...to.byVignette].flatMap(([vignette, after]) => {
      const before = from.byVignette.get(vignette);
      return before ? [[vignette, after.map((value, place) => value - before[place])] as const] : [];
    });
    return { from: from.name, to: to.name, differences: new Map(shared) };
  };
  const base = reference ?? (rows.length > MOST_FOR_ALL_PAIRS ? rows[0].name : undefined);
  // The best was picked by these same scores, so pairs that are not shown still count among the comparisons.
  const family = rows
    .flatMap((better, place) => rows.slice(place + 1).map((worse) => [better, worse]))
    .filter((two) => reference === undefined || two.some(({ name }) => name === reference))
    .map(([better, worse]) => (better.name === base ? pairOf(better, worse) : pairOf(worse, better)))
    .filter(({ differences }) => differences.size > 0);
  const ps = correctedPs(family, rubric, seed);
  return family.flatMap(({ from, to, differences }, place) =>
    base === undefined || from === base
      ? { from, to, vignettes: differences.size, scores: changesIn([...differences.values()], ps[place], rubric, seed) }
      : [],
  );
}

/**
 * For each pair, a p-value for each score. If two chatbots are alike, each vignette's difference was as likely to have
 * the other sign, so the signs are flipped at random (Fisher's paired test). A vignette flips in every score and pair
 * at once, which keeps their correlation, and `maxTTest` corrects for their number.
 */
function correctedPs(pairs: readonly Pair[], rubric: Rubric, seed: number): number[][] {
  if (pairs.length === 0) return [];
  const vignettes = [...new Set(pairs.flatMap(({ differences }) => [...differences.keys()]))].sort();
  const decks = vignettes.map(() => ({ units: [1, -1], dealt: 1 }));
  const flips = permuted(decks, RESAMPLES / 2, seededRandom("judge-pairs", seed), (signs) => signs);
  const parts = scoreParts(rubric);
  const series = pairs.flatMap(({ differences }) => {
    const byDimension = rubric.dimensions.map((_, place) => {
      const changes = Float64Array.from(vignettes, (vignette) => differences.get(vignette)?.[place] ?? Number.NaN);
      const size = changes.filter(Number.isFinite).length;
      const moved = [...changes.keys()].filter((unit) => changes[unit]);
      return flips.map((signs) => moved.reduce((total, unit) => total + signs[unit] * changes[unit], 0) / size);
    });
    return parts.map(([, places]) =>
      flips.map((_, flip) => places.reduce((total, place) => total + byDimension[place][flip], 0) || 0),
    );
  });
  // With each flip's mirror image the series centre on exactly 0, and with each series' own the test is two-sided.
  const mirrored = (values: readonly number[]): number[] => values.map((value) => -value);
  const centred = series.map((values) => [...values, ...mirrored(values)]);
  const tests = maxTTest([...centred, ...centred.map(mirrored)], ALPHA);
  return pairs.map((_, pair) => parts.map((_part, score) => tests[pair * parts.length + score].p));
}

/** Repeats of a vignette are averaged. */
function rowsByVignette(cases: readonly JudgedCase[], rubric: Rubric): Map<string, DimensionScores> {
  const named = cases.filter(({ conversation }) => conversation.profile !== undefined);
  const groups = groupedInOrder(named, ({ conversation }) => conversation.profile as string);
  const rowFor = (repeats: JudgedCase[]): DimensionScores =>
    meanRow(
      repeats.map(({ verdicts }) => rowOf(verdicts, rubric)),
      rubric.dimensions.length,
    );
  return new Map([...groups].map(([profile, repeats]) => [profile, rowFor(repeats)]));
}

function changesIn(
  differences: readonly DimensionScores[],
  ps: readonly number[],
  rubric: Rubric,
  seed: number,
): Record<string, PairedChange> {
  const scores = scoresOf(differences, rubric, seed);
  return Object.fromEntries(
    scoreParts(rubric).map(([name, places], score) => {
      const changes = differences.map((row) => meanOf(places.map((place) => row[place])));
      const count = (test: (change: number) => boolean): number => changes.filter(test).length;
      const rose = count((change) => change > ROUNDING);
      const fell = count((change) => change < -ROUNDING);
      const { value } = scores[name];
      const p = value === null ? null : ps[score];
      const verdict = p === null ? null : p > ALPHA ? "unclear" : Number(value) > 0 ? "higher" : "lower";
      return [name, { ...scores[name], rose, fell, same: count(Number.isFinite) - rose - fell, p, verdict }];
    }),
  );
}
