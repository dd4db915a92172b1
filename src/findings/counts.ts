import { contentHash, type Entry, type Population } from "../fingerprint/population.ts";
import type { Excerpt } from "../fingerprint/sample.ts";
import { INCIDENTS } from "../instruments/habits/habits.ts";
import { keptTurns } from "../instruments/measurements.ts";
import { LEAST_CONVERSATIONS, type Method } from "../instruments/methods/method.ts";
import type { Comparison } from "../scoring/comparison.ts";
import { obstaclesTo } from "../scoring/obstacles.ts";
import { drawsFor } from "../scoring/score.ts";
import { maxTTest, permutedDifferences, type RatioParts, ratioOfSums } from "../stats/permutation.ts";
import { type Random, seededRandom } from "../stats/random.ts";
import {
  ALPHA,
  against,
  type Example,
  type Explanation,
  exampleAt,
  findingOf,
  type Gap,
  LEAST_SIZE,
  MOST_EXAMPLES,
  type Skipped,
} from "./finding.ts";
import { habitObstacle } from "./incidents.ts";
import { HABIT_MEASURES } from "./measures/habits.ts";
import { LABEL_MEASURES } from "./measures/labels.ts";
import { LENGTH_MEASURES } from "./measures/length.ts";
import type { Measure } from "./measures/measure.ts";
import { VARIETY_MEASURES } from "./measures/variety.ts";
import { VOCABULARY_MEASURES } from "./measures/vocabulary.ts";

export const MEASURES: readonly Measure[] = [
  ...LABEL_MEASURES,
  ...LENGTH_MEASURES,
  ...VOCABULARY_MEASURES,
  ...VARIETY_MEASURES,
  ...HABIT_MEASURES,
];

/** The findings that fingerprints alone can give: the five dimensions and the chatbot habits. */

interface Measured {
  measure: Measure;
  ours: RatioParts;
  theirs: RatioParts;
}

/** What fewer conversations show has a few wild permutations, which would hide the other gaps. */
const LEAST_SHOWING = 3;

/** `counted` keeps the setting's side of each measure, for the next population that it is held against. */
export function countFindings(
  setting: Population,
  comparison: Comparison,
  turns: number,
  counted: Map<Measure, RatioParts>,
): Explanation {
  const { baseline, method, seed } = comparison;
  const { usable, skipped } = usableMeasures(setting, comparison);
  const measured = usable.map((measure) => {
    const ours = counted.get(measure) ?? measure.parts(setting.conversations, turns, method);
    counted.set(measure, ours);
    return { measure, ours, theirs: measure.parts(baseline.conversations, turns, method) };
  });

  const random = seededRandom("findings", seed, contentHash(setting.conversations));
  const findings = beyondNoise(measured.filter(isTestable), random).flatMap(({ measure, ours, theirs }) => {
    const gap = { value: ratioOfSums(ours), human: ratioOfSums(theirs), unit: measure.unit };
    const advice = gap.value > gap.human ? measure.more : measure.less;
    if (!advice || gap.unit.size(gap.value, gap.human) < LEAST_SIZE) return [];
    const suggestion = advice.suggestion.replace("#", gap.unit.show(gap.human));
    const examples = tellingExamples(measure, gap, setting.sample?.random ?? [], turns, method);
    return findingOf({ ...advice, suggestion }, gap, against(measure.what(turns), gap), examples);
  });
  return { findings, skipped };
}

function usableMeasures(setting: Population, comparison: Comparison): { usable: Measure[]; skipped: Skipped[] } {
  const obstacles = obstaclesTo(setting, comparison);
  const reasons = new Map<string, string>();
  const usable = MEASURES.filter(({ needs, appliesTo }) => {
    if (appliesTo?.([setting, comparison.baseline], comparison.method) === false) return false;
    const [kind, reason] =
      "habit" in needs
        ? [
            needs.kind,
            habitObstacle(needs.habit, setting, comparison.baseline.signature.habits) ??
              habitObstacle(needs.habit, comparison.baseline),
          ]
        : [needs.dimension, obstacles[needs.dimension]];
    if (reason) reasons.set(kind, reason);
    return !reason;
  });
  return { usable, skipped: [...reasons].map(([kind, reason]) => ({ kind, reason })) };
}

function isTestable({ ours, theirs }: Measured): boolean {
  const isMeasured = [ours, theirs].every(({ totals }) => countAboveZero(totals) >= LEAST_CONVERSATIONS);
  return isMeasured && countAboveZero(ours.amounts) + countAboveZero(theirs.amounts) >= LEAST_SHOWING;
}

function beyondNoise(measured: readonly Measured[], random: Random): Measured[] {
  if (measured.length === 0) return [];
  const [ours, theirs] = [measured.map((each) => each.ours), measured.map((each) => each.theirs)];
  const permutations = drawsFor(Math.min(ours[0].totals.length, theirs[0].totals.length));
  const eachSide = ALPHA.counts / 2;
  const changes = maxTTest(permutedDifferences(ours, theirs, permutations, random), eachSide);
  return measured.filter((_, index) => changes[index].p <= eachSide);
}

function countAboveZero(values: Float64Array): number {
  let count = 0;
  for (let index = 0; index < values.length; index++) count += Number(values[index] > 0);
  return count;
}

/** The conversations that add most to a gap, and in each the turn that adds most; of equals, the longest. */
function tellingExamples(
  measure: Measure,
  { value, human }: Gap,
  excerpts: readonly Excerpt[],
  turns: number,
  method: Method,
): Example[] {
  const excess = (amount: number, total: number): number => Math.sign(value - human) * (amount - human * total);
  const tellingTurn = (entry: Entry): number | undefined =>
    Array.from({ length: keptTurns(entry, turns) }, (_, turn) => ({
      turn,
      excess: measure.count ? excess(...measure.count(entry, turn, turn + 1)) : 1,
    }))
      .filter(({ turn, excess }) => excess > 0 && !INCIDENTS.some((incident) => entry.turns[incident]?.[turn]))
      .sort((a, b) => b.excess - a.excess || entry.turns.words[b.turn] - entry.turns.words[a.turn])[0]?.turn;

  const entries = excerpts.map(({ entry }) => entry);
  const { amounts, totals } = measure.parts(entries, turns, method);
  const candidates = excerpts
    .map((excerpt, index) => ({ ...excerpt, excess: excess(amounts[index], totals[index]) }))
    .filter(({ excess }) => excess > 0)
    .sort((a, b) => b.excess - a.excess);
  const examples: Example[] = [];
  for (const excerpt of candidates) {
    const turn = tellingTurn(excerpt.entry);
    if (turn !== undefined) examples.push(exampleAt(excerpt, turn));
    if (examples.length === MOST_EXAMPLES) break;
  }
  return examples;
}
