import { byContent, contentHash, type Entry, type Population } from "../fingerprint/population.ts";
import { type HabitRate, percentageOf } from "../instruments/habits/habits.ts";
import { KEPT_TURNS } from "../instruments/measurements.ts";
import { LEAST_CONVERSATIONS } from "../instruments/methods/method.ts";
import type { ScoreName } from "../instruments/registry.ts";
import { formatSignature } from "../instruments/signature.ts";
import { largest } from "../io/grouping.ts";
import type { Steps } from "../io/listener.ts";
import { whatMoved } from "../scoring/causes.ts";
import { type Comparison, cutFor } from "../scoring/comparison.ts";
import { obstaclesTo } from "../scoring/obstacles.ts";
import { Scorer } from "../scoring/scorer.ts";
import { bootstrap } from "../stats/bootstrap.ts";
import { type CountRow, type Counts, subtract } from "../stats/counts.ts";
import type { Deck } from "../stats/permutation.ts";
import { type AdjustedChange, maxTTest, narrowed, permuted } from "../stats/permutation.ts";
import { type Random, seededRandom } from "../stats/random.ts";
import { requireEnough, requireSameHabits, requireScores, tooFew } from "./guards.ts";
import { isRate, ratesOf } from "./limits.ts";
import type { Pairing, Stratum } from "./pairing.ts";
import type { Change, ChangeOutcome, FigureName, RegressionTest } from "./result.ts";

export type Thresholds = Pick<RegressionTest, "alpha" | "tolerance" | "detect">;

/** A normal variable stays under this 4 times in 5. */
const Z_POWER = 0.8416;
const NOISE_DRAWS = 400;
const DRAWS_A_STEP = 50;

/**
 * Tests every score and rate at once, and throws if it could not catch a regression in one.
 *
 * The null hypothesis is that both runs come from one simulator. Conversations are then exchangeable between the runs
 * within a profile, so they are dealt again within each stratum, and both runs of a deal are scored against one baseline. The
 * statistic is new minus old. `maxTTest` corrects for the number of figures, so `alpha` bounds the chance of any false
 * alarm. A score is biased down in a small sample, and so the change is taken from the mean over the deals, not from 0.
 */
export function* testRegression(
  before: Population,
  after: Population,
  pairing: Pairing,
  comparison: Comparison,
  thresholds: Thresholds,
): Steps<RegressionTest> {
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
  yield 0;
  requireScores(next, "new", comparison, turns);
  yield 0;

  const people = comparison.baseline.conversations;
  const scores: ScoreName[] = ["overall", ...comparison.dimensions];
  requireSameHabits(old, next);
  const { rates, untested } = ratesToTest(old, next, comparison, turns);
  const names: FigureName[] = [...scores, ...rates.map(({ name }) => name)];
  const rateOfEach = [...scores.map(() => undefined), ...rates];
  const signs = rateOfEach.map(signOf);
  const gainsIn = (draws: readonly Split[]): number[][] =>
    signs.map((sign, index) => draws.map((split) => sign * (split.new[index] - split.old[index])));
  const permutations = Math.max(2000, Math.ceil(100 / thresholds.alpha)) - 1;
  const random = seededRandom(
    "check",
    comparison.seed,
    contentHash(old.conversations),
    contentHash(next.conversations),
  );
  const members = [comparison.baseline, ...comparison.panel.members.filter((member) => member !== comparison.baseline)]
    .filter(({ signature }) => formatSignature(signature) === formatSignature(comparison.baseline.signature))
    .map(({ conversations }) => conversations);
  const scorer = new Scorer(comparison, obstaclesTo(next, comparison));
  const experiment = new Experiment(scorer, { members, strata, turns, scores, rates });
  // A snapshot of standard-1 keeps the deals, and so the figures, that it has always had.
  const mayMirror =
    comparison.method.version !== "standard-1" && strata.every((each) => each.old.length === each.new.length);
  const splits = yield* experiment.permute(permutations, mayMirror, random);
  const gains = gainsIn(splits);
  const mattersIn = (split: Split, index: number): boolean =>
    gapMatters(rateOfEach[index], split.old[index], split.new[index]);
  const canFail = names.map((_, index) => splits.some((split) => mattersIn(split, index)));
  const adjusted = adjustedFor(gains, canFail, thresholds.alpha);
  const isSignificant = adjusted.map(({ p }) => p <= thresholds.alpha);
  const isWorst = (index: number): boolean =>
    adjusted[index].value < -thresholds.tolerance && gains[index].every((gain) => !(gain < gains[index][0] - 1e-9));
  const worst = scores.find((_, index) => isWorst(index));
  if (worst && !adjusted.some(({ value }, index) => value < 0 && isSignificant[index] && mattersIn(splits[0], index))) {
    throw tooFew(pairing, `${worst} fell as far as any split of them allows, which is still not significant`);
  }
  // Permutations mix the runs, so where the runs really differ, their spread is mostly that difference and not noise.
  const noise = isSignificant.includes(true) ? gainsIn(yield* experiment.resample(NOISE_DRAWS, random)) : [];
  const estimates = adjusted.map((change, index) => (isSignificant[index] ? narrowed(change, noise[index]) : change));

  const runs = { old: old.conversations, new: next.conversations, people };
  const changeIn = (name: FigureName): number => adjusted[names.indexOf(name)].value;
  const direction = changeIn("overall") > 0 ? 1 : -1;
  const size = 2 / (1 / old.conversations.length + 1 / next.conversations.length);
  const changes = names.map((name, index): [FigureName, Change] => {
    const [from, to] = [splits[0].old[index], splits[0].new[index]];
    const rate = rateOfEach[index];
    const moved = isRate(name)
      ? `${from.toFixed(1)}% of ${rate?.of} before, ${to.toFixed(1)}% now`
      : name === "overall"
        ? `${largest(comparison.dimensions, (each) => direction * changeIn(each))} moved most`
        : whatMoved(comparison.method.dimensions[name], runs, turns, changeIn(name));
    const judged = verdictOf(rate, estimates[index], mattersIn(splits[0], index), size, thresholds);
    return [name, { old: from, new: to, offset: to - from - judged.change.value, ...judged, moved }];
  });
  const conversations = { old: old.conversations.length, new: next.conversations.length };
  return {
    ...design,
    conversations,
    turns,
    permutations: splits.length - 1,
    ...thresholds,
    changes: Object.fromEntries(changes),
    untested,
  };
}

/**
 * Where the runs are the same size in every stratum, swapping them turns each deal into another that is just as likely.
 * With those mirrors the deals average exactly 0, so the change is exactly new minus old, and half the work is saved.
 */
function withMirrors(splits: readonly Split[]): Split[] {
  return [...splits, ...splits.map((split) => ({ old: split.new, new: split.old }))];
}

/** A rate, and how many of each conversation's first turns it is counted over. */
type TestedRate = HabitRate & { turns: number };

function ratesToTest(
  old: Population,
  next: Population,
  comparison: Comparison,
  scoredTurns: number,
): { rates: TestedRate[]; untested: RegressionTest["untested"] } {
  // A patient may raise a topic late, and no baseline limits how far a topic can be followed.
  const reach = comparison.method.cutAt(comparison.turns ?? KEPT_TURNS, [old.conversations, next.conversations]);
  const rates: TestedRate[] = [];
  const untested: RegressionTest["untested"] = {};
  for (const rate of ratesOf(old)) {
    const turns = rate.regression === "fall" ? reach : scoredTurns;
    const lacking = [old, next].find(({ conversations }) => percentageOf(rate, conversations, turns) === null);
    if (lacking) untested[rate.name] = `the ${lacking === old ? "old" : "new"} run has no ${rate.of}`;
    else rates.push({ ...rate, turns });
  }
  return { rates, untested };
}

/** What turns new minus old into a gain. More is better for a score, and taken to be for a topic. */
function signOf(rate: HabitRate | undefined): number {
  return rate?.regression === "rise" ? -1 : 1;
}

function gapMatters(rate: HabitRate | undefined, first: number, second: number): boolean {
  const isFirstBetter = signOf(rate) * (first - second) > 0;
  return rate?.matters?.(isFirstBetter ? first : second, isFirstBetter ? second : first) ?? true;
}

/**
 * A rate whose gap is too small to count in every deal cannot fail the run, and so takes no share of alpha from the
 * figures that can. That choice looks at all the deals alike, and not at which was observed, so the test stays valid.
 */
function adjustedFor(gains: readonly number[][], canFail: readonly boolean[], alpha: number): AdjustedChange[] {
  const family = gains.filter((_, index) => canFail[index]);
  const [amongFamily, amongAll] = [maxTTest(family, alpha), maxTTest(gains, alpha)];
  return gains.map((series, index) => amongFamily[family.indexOf(series)] ?? amongAll[index]);
}

/**
 * A figure's verdict, and the test's power by the normal approximation: a true drop d is caught 4 times in 5 when
 * d = critical drop + 0.8416 standard deviations (Cohen, 1988).
 */
function verdictOf(
  rate: HabitRate | undefined,
  { value, low, high, p, deviation, criticalDrop }: AdjustedChange,
  matters: boolean,
  size: number,
  { alpha, tolerance, detect }: Thresholds,
): Omit<Change, "old" | "new" | "offset" | "moved"> {
  const least = rate ? 0 : tolerance;
  const direction = signOf(rate) * value < 0 ? "fell" : "rose";
  let outcome: ChangeOutcome = value < 0 ? "regressed" : rate?.regression === "fall" ? "rose" : "improved";
  if (Math.abs(value) <= least || !matters) outcome = `${direction}, within tolerance`;
  if (p > alpha) outcome = "no detectable change";
  const margin = Z_POWER * deviation;
  // Noise shrinks with the root of the sample size, and the tolerance not at all.
  const shrink = Math.max((criticalDrop + margin) / detect, margin / (detect - least));
  const [lowest, highest] = [Math.max(low, Math.min(value, -100)), Math.min(high, Math.max(value, 100))];
  return {
    change:
      signOf(rate) < 0
        ? { value: 0 - value, low: 0 - highest, high: 0 - lowest }
        : { value, low: lowest, high: highest },
    p,
    verdict: outcome === "regressed" || outcome === "improved" ? outcome : "no detectable change",
    outcome,
    detectable: deviation > 0 ? Math.max(criticalDrop, least) + margin : null,
    needed: deviation > 0 ? Math.max(LEAST_CONVERSATIONS, Math.ceil(size * shrink ** 2)) : null,
  };
}

interface ExperimentDesign {
  /** The people that the runs are tested against, and then the rest of their panel. */
  members: readonly (readonly Entry[])[];
  strata: readonly Stratum[];
  turns: number;
  scores: readonly ScoreName[];
  rates: readonly TestedRate[];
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
  private readonly members: Counts[];
  /** Each rate has two cells from here on: its amount, and the total that it is a percentage of. */
  private readonly rateCells: number;

  constructor(
    private readonly scorer: Scorer,
    private readonly design: ExperimentDesign,
  ) {
    this.rateCells = scorer.cells.claim(2 * design.rates.length);
    for (const stratum of design.strata) {
      const units = [...stratum.new, ...stratum.old].map((unit) => this.rows.push(this.rowOf(unit)) - 1);
      this.decks.push({ units, dealt: stratum.new.length });
    }
    this.members = design.members
      .map((people) => scorer.rows(people, design.turns))
      .map((rows) => scorer.cells.sum(rows));
  }

  /**
   * The runs as they are, and then with their units dealt at random within each stratum.
   *
   * The panel's member was chosen for suiting the old run, so part of that run's score is luck which no new run shares.
   * Each deal therefore lets its own old run choose, which puts the same luck in the null distribution. Without that, a
   * simulator midway between two members fails more than twice as often as alpha. A mirror would give that luck to the
   * new run, so there are mirrors only where every deal chooses the same member.
   */
  *permute(asked: number, mayMirror: boolean, random: Random): Steps<Split[]> {
    const { cells } = this.scorer;
    const [both, counts, rest] = [this.rows, [], []].map((rows) => cells.sum(rows));
    const decks = structuredClone(this.decks);
    const splits: Split[] = [];
    let rivals = this.members;
    const chosen = new Set([this.members[0]]);
    let permutations = asked;
    while (splits.length <= permutations) {
      const step = permuted(decks, Math.min(DRAWS_A_STEP, permutations + 1 - splits.length), random, (dealt) => dealt);
      // Each step opens with the deal on which the last one ended.
      for (const dealt of step.slice(splits.length > 0 ? 1 : 0)) {
        cells.sumOfDrawn(this.rows, dealt, counts.fill(0));
        subtract(both, counts, rest);
        const scored = (splits.length > 0 ? rivals : [this.members[0]]).map((member) => ({
          member,
          old: this.figuresOf(rest, member),
        }));
        const { member, old } = largest(scored, ({ old: [overall] }) => overall);
        chosen.add(member);
        splits.push({ old, new: this.figuresOf(counts, member) });
      }
      // A member that no deal of the first step chose is too far off to be worth scoring again.
      rivals = [...chosen];
      if (mayMirror && rivals.length === 1) permutations = Math.floor(asked / 2);
      yield splits.length / (permutations + 1);
    }
    return permutations < asked ? withMirrors(splits) : splits;
  }

  /** Each run's own units drawn with replacement, which shows its noise without mixing it with the other's. */
  *resample(draws: number, random: Random): Steps<Split[]> {
    const old = this.decks.flatMap(({ units, dealt }) => units.slice(dealt).map((unit) => this.rows[unit]));
    const next = this.decks.flatMap(({ units, dealt }) => units.slice(0, dealt).map((unit) => this.rows[unit]));
    const { cells } = this.scorer;
    const splits: Split[] = [];
    while (splits.length < draws) {
      const step = bootstrap([old.length, next.length], DRAWS_A_STEP, random, (ofOld, ofNext) => ({
        old: this.figuresOf(cells.sumOfDrawn(old, ofOld)),
        new: this.figuresOf(cells.sumOfDrawn(next, ofNext)),
      }));
      splits.push(...step);
      yield 1;
    }
    return splits;
  }

  private rowOf(unit: readonly Entry[]): CountRow {
    const { turns, rates } = this.design;
    return Int32Array.from(
      unit.flatMap((entry) => [
        ...this.scorer.row(entry, turns),
        ...rates.flatMap((rate, index) =>
          rate.count(entry, rate.turns).flatMap((count, part) => [this.rateCells + 2 * index + part, count]),
        ),
      ]),
    );
  }

  private figuresOf(counts: Counts, member: Counts = this.members[0]): number[] {
    const outcomes = this.scorer.score(counts, member);
    const figures = this.design.scores.map((name) =>
      typeof outcomes[name] === "number" ? outcomes[name] : Number.NaN,
    );
    const end = this.rateCells + 2 * this.design.rates.length;
    for (let cell = this.rateCells; cell < end; cell += 2) figures.push((100 * counts[cell]) / counts[cell + 1]);
    return figures;
  }
}
