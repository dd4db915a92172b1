import type { Dimension, PlainStatistic } from "../instruments/dimensions/dimension.ts";
import type { Measurements } from "../instruments/measurements.ts";
import { largest } from "../io/grouping.ts";

/** Which plain statistic lies behind a dimension's score. Figures are compared as printed, so that the words hold. */

type Run = readonly Measurements[];

/** The statistic that moved furthest from people's if the score fell, or furthest towards it if the score rose. */
export function whatMoved(
  dimension: Dimension,
  runs: Record<"old" | "new" | "people", Run>,
  turns: number,
  change: number,
): string {
  const moves = printedFigures(dimension, [runs.old, runs.new, runs.people], turns).map(({ statistic, values }) => {
    const [old, next, human] = values;
    const added = statistic.cost(next, human) - statistic.cost(old, human);
    // Overshooting people's figure may cost more on a log scale and yet look nearer.
    const looksFurther = Math.abs(next - human) - Math.abs(old - human);
    return { statistic, values, size: added * looksFurther > 0 ? (change > 0 ? -added : added) : 0 };
  });
  const best = moves.length > 0 ? largest(moves, ({ size }) => size) : undefined;
  // Where the score is as it was, any figure shows that.
  if (!best || (best.size <= 0 && change !== 0)) return "no one average accounts for it";
  const { name, unit = "", verb = "have" } = best.statistic;
  const [old, next, human] = best.values.map((value) => printed(best.statistic, value));
  return `${name} went from ${old} to ${next}${unit === "%" ? "" : unit}; people ${verb} ${human}`;
}

/** The statistic that costs a setting most, beside people's. */
export function widestGap(dimension: Dimension, setting: Run, people: Run, turns: number): string | undefined {
  const gaps = printedFigures(dimension, [setting, people], turns);
  if (gaps.length === 0) return undefined;
  const { statistic, values } = largest(gaps, (gap) => gap.statistic.cost(gap.values[0], gap.values[1]));
  const { name, unit = "", verb = "have" } = statistic;
  const [own, human] = values.map((value) => printed(statistic, value));
  return `${name}: ${own}${unit === "%" ? "" : unit}, where people ${verb} ${human}`;
}

/** Each statistic that every run has, with the runs' values. */
function printedFigures(
  dimension: Dimension,
  runs: readonly Run[],
  turns: number,
): { statistic: PlainStatistic; values: number[] }[] {
  const sides = runs.map((run) => dimension.statistics(dimension.describe(run, turns)));
  return sides[0].flatMap((statistic) => {
    const values = sides.flatMap((side) => side.find(({ name }) => name === statistic.name)?.value ?? []);
    if (values.length < runs.length) return [];
    return { statistic, values: values.map((value) => Number(value.toFixed(statistic.decimals ?? 0))) };
  });
}

function printed({ decimals = 0, unit }: PlainStatistic, value: number): string {
  return value.toFixed(decimals) + (unit === "%" ? unit : "");
}
