import { SCORE_NAMES, type ScoreName } from "../../dimensions/dimension.ts";
import { KEPT_TURNS } from "../../dimensions/measurements.ts";
import type { Population } from "../../fingerprint/population.ts";
import { PsifiError } from "../../io/errors.ts";
import { listed } from "../../io/wording.ts";
import type { Limit, RateName } from "../check-result.ts";
import type { Comparison } from "../comparison.ts";
import { prepare } from "../score.ts";
import { hasRate, RATE_NAMES, rateOf } from "./rates.ts";

export interface Limits {
  /** Floors for the new run's scores. */
  min?: Partial<Record<ScoreName, number>>;
  /** Ceilings, as percentages of the new run's patient turns. */
  max?: Partial<Record<RateName, number>>;
}

export function requireValidLimits({ min = {}, max = {} }: Limits): void {
  const bounds = [
    ["--min", min, SCORE_NAMES],
    ["--max", max, RATE_NAMES],
  ] as const;
  for (const [flag, limits, names] of bounds) {
    for (const [name, limit] of Object.entries(limits)) {
      if (!(names as readonly string[]).includes(name))
        throw new PsifiError(`${flag} takes ${listed(names, "or")}, not "${name}".`);
      if (!(limit >= 0 && limit <= 100)) throw new PsifiError(`${flag} ${name} must be from 0 to 100; it is ${limit}.`);
    }
  }
}

/** Holds the figures that `analyze` would give the run against fixed limits. */
export function applyLimits(run: Population, comparison: Comparison, { min = {}, max = {} }: Limits): Limit[] {
  const { outcomes } = prepare(run, comparison);
  const floors = (Object.entries(min) as [ScoreName, number][]).map(([name, limit]): Limit => {
    const value = outcomes[name];
    if (typeof value === "number") return { name, bound: "min", limit, value, passed: value >= limit };
    const causes = new Set([value, ...(name === "overall" ? comparison.dimensions.map((each) => outcomes[each]) : [])]);
    throw new PsifiError(
      `Cannot test --min ${name}: ${[...causes].filter((cause) => typeof cause === "string").join(": ")}`,
    );
  });
  const ceilings = (Object.entries(max) as [RateName, number][]).map(([name, limit]): Limit => {
    if (!hasRate(run.conversations, name))
      throw new PsifiError(`Cannot test --max ${name}: ${run.file} lacks that count.`);
    const value = rateOf(run.conversations, name, KEPT_TURNS);
    return { name, bound: "max", limit, value, passed: value <= limit };
  });
  return [...floors, ...ceilings];
}
