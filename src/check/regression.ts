import { byContent, contentHash, type Entry, type Population } from "../fingerprint/population.ts";
import { keptTurns } from "../instruments/measurements.ts";
import { LEAST_CONVERSATIONS } from "../instruments/methods/method.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { largest } from "../io/grouping.ts";
import { whatMoved } from "../scoring/causes.ts";
import { type Comparison, cutFor } from "../scoring/comparison.ts";
import { obstaclesTo } from "../scoring/obstacles.ts";
import { Scorer } from "../scoring/scorer.ts";
import { bootstrap } from "../stats/bootstrap.ts";
import type { CountRow, Counts } from "../stats/counts.ts";
import type { Deck } from "../stats/permutation.ts";
import { type AdjustedChange, maxTTest, narrowed, permuted } from "../stats/permutation.ts";
import { type Random, seededRandom } from "../stats/random.ts";
import { requireEnough, requireSameHabits, requireScores, tooFew } from "./guards.ts";
import { flaggedTurns, isRate, RATE_NAMES } from "./limits.ts";
import type { Pairing, Stratum } from "./pairing.ts";
import type { Change, FigureName, RateName, RegressionTest, Verdict } from "./result.ts";

export type Thresholds = Pick<RegressionTest, "alpha" | "tolerance" | "detect">;

/** A normal variable stays under this 4 times in 5. */
const Z_POWER = 0.8416;
const NOISE_DRAWS = 400;

/**
 * Tests every score and rate at once, and throws if it could not catch a regression in one.
 *
 * The null hypothesis is that both runs come from one simulator. Conversations are then exchangeable between the runs
 * within a profile, so they are dealt again within each stratum, and each deal is scored against the same baseline. The
 * statistic is new minus old. `maxTTest` corrects for the number of figures, so `alpha` bounds the chance of any false
 * alarm. A score is biased down in a small sample, and so the change is taken from the mean over the deals, not from 0.
 */
export function testRegression(
  before: Population,
  after: Population,
  pairing: Pairing,
  comparison: Comparison,
  thresholds: Thresholds,
): RegressionTest {
  requireEnough(pairing, thresholds.alpha);
  const { strata, ...design } = pairing;
  const tested = (run: Population, side: "old" | "new"): Population => ({
    ...run,
    conversations: strata.flatMap((stratum) => stratum[side].flat()).sort(byContent),
  });
  const [old, next] = [tested(before, "old"), tested(after, "new")];
  // Fixed before permuting, or a change of length alone would move the scores.
  const turns = cutFor(comparison, old, next);
  requireScores(old, "old", comparison, turns);
  requireScores(next, "new", comparison, turns);

  const people = comparison.baseline.conversations;
  const scores: ScoreName[] = ["overall", ...comparison.dimensions];
  requireSameHabits(old, next);
  const rates = RATE_NAMES;
  const names: FigureName[] = [...scores, ...rates];
  const permutations = Math.max(2000, Math.ceil(100 / thresholds.alpha)) - 1;
  const random = seededRandom(
    "check",
    comparison.seed,
    contentHash(old.conversations),
    contentHash(next.conversations),
  );
  const scorer = new Scorer(comparison, obstaclesTo(next, comparison));
  const experiment = new Experiment(scorer, { people, strata, turns, scores, rates });
  const splits = experiment.permute(permutations, random);
  const gains = gainsOf(names, splits);
  const adjusted = maxTTest(gains, thresholds.alpha);
  const isSignificant = adjusted.map(({ p }) => p <= thresholds.alpha);
  const isWorst = (index: number): boolean =>
    adjusted[index].value < -thresholds.tolerance && gains[index].every((gain) => !(gain < gains[index][0] - 1e-9));
  const worst = scores.find((_, index) => isWorst(index));
  if (worst && !adjusted.some(({ value, p }) => value < 0 && p <= thresholds.alpha)) {
    throw tooFew(pairing, `${worst} fell as far as any split of them allows, which is still not significant`);
  }
  // Permutations mix the runs, so where the runs really differ, their spread is mostly that difference and not noise.
  const noise = isSignificant.includes(true) ? gainsOf(names, experiment.resample(NOISE_DRAWS, random)) : [];
  const estimates = adjusted.map((change, index) => (isSignificant[index] ? narrowed(change, noise[index]) : change));

  const runs = { old: old.conversations, new: next.conversations, people };
  const changeIn = (name: FigureName): number => adjusted[names.indexOf(name)].value;
  const direction = changeIn("overall") > 0 ? 1 : -1;
  const size = 2 / (1 / old.conversations.length + 1 / next.conversations.length);
  const changes = names.map((name, index): [FigureName, Change] => {
    const [from, to] = [splits[0].old[index], splits[0].new[index]];
    const moved = isRate(name)
      ? `${from.toFixed(1)}% of turns before, ${to.toFixed(1)}% now`
      : name === "overall"
        ? `${largest(comparison.dimensions, (each) => direction * changeIn(each))} moved most`
        : whatMoved(comparison.method.dimensions[name], runs, turns, changeIn(name));
    return [name, { old: from, new: to, ...verdictOf(name, estimates[index], size, thresholds), moved }];
  });
  const conversations = { old: old.conversations.length, new: next.conversations.length };
  return { ...design, conversations, turns, permutations, ...thresholds, changes: Object.fromEntries(changes) };
}

/** For each figure, how much better the new run is in each split. */
function gainsOf(names: readonly FigureName[], splits: readonly Split[]): number[][] {
  return names.map((name, index) =>
    splits.map((split) => (isRate(name) ? -1 : 1) * (split.new[index] - split.old[index])),
  );
}

/**
 * A figure's verdict, and the test's power by the normal approximation: a true drop d is caught 4 times in 5 when
 * d = critical drop + 0.8416 standard deviations (Cohen, 1988).
 */
function verdictOf(
  name: FigureName,
  { value, low, high, p, deviation, criticalDrop }: AdjustedChange,
  size: number,
  { alpha, tolerance, detect }: Thresholds,
): Omit<Change, "old" | "new" | "moved"> {
  const least = isRate(name) ? 0 : tolerance;
  const verdict: Verdict =
    p > alpha || Math.abs(value) <= least ? "no detectable change" : value < 0 ? "regressed" : "improved";
  const margin = Z_POWER * deviation;
  // Noise shrinks with the root of the sample size, and the tolerance not at all.
  const shrink = Math.max((criticalDrop + margin) / detect, margin / (detect - least));
  const [lowest, highest] = [Math.max(low, Math.min(value, -100)), Math.min(high, Math.max(value, 100))];
  return {
    change: isRate(name)
      ? { value: 0 - value, low: 0 - highest, high: 0 - lowest }
      : { value, low: lowest, high: highest },
    p,
    verdict,
    detectable: deviation > 0 ? Math.max(criticalDrop, least) + margin : null,
    needed: deviation > 0 ? Math.max(LEAST_CONVERSATIONS, Math.ceil(size * shrink ** 2)) : null,
  };
}

interface ExperimentDesign {
  people: readonly Entry[];
  strata: readonly Stratum[];
  turns: number;
  scores: readonly ScoreName[];
  rates: readonly RateName[];
}

/** The scores and then the rates of each run; NaN for a score that a draw leaves without data. */
interface Split {
  old: number[];
  new: number[];
}

/** Two runs as rows of counts, to be dealt again and again. */
class Experiment {
  /** A row a unit. Each stratum's new units come before its old ones. */
  private readonly rows: CountRow[] = [];
  private readonly decks: Deck[] = [];
  private readonly baseline: Counts;
  /** The cell that counts messages. Each rate's cell follows it. */
  private readonly messages: number;

  constructor(
    private readonly scorer: Scorer,
    private readonly design: ExperimentDesign,
  ) {
    this.messages = scorer.cells.claim(1 + design.rates.length);
    for (const stratum of design.strata) {
      const units = [...stratum.new, ...stratum.old].map((unit) => this.rows.push(this.rowOf(unit)) - 1);
      this.decks.push({ units, dealt: stratum.new.length });
    }
    this.baseline = scorer.cells.sum(scorer.rows(design.people, design.turns));
  }

  /** The runs as they are, and then with their units dealt at random within each stratum. */
  permute(permutations: number, random: Random): Split[] {
    const { cells } = this.scorer;
    const both = cells.sum(this.rows);
    return permuted(structuredClone(this.decks), permutations, random, (dealt) => {
      const counts = cells.sumOfDrawn(this.rows, dealt);
      const after = this.figuresOf(counts);
      for (let cell = 0; cell < counts.length; cell++) counts[cell] = both[cell] - counts[cell];
      return { old: this.figuresOf(counts), new: after };
    });
  }

  /** Each run's own units drawn with replacement, which shows its noise without mixing it with the other's. */
  resample(draws: number, random: Random): Split[] {
    const old = this.decks.flatMap(({ units, dealt }) => units.slice(dealt).map((unit) => this.rows[unit]));
    const next = this.decks.flatMap(({ units, dealt }) => units.slice(0, dealt).map((unit) => this.rows[unit]));
    const { cells } = this.scorer;
    return bootstrap([old.length, next.length], draws, random, (ofOld, ofNext) => ({
      old: this.figuresOf(cells.sumOfDrawn(old, ofOld)),
      new: this.figuresOf(cells.sumOfDrawn(next, ofNext)),
    }));
  }

  private rowOf(unit: readonly Entry[]): CountRow {
    const { turns, rates } = this.design;
    return Int32Array.from(
      unit.flatMap((entry) => [
        ...this.scorer.row(entry, turns),
        ...[this.messages, keptTurns(entry, turns)],
        ...rates.flatMap((name, index) => [this.messages + 1 + index, flaggedTurns(entry, name, turns)]),
      ]),
    );
  }

  private figuresOf(counts: Counts): number[] {
    const outcomes = this.scorer.score(counts, this.baseline);
    return [
      ...this.design.scores.map((name) => (typeof outcomes[name] === "number" ? outcomes[name] : Number.NaN)),
      ...this.design.rates.map((_, index) => (100 * counts[this.messages + 1 + index]) / counts[this.messages]),
    ];
  }
}
