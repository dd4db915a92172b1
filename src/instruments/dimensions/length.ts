/**
 * Response length: words per message and words per sentence.
 *
 * The standard score is the mean over the two of 100 exp(-W), where W is the Wasserstein-1 distance between the logs of
 * the two sides' messages. From `standard-2` a third part is rhythm: a step is |ln(a reply's words / the words of the
 * one before)|, and the part is 100 x the smaller side's mean step over the larger's. PSI-Bench's score is the mean of
 * 100 x the smaller mean length over the larger.
 */

import { mean, sum } from "simple-statistics";
import type { Counts } from "../../stats/counts.ts";
import { Histogram, ratio, smallerOverLarger } from "../../stats/distances.ts";
import { keptTurns, type Measurements, wordsIn, wordsPerSentenceIn } from "../measurements.ts";
import type { Dimension, DimensionWording, PlainStatistic } from "./dimension.ts";
import { logGap, variation } from "./dimension.ts";

export interface Lengths {
  wordsPerMessage: number;
  wordsPerSentence: number;
}

export interface TurnLengths extends Lengths {
  conversations: number;
}

export interface LengthFigures extends Lengths {
  /** The standard deviation of each length's logarithm over messages. Absent under psi-bench, which compares means. */
  lengthSpread?: Lengths;
  /** The mean step; null without a third turn. Present only under a method that scores it. */
  rhythm?: number | null;
  byTurn: TurnLengths[];
}

const WORDING: DimensionWording = {
  title: "Length",
  hint: "of replies",
  heading: "Length of replies",
  term: "words per message and per sentence",
  lead: "How much the patient says at a time. One who volunteers everything in full paragraphs leaves the therapist nothing to draw out.",
};

/** Rows hold whole numbers, so fractions are counted in thousandths. */
const THOUSANDTHS = 1000;

/** Compares whole distributions on a log scale, so a simulator must vary its length as people do. */
export const standardLength: Dimension<LengthFigures> = {
  ...WORDING,
  formula:
    "Length was compared by the Wasserstein distance between the messages' log words, and log words per sentence.",
  statistics,
  restsOn: [],
  tally(cells) {
    const perMessage = new Histogram(cells, Math.log);
    const perSentence = new Histogram(cells, Math.log);
    return {
      count(conversation, turns, row) {
        for (let turn = 0; turn < keptTurns(conversation, turns); turn++) {
          row.push(perMessage.cellOf(wordsIn(conversation, turn)), 1);
          row.push(perSentence.cellOf(wordsPerSentenceIn(conversation, turn)), 1);
        }
      },
      score: (setting, baseline) =>
        50 * (Math.exp(-perMessage.distance(setting, baseline)) + Math.exp(-perSentence.distance(setting, baseline))),
    };
  },
  describe(conversations, turns) {
    const byTurn = lengthsByTurn(conversations, turns);
    const overMessages = (key: keyof Lengths): number =>
      sum(byTurn.map((turn) => turn[key] * turn.conversations)) / sum(byTurn.map((turn) => turn.conversations));
    return {
      wordsPerMessage: overMessages("wordsPerMessage"),
      wordsPerSentence: overMessages("wordsPerSentence"),
      lengthSpread: {
        wordsPerMessage: logSpread(conversations, turns, wordsIn),
        wordsPerSentence: logSpread(conversations, turns, wordsPerSentenceIn),
      },
      byTurn,
    };
  },
};

/** The step into the second turn is left out: a greeting and then the story is a long one for anybody. */
const FIRST_STEP = 2;

/** The sum of a conversation's steps into the turns from `start` up to `end`, counted from 0, and their number. */
export function stepsIn(conversation: Measurements, start: number, end: number): [sum: number, count: number] {
  let total = 0;
  const first = Math.max(start, FIRST_STEP);
  for (let turn = first; turn < end; turn++) {
    total += Math.abs(Math.log(wordsIn(conversation, turn) / wordsIn(conversation, turn - 1)));
  }
  return [total, Math.max(0, end - first)];
}

/** People follow a long reply with a short one, where simulators write the same length every time. */
export const lengthWithRhythm: Dimension<LengthFigures> = {
  ...standardLength,
  term: "words per message and per sentence, and rhythm",
  lead: `${WORDING.lead} People also follow a long reply with a short one.`,
  formula:
    `${standardLength.formula.slice(0, -1)}, and by the ratio of the mean absolute log step in length from one reply ` +
    "to the next, from the third turn on.",
  tally(cells, run) {
    const distributions = standardLength.tally(cells, run);
    const [total, steps] = [cells.claim(1), cells.claim(1)];
    return {
      count(conversation, turns, row) {
        distributions.count(conversation, turns, row);
        const [own, count] = stepsIn(conversation, 0, keptTurns(conversation, turns));
        row.push(total, Math.round(THOUSANDTHS * own), steps, count);
      },
      score(setting, baseline) {
        const twoParts = distributions.score(setting, baseline) as number;
        // Two turns have no rhythm to score.
        if (setting[steps] === 0 || baseline[steps] === 0) return twoParts;
        const rhythm = 100 * smallerOverLarger(setting[total] / setting[steps], baseline[total] / baseline[steps]);
        return (2 * twoParts + rhythm) / 3;
      },
    };
  },
  describe(conversations, turns) {
    const steps = conversations.map((conversation) => stepsIn(conversation, 0, keptTurns(conversation, turns)));
    const rhythm = ratio(sum(steps.map(([total]) => total)), sum(steps.map(([, count]) => count)));
    return { ...standardLength.describe(conversations, turns), rhythm };
  },
};

export const PSI_BENCH_TURNS = 16;

/** Compares two means, each a mean over turns of that turn's mean. */
export const psiBenchLength: Dimension<LengthFigures> = {
  ...WORDING,
  formula: "Length was compared by the ratio of mean words per message, and per sentence.",
  statistics,
  restsOn: [],
  tally(cells) {
    const [messages, perMessage, perSentence] = [0, 1, 2].map(() => cells.claim(PSI_BENCH_TURNS));
    const meanOverTurns = (counts: Counts, first: number): number => {
      const reached = [...counts.subarray(messages, messages + PSI_BENCH_TURNS)].filter((count) => count > 0);
      return mean(reached.map((count, turn) => counts[first + turn] / count));
    };
    return {
      count(conversation, turns, row) {
        for (let turn = 0; turn < keptTurns(conversation, Math.min(turns, PSI_BENCH_TURNS)); turn++) {
          row.push(messages + turn, 1, perMessage + turn, wordsIn(conversation, turn));
          row.push(perSentence + turn, Math.round(THOUSANDTHS * wordsPerSentenceIn(conversation, turn)));
        }
      },
      score: (setting, baseline) =>
        100 *
        mean(
          [perMessage, perSentence].map((first) =>
            smallerOverLarger(meanOverTurns(setting, first), meanOverTurns(baseline, first)),
          ),
        ),
    };
  },
  describe(conversations, turns) {
    const byTurn = lengthsByTurn(conversations, Math.min(turns, PSI_BENCH_TURNS));
    const overTurns = (key: keyof Lengths): number => mean(byTurn.map((turn) => turn[key]));
    return { wordsPerMessage: overTurns("wordsPerMessage"), wordsPerSentence: overTurns("wordsPerSentence"), byTurn };
  },
};

function lengthsByTurn(conversations: readonly Measurements[], turns: number): TurnLengths[] {
  const byTurn: TurnLengths[] = [];
  for (let turn = 0; turn < turns; turn++) {
    const reaching = conversations.filter((conversation) => turn < keptTurns(conversation, turns));
    if (reaching.length === 0) break;
    byTurn.push({
      conversations: reaching.length,
      wordsPerMessage: mean(reaching.map((conversation) => wordsIn(conversation, turn))),
      wordsPerSentence: mean(reaching.map((conversation) => wordsPerSentenceIn(conversation, turn))),
    });
  }
  return byTurn;
}

function logSpread(conversations: readonly Measurements[], turns: number, lengthIn: typeof wordsIn): number {
  let [count, total, squares] = [0, 0, 0];
  for (const conversation of conversations) {
    for (let turn = 0; turn < keptTurns(conversation, turns); turn++, count++) {
      const log = Math.log(lengthIn(conversation, turn));
      total += log;
      squares += log * log;
    }
  }
  return Math.sqrt(Math.max(0, squares / count - (total / count) ** 2));
}

function statistics({ wordsPerMessage, wordsPerSentence, lengthSpread, rhythm }: LengthFigures): PlainStatistic[] {
  const inWords = { unit: " words", verb: "write", cost: logGap };
  // In a normal distribution, a gap in the standard deviation adds 0.8 of itself to the Wasserstein distance.
  return [
    { name: "messages", value: wordsPerMessage, ...inWords },
    { name: "sentences", value: wordsPerSentence, ...inWords },
    variation("variation in the length of messages", lengthSpread?.wordsPerMessage, 0.8),
    variation("variation in the length of sentences", lengthSpread?.wordsPerSentence, 0.8),
    variation("the step in length from one reply to the next", rhythm, 1.25),
  ];
}
