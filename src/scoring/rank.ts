import { mean } from "simple-statistics";
import { contentHash, type Population } from "../fingerprint/population.ts";
import { distrustOf } from "../instruments/habits/integrity.ts";
import { Z_95 } from "../stats/bootstrap.ts";
import { sampleOf, seededRandom } from "../stats/random.ts";
import { type Comparison, cutFor } from "./comparison.ts";
import type { Ranking } from "./result.ts";
import { drawsFor, prepareScoring, resampledScores, type Scored, standardErrorOf } from "./score.ts";
import { valuesOf } from "./scorer.ts";

interface Standing {
  setting: Population;
  overall: number;
  standardError: number;
}

/**
 * Ranks the settings that have an overall. Short conversations score high and small samples low, so settings that
 * differ in either are ranked on the turns that all share, at the smallest one's size.
 */
export function rankSettings(
  scored: ReadonlyMap<Population, Scored>,
  comparison: Comparison,
): { rankings: Map<Population, Ranking>; warnings: string[] } {
  const own = [...scored].flatMap(([setting, { scores, standardError }]) =>
    scores.overall.value === null ? [] : [{ setting, overall: scores.overall.value, standardError }],
  );
  const settings = own.map(({ setting }) => setting);
  const turns = cutFor(comparison, ...settings);
  const conversations = Math.min(...settings.map((setting) => setting.conversations.length));
  const isUneven = (setting: Population): boolean =>
    setting.conversations.length > conversations || cutFor(comparison, setting) > turns;

  // Scores that are relative to the run do not carry over to a subsample of it.
  const needsMatching = !comparison.method.isRelative && settings.some(isUneven);
  const matched = own.map((standing) =>
    needsMatching && isUneven(standing.setting) ? match(standing, comparison, turns, conversations) : standing,
  );
  const isMatched = matched.every((standing) => standing !== undefined);
  const standings = isMatched ? matched : own;

  // Nonsense can score well, so a setting with an integrity fault ranks below every sound one, and ties with none of them.
  const untrusted = new Set(settings.filter(({ conversations }) => distrustOf(conversations)));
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
  return { rankings, warnings: isMatched ? [] : [unmatched] };
}

function match(standing: Standing, comparison: Comparison, turns: number, size: number): Standing | undefined {
  const { setting } = standing;
  const prepared = prepareScoring(setting, comparison, turns);
  const { scorer, rows, baseline, outcomes } = prepared;
  if (typeof outcomes.overall === "string") return undefined;
  const random = seededRandom("rank", comparison.seed, contentHash(setting.conversations));
  const subsamples = Array.from({ length: rows.length > size ? drawsFor(size) : 1 }, () =>
    scorer.score(scorer.cells.sum(sampleOf(rows, size, random)), baseline),
  );
  const overalls = valuesOf(subsamples, "overall");
  if (overalls.length === 0) return undefined;
  const standardError =
    turns < cutFor(comparison, setting)
      ? standardErrorOf(resampledScores(prepared, random), "overall")
      : standing.standardError;
  return { setting, overall: mean(overalls), standardError };
}

function differ(first: Standing, second: Standing): boolean {
  return Math.abs(first.overall - second.overall) > Z_95 * Math.hypot(first.standardError, second.standardError);
}
