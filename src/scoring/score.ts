import { mean, quantile, sampleStandardDeviation } from "simple-statistics";
import { contentHash, type Population } from "../fingerprint/population.ts";
import type { Measurements } from "../instruments/measurements.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { scoreNamesOf } from "../instruments/registry.ts";
import { bootstrap, drawnUnits, Z_95 } from "../stats/bootstrap.ts";
import { addRow } from "../stats/counts.ts";
import { type Random, sampleOf, seededRandom, shuffle } from "../stats/random.ts";
import { type Comparison, cutFor } from "./comparison.ts";
import { obstaclesTo } from "./obstacles.ts";
import type { HumanRange, Score, Scores } from "./result.ts";
import { type Outcomes, Scorer, valuesOf } from "./scorer.ts";

export interface Scored {
  /** The terms that it was scored on. */
  comparison: Comparison;
  scores: Scores;
  /** Of overall, for telling ranks apart. */
  standardError: number;
}

/** A setting's scores with their intervals and human ranges. Nothing but its own content seeds them. */
export function scoreSetting(
  setting: Population,
  comparison: Comparison,
  prepared = prepareScoring(setting, comparison),
): Scored {
  const people = comparison.baseline.conversations;
  const { outcomes } = prepared;
  const names = scoreNamesOf(comparison.method);
  const random = seededRandom("score", comparison.seed, contentHash(setting.conversations));
  const hasScores = names.some((name) => typeof outcomes[name] === "number");
  const resampled = hasScores ? resampledScores(prepared, random) : [];
  const human = hasScores ? humanDraws(prepared, setting.conversations, people, random) : [];

  const scoreOf = (name: ScoreName): Score => {
    const value = outcomes[name];
    if (typeof value === "string") return { value: null, reason: value };
    const margin = Z_95 * standardErrorOf(resampled, name);
    const [low, high] = [Math.max(0, value - margin), Math.min(100, value + margin)];
    return { value, low, high, human: rangeOf(valuesOf(human, name)) };
  };
  return {
    comparison,
    scores: Object.fromEntries(names.map((name) => [name, scoreOf(name)])) as Scores,
    standardError: standardErrorOf(resampled, "overall"),
  };
}

export interface Prepared {
  scorer: Scorer;
  turns: number;
  rows: ReturnType<Scorer["rows"]>;
  baselineRows: ReturnType<Scorer["rows"]>;
  baseline: Float64Array;
  outcomes: Outcomes;
}

/** Counts a setting and the baseline, and scores the one against the other. */
export function prepareScoring(
  setting: Population,
  comparison: Comparison,
  turns = cutFor(comparison, setting),
): Prepared {
  const scorer = new Scorer(comparison, obstaclesTo(setting, comparison));
  const rows = scorer.rows(setting.conversations, turns);
  const baselineRows = scorer.rows(comparison.baseline.conversations, turns);
  const baseline = scorer.cells.sum(baselineRows);
  return { scorer, turns, rows, baselineRows, baseline, outcomes: scorer.score(scorer.cells.sum(rows), baseline) };
}

export function standardErrorOf(draws: readonly Outcomes[], name: ScoreName): number {
  const values = valuesOf(draws, name);
  return values.length > 1 ? sampleStandardDeviation(values) : Number.NaN;
}

function rangeOf(values: number[]): HumanRange | null {
  if (values.length === 0) return null;
  const [low, median, high] = quantile(values, [0.05, 0.5, 0.95]);
  return { low, median, high };
}

/** A large sample's scores vary little, so fewer draws pin them down as closely. */
export function drawsFor(conversations: number): number {
  return Math.max(200, Math.min(1000, Math.round(40_000 / conversations)));
}

/** Scores that people get against other people, when they are as many, and no longer, than the setting. */
function humanDraws(
  { scorer, turns, baselineRows: whole }: Prepared,
  setting: readonly Measurements[],
  people: readonly Measurements[],
  random: Random,
): Outcomes[] {
  const lengths = setting.map(({ patientTurns }) => Math.min(patientTurns, turns));
  // For each length in the setting: how many conversations have it, and all the people cut to it.
  const groups = [...new Set(lengths)].map((length) => ({
    count: lengths.filter((each) => each === length).length,
    rows: people.map((person, index) =>
      length < Math.min(person.patientTurns, turns) ? scorer.row(person, length) : whole[index],
    ),
  }));

  const { cells } = scorer;
  const everyone = cells.sum(whole);
  const order = people.map((_, index) => index);
  const [drawn, rest] = [cells.sum([]), cells.sum([])];
  return Array.from({ length: drawsFor(setting.length) }, () => {
    drawn.fill(0);
    // Too few would be left to stand for the baseline, so both sides are drawn with replacement.
    if (setting.length > people.length / 2) {
      const some = (count: number): Int32Array => drawnUnits(people.length, count, random);
      for (const { count, rows } of groups) cells.sumOfDrawn(rows, some(count), drawn);
      return scorer.score(drawn, cells.sumOfDrawn(whole, some(people.length), rest.fill(0)));
    }
    shuffle(order, random, setting.length);
    rest.set(everyone);
    let place = 0;
    for (const { count, rows } of groups) {
      for (const end = place + count; place < end; place++) {
        addRow(drawn, rows[order[place]], 1);
        addRow(rest, whole[order[place]], -1);
      }
    }
    return scorer.score(drawn, rest);
  });
}

/** Scores of the setting's conversations drawn with replacement, against the fixed baseline. */
export function resampledScores({ scorer, rows, baseline }: Prepared, random: Random): Outcomes[] {
  const counts = scorer.cells.sum([]);
  return bootstrap([rows.length], drawsFor(rows.length), random, (drawn) =>
    scorer.score(scorer.cells.sumOfDrawn(rows, drawn, counts.fill(0)), baseline),
  );
}

/** The mean overall of subsamples of `size` conversations, drawn without replacement; undefined if none has one. */
export function subsampledOverall(
  { scorer, rows, baseline }: Prepared,
  size: number,
  draws: number,
  random: Random,
): number | undefined {
  const subsamples = Array.from({ length: rows.length > size ? draws : 1 }, () =>
    scorer.score(scorer.cells.sum(sampleOf(rows, size, random)), baseline),
  );
  const overalls = valuesOf(subsamples, "overall");
  return overalls.length > 0 ? mean(overalls) : undefined;
}
