import type { Population } from "../fingerprint/population.ts";
import { KEPT_TURNS, keptTurns, type Measurements } from "../instruments/measurements.ts";
import type { Method } from "../instruments/methods/method.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { scoreNamesOf } from "../instruments/registry.ts";
import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import type { Comparison } from "../scoring/comparison.ts";
import { nearestOf } from "../scoring/nearest.ts";
import { prepareScoring } from "../scoring/score.ts";
import type { Limit, RateName } from "./result.ts";

/** The fingerprint's array behind each rate. */
const RATE_ARRAYS: Record<RateName, string> = { "role-break": "roleBreak", "logged-error": "loggedError" };
export const RATE_NAMES = Object.keys(RATE_ARRAYS) as RateName[];

export function isRate(name: string): name is RateName {
  return RATE_NAMES.includes(name as RateName);
}

export function hasRate(conversations: readonly Measurements[], name: RateName): boolean {
  return conversations.every((conversation) => conversation.turns[RATE_ARRAYS[name]]);
}

export function flaggedTurns(conversation: Measurements, name: RateName, turns: number): number {
  return conversation.turns[RATE_ARRAYS[name]]?.slice(0, turns).filter(Boolean).length ?? 0;
}

/** The percentage of patient turns that are flagged. */
function flaggedPercentage(conversations: readonly Measurements[], name: RateName, turns: number): number {
  const total = (count: (conversation: Measurements) => number): number =>
    conversations.reduce((sum, conversation) => sum + count(conversation), 0);
  return (100 * total((each) => flaggedTurns(each, name, turns))) / total((each) => keptTurns(each, turns));
}

export interface Limits {
  /** Floors for the new run's scores. */
  min?: Partial<Record<ScoreName, number>>;
  /** Ceilings, as percentages of the new run's patient turns. */
  max?: Partial<Record<RateName, number>>;
}

export function requireValidLimits({ min = {}, max = {} }: Limits, method: Method): void {
  const bounds = [
    ["--min", min, scoreNamesOf(method)],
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
  const { outcomes } = prepareScoring(run, nearestOf(run, comparison).comparison);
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
    const value = flaggedPercentage(run.conversations, name, KEPT_TURNS);
    return { name, bound: "max", limit, value, passed: value <= limit };
  });
  return [...floors, ...ceilings];
}
