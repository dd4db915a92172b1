/**
 * Response length: words per message and words per sentence.
 *
 * The standard score is the mean over the two of 100 exp(-W), where W is the Wasserstein-1 distance between the logs of
 * the two sides' messages. PSI-Bench's is the mean of 100 x the smaller mean over the larger.
 */

import { mean, sum } from "simple-statistics";
import type { Counts } from "../../stats/counts.ts";
import { Histogram, smallerOverLarger } from "../../stats/distances.ts";
import { keptTurns, type Measurements, wordsIn, wordsPerSentenceIn } from "../measurements.ts";
import type { Dimension, DimensionWording, Sides } from "./dimension.ts";
import { factorMoved, shownSides } from "./dimension.ts";

export interface Lengths {
  wordsPerMessage: number;
  wordsPerSentence: number;
}

export interface TurnLengths extends Lengths {
  conversations: number;
}

export interface LengthFigures extends Lengths {
  byTurn: TurnLengths[];
}

const WORDING: DimensionWording = {
  title: "Length",
  hint: "of replies",
  heading: "Length of replies",
  term: "words per message and per sentence",
  lead: "How much the patient says at a time. One who volunteers everything in full paragraphs leaves the therapist nothing to draw out.",
};

/** Compares whole distributions on a log scale, so a simulator must vary its length as people do. */
export const standardLength: Dimension<LengthFigures> = {
  ...WORDING,
  formula:
    "Length was compared by the Wasserstein distance between the messages' log words, and log words per sentence.",
  moved,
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
      byTurn,
    };
  },
};

export const PSI_BENCH_TURNS = 16;
/** Rows hold whole numbers, so words per sentence are counted in thousandths. */
const PARTS_OF_A_WORD = 1000;

/** Compares two means, each a mean over turns of that turn's mean. */
export const psiBenchLength: Dimension<LengthFigures> = {
  ...WORDING,
  formula: "Length was compared by the ratio of mean words per message, and per sentence.",
  moved,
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
          row.push(perSentence + turn, Math.round(PARTS_OF_A_WORD * wordsPerSentenceIn(conversation, turn)));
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

function moved(sides: Sides<LengthFigures>): string {
  const factor = (key: keyof Lengths): number => factorMoved((figures) => figures[key], sides);
  // Sentences tend to grow with messages, which are the plainer of the two.
  const isSentences = factor("wordsPerSentence") > 2 * factor("wordsPerMessage");
  const [old, next, people] = shownSides(
    (each) => (isSentences ? each.wordsPerSentence : each.wordsPerMessage),
    sides,
    0,
  );
  return `${isSentences ? "sentences" : "messages"} went from ${old} to ${next} words; people write ${people}`;
}
