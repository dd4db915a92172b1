/** Fixed floors and ceilings, held against the new run alone. */

import type { Population } from "../fingerprint/population.ts";
import { type HabitRate, isCounted, percentageOf } from "../instruments/habits/habits.ts";
import { distrustOf, integrityVerdicts } from "../instruments/habits/integrity.ts";
import { KEPT_TURNS } from "../instruments/measurements.ts";
import type { Method } from "../instruments/methods/method.ts";
import { HABIT_COUNTERS, type ScoreName, scoreNamesOf } from "../instruments/registry.ts";
import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import type { Comparison } from "../scoring/comparison.ts";
import { nearestOf } from "../scoring/nearest.ts";
import { prepareScoring } from "../scoring/score.ts";
import type { Coverage, Limit, RateName } from "./result.ts";

/** Every rate that psifi counts today. A snapshot may have fewer. */
export const NEWEST_RATES: readonly HabitRate[] = HABIT_COUNTERS[0].rates;

export function rateNamed(name: string): HabitRate | undefined {
  return NEWEST_RATES.find((rate) => rate.name === name);
}

export function isRate(name: string): name is RateName {
  return rateNamed(name) !== undefined;
}

/** The rates that a run was measured for. */
export function ratesOf({ signature }: Population): readonly HabitRate[] {
  return HABIT_COUNTERS.find(({ version }) => version === signature.habits)?.rates ?? [];
}

export function upgradeCommand({ file }: Population): string {
  return `psifi fingerprint TRANSCRIPTS --save ${file ?? "SNAPSHOT"}`;
}

export interface Limits {
  /** Floors for the new run's scores, and as percentages for its coverage and its talk of a topic. */
  min?: Partial<Record<ScoreName | RateName | "coverage", number>>;
  /** Ceilings for the percentages of faults, such as role breaks. */
  max?: Partial<Record<RateName, number>>;
}

export function requireValidLimits({ min = {}, max = {} }: Limits, method: Method): void {
  const rates = (regression: HabitRate["regression"]): string[] =>
    NEWEST_RATES.filter((rate) => rate.regression === regression).map(({ name }) => name);
  const bounds: [string, object, string[]][] = [
    ["min", min, [...scoreNamesOf(method), "coverage", ...rates("fall")]],
    ["max", max, rates("rise")],
  ];
  for (const [bound, limits, names] of bounds) {
    // A number or a Map has no entries, and would pass for no limit at all.
    if (Object.prototype.toString.call(limits) !== "[object Object]") {
      throw new PsifiError(`${bound} must give a number for each name, such as { "${names[0]}": 60 }.`);
    }
    for (const [name, limit] of Object.entries(limits)) {
      if (!names.includes(name)) throw new PsifiError(`--${bound} takes ${listed(names, "or", 20)}, not "${name}".`);
      if (typeof limit === "number" && limit >= 0 && limit <= 100) continue;
      const given = typeof limit === "string" ? `the text "${limit}"` : limit;
      throw new PsifiError(`--${bound} ${name} must be from 0 to 100, as a number; it is ${given}.`);
    }
  }
}

/**
 * Shuffled words score as well as people do, so a floor on a score means nothing for a run with an integrity fault.
 * Such a floor brings a ceiling on the fault with it, unless the user has set one or the old run had the fault too.
 */
export function withImpliedCeilings({ min = {}, max }: Limits, next: Population, old?: Population): Limits {
  if (Object.keys(min).every((name) => isRate(name) || name === "coverage")) return { min, max };
  const known: readonly string[] = (old && distrustOf(old.conversations)?.faults) ?? [];
  const ceilings = integrityVerdicts(next.conversations)
    .filter(({ check, isFaulty }) => isFaulty && !known.includes(check.name))
    .map(({ check }) => [check.name, check.faulty]);
  return { min, max: { ...Object.fromEntries(ceilings), ...max } };
}

/** Holds the figures that `analyze` would give the run against fixed limits. */
export function applyLimits(run: Population, comparison: Comparison, coverage: Coverage, limits: Limits): Limit[] {
  return (["min", "max"] as const).flatMap((bound) =>
    (Object.entries(limits[bound] ?? {}) as [Limit["name"], number][]).map(([name, limit]): Limit => {
      const value =
        name === "coverage"
          ? (100 * coverage.covered) / coverage.of
          : isRate(name)
            ? rateIn(run, rateNamed(name) as HabitRate)
            : scoreIn(run, name, comparison);
      if (typeof value === "string") throw new PsifiError(`Cannot test --${bound} ${name}: ${value}`);
      return { name, bound, limit, value, passed: bound === "min" ? value >= limit : value <= limit };
    }),
  );
}

/** The score, or why there is none. */
function scoreIn(run: Population, name: ScoreName, comparison: Comparison): number | string {
  const { outcomes } = prepareScoring(run, nearestOf(run, comparison).comparison);
  const value = outcomes[name];
  if (typeof value === "number") return value;
  const causes = new Set([value, ...(name === "overall" ? comparison.dimensions.map((each) => outcomes[each]) : [])]);
  return [...causes].filter((cause) => typeof cause === "string").join(": ");
}

/** The percentage, or why there is none. */
function rateIn(run: Population, rate: HabitRate): number | string {
  // An older version may have an array of the same name, counted another way.
  const own = ratesOf(run).find(({ name }) => name === rate.name);
  if (own && isCounted(own, run.conversations)) {
    return percentageOf(own, run.conversations, KEPT_TURNS) ?? `the new run has no ${own.of}.`;
  }
  return (
    `${run.file ?? "the new run, measured as its snapshot was,"} lacks that count. ` +
    `Save the fingerprint again: ${upgradeCommand(run)}`
  );
}
