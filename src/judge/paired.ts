import { groupedInOrder } from "../io/grouping.ts";
import type { Estimate } from "../stats/bootstrap.ts";
import type { JudgedCase } from "./case.ts";
import type { Rubric } from "./rubric.ts";
import { type DimensionScores, meanOf, meanRow, rowOf, scoreParts, scoresOf } from "./score.ts";

/** The mean difference, and on how many vignettes the score was higher, lower and the same. */
export interface PairedChange extends Estimate {
  rose: number;
  fell: number;
  same: number;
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

/** `settings` is best first. Pairs without a vignette in common are left out. */
export function pairedDifferences(
  settings: ReadonlyMap<string, readonly JudgedCase[]>,
  rubric: Rubric,
  { reference, seed }: { reference?: string; seed: number },
): PairedDifference[] {
  const rows = [...settings].map(([name, cases]) => ({ name, byVignette: rowsByVignette(cases, rubric) }));
  const base = reference ?? (rows.length > MOST_FOR_ALL_PAIRS ? rows[0].name : undefined);
  const pairs = rows.flatMap((to, place) =>
    (base === undefined ? rows.slice(place + 1) : rows.filter(({ name }) => name === base && name !== to.name)).map(
      (from) => ({ from, to }),
    ),
  );
  return pairs.flatMap(({ from, to }) => {
    const differences = [...to.byVignette].flatMap(([vignette, after]) => {
      const before = from.byVignette.get(vignette);
      return before ? [after.map((value, place) => value - before[place])] : [];
    });
    if (differences.length === 0) return [];
    return {
      from: from.name,
      to: to.name,
      vignettes: differences.length,
      scores: changesIn(differences, rubric, seed),
    };
  });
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
  rubric: Rubric,
  seed: number,
): Record<string, PairedChange> {
  const scores = scoresOf(differences, rubric, seed);
  return Object.fromEntries(
    scoreParts(rubric).map(([name, places]) => {
      const changes = differences.map((row) => meanOf(places.map((place) => row[place])));
      const count = (test: (change: number) => boolean): number => changes.filter(test).length;
      const rose = count((change) => change > ROUNDING);
      const fell = count((change) => change < -ROUNDING);
      return [name, { ...scores[name], rose, fell, same: count(Number.isFinite) - rose - fell }];
    }),
  );
}
