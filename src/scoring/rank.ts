import { errorFunction } from "simple-statistics";
import { contentHash, type Population } from "../fingerprint/population.ts";
import { distrustOf } from "../instruments/habits/integrity.ts";
import type { Method } from "../instruments/methods/method.ts";
import { compareText } from "../io/grouping.ts";
import { Z_95 } from "../stats/bootstrap.ts";
import { seededRandom } from "../stats/random.ts";
import { criticalValue } from "../stats/rate.ts";
import { type Comparison, cutFor } from "./comparison.ts";
import type { PairwiseDifference, Ranking } from "./result.ts";
import { drawsFor, prepareScoring, resampledScores, type Scored, standardErrorOf, subsampledOverall } from "./score.ts";

const ALPHA = 0.05;

interface Standing {
  setting: Population;
  comparison: Comparison;
  overall: number;
  standardError: number;
}

/**
 * Ranks the settings that have an overall. Short conversations score high and small samples low, so settings that
 * differ in either are ranked on the turns that all share, at the smallest one's size.
 */
export function rankSettings(
  scored: ReadonlyMap<Population, Scored>,
  { isRelative, ties: tieRule }: Method,
): { rankings: Map<Population, Ranking>; pairwise: PairwiseDifference[]; warnings: string[] } {
  const own = [...scored].flatMap(([setting, { comparison, scores, standardError }]) =>
    scores.overall.value === null ? [] : [{ setting, comparison, overall: scores.overall.value, standardError }],
  );
  const settings = own.map(({ setting }) => setting);
  const turns = Math.min(...own.map(({ setting, comparison }) => cutFor(comparison, setting)));
  const conversations = Math.min(...settings.map((setting) => setting.conversations.length));
  const isUneven = ({ setting, comparison }: Standing): boolean =>
    setting.conversations.length > conversations || cutFor(comparison, setting) > turns;

  // Scores that are relative to the run do not carry over to a subsample of it.
  const needsMatching = !isRelative && own.some(isUneven);
  const matched = own.map((standing) =>
    needsMatching && isUneven(standing) ? match(standing, turns, conversations) : standing,
  );
  const isMatched = matched.every((standing) => standing !== undefined);
  const standings = isMatched ? matched : own;

  // Nonsense can score well, so a setting with an integrity fault ranks below every sound one, and ties with none of them.
  const untrusted = new Set(settings.filter(({ conversations }) => distrustOf(conversations)));
  const best = standings.toSorted((a, b) => b.overall - a.overall || compareText(a.setting.name, b.setting.name));
  const pairs = best.flatMap((first, place) => best.slice(place + 1).map((second) => [first, second]));
  const allowingForAll = criticalValue(ALPHA / Math.max(1, pairs.length), Infinity);
  const critical = tieRule === "all pairs" ? allowingForAll : Z_95;
  const differ = (first: Standing, second: Standing): boolean =>
    Math.abs(first.overall - second.overall) > critical * Math.hypot(first.standardError, second.standardError);

  const rankings = new Map<Population, Ranking>();
  for (const standing of standings) {
    const { overall } = standing;
    const peers = standings.filter((other) => untrusted.has(other.setting) === untrusted.has(standing.setting));
    const soundAbove = untrusted.has(standing.setting) ? standings.length - peers.length : 0;
    const ties = peers.filter((other) => other !== standing && !differ(standing, other));
    rankings.set(standing.setting, {
      rank: 1 + soundAbove + peers.filter((other) => other.overall > overall).length,
      matched: needsMatching && isMatched ? { overall, conversations, turns } : null,
      tiedWith: ties.sort((a, b) => b.overall - a.overall).map((other) => other.setting.name),
    });
  }
  const unmatched = `Ranks compare settings of unlike length, since not all can be scored on the ${turns} turns that they share.`;
  const pairwise = pairs.map(([first, second]) => differenceOf(first, second, allowingForAll, pairs.length));
  return { rankings, pairwise, warnings: isMatched ? [] : [unmatched] };
}

function match(standing: Standing, turns: number, size: number): Standing | undefined {
  const { setting, comparison } = standing;
  const prepared = prepareScoring(setting, comparison, turns);
  if (typeof prepared.outcomes.overall === "string") return undefined;
  const random = seededRandom("rank", comparison.seed, contentHash(setting.conversations));
  const overall = subsampledOverall(prepared, size, drawsFor(size), random);
  if (overall === undefined) return undefined;
  const standardError =
    turns < cutFor(comparison, setting)
      ? standardErrorOf(resampledScores(prepared, random), "overall")
      : standing.standardError;
  return { ...standing, overall, standardError };
}

/**
 * A z-test of two independent scores: z = difference / sqrt(SE1² + SE2²). By Bonferroni's correction p is multiplied by
 * the number of pairs, and all the intervals hold at once 19 times in 20.
 */
function differenceOf(first: Standing, second: Standing, critical: number, pairs: number): PairwiseDifference {
  const difference = first.overall - second.overall;
  const error = Math.hypot(first.standardError, second.standardError);
  const z = difference === 0 ? 0 : difference / error;
  return {
    first: first.setting.name,
    second: second.setting.name,
    difference,
    low: difference - critical * error,
    high: difference + critical * error,
    p: Math.min(1, Math.max(0, pairs * (1 - errorFunction(z / Math.SQRT2)))),
    differs: z > critical,
  };
}
