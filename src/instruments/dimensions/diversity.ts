/**
 * Lexical diversity: whether the conversations' MTLDs (see text/mtld.ts) are distributed as people's are.
 *
 * The standard score is 100 exp(-W), where W is the Wasserstein-1 distance between the two sides' ln MTLD. On a log scale
 * W is about the mean proportional gap, so a simulator whose every MTLD is twice people's scores 50. PSI-Bench's score
 * is 100 (1 - W / the largest W in the run), on plain MTLD.
 */

import { quantile } from "simple-statistics";
import type { Cells } from "../../stats/counts.ts";
import { Histogram, wassersteinDistance } from "../../stats/distances.ts";
import { keptTurns, type Measurements } from "../measurements.ts";
import type { Dimension, DimensionWording, PlainStatistic, Run, Tally } from "./dimension.ts";
import { logGap, variation } from "./dimension.ts";

export interface DiversityFigures {
  /** Conversations with an MTLD, and those too short or too unrepetitive to have one. */
  conversations: number;
  leftOut: number;
  /** The 5th, 25th, 50th, 75th and 95th percentiles. */
  box: { low: number; q1: number; median: number; q3: number; high: number } | null;
}

export interface Diversity extends Dimension<DiversityFigures> {
  /** The MTLD that a conversation is scored by, when it is cut at `turns`. */
  mtldOf(conversation: Measurements, turns: number): number | null;
}

const WORDING: DimensionWording = {
  title: "Diversity",
  hint: "vocabulary",
  heading: "Vocabulary",
  term: "lexical diversity, as MTLD",
  lead: "How long a patient goes before repeating words. People reuse plain words and differ from one another; models often write with more polish, and all alike.",
};

const COMPARED = "Lexical diversity was compared by the Wasserstein distance between the conversations'";

interface Rules {
  formula: string;
  leastWords: number;
  scale?: (mtld: number) => number;
  /** Makes the function from a distance to a score. */
  scorer(run: Run, valuesOf: (conversations: readonly Measurements[]) => number[]): (distance: number) => number;
}

export const standardDiversity: Diversity = diversity({
  formula: `${COMPARED} log MTLD (McCarthy and Jarvis, 2010; threshold 0.72, 50 words or more).`,
  leastWords: 50,
  scale: Math.log,
  scorer: () => (distance) => 100 * Math.exp(-distance),
});

export const psiBenchDiversity: Diversity = diversity({
  formula: `${COMPARED} MTLD (McCarthy and Jarvis, 2010; threshold 0.72, 100 words or more), scaled by the largest distance among the settings.`,
  leastWords: 100,
  scorer(run, valuesOf) {
    const human = valuesOf(run.baseline);
    const measured = run.settings.map(valuesOf).filter((values) => values.length > 0);
    const worst = Math.max(0, ...measured.map((values) => wassersteinDistance(values, human)));
    // A resample can lie further out than the worst setting.
    return (distance) => (distance === 0 ? 100 : 100 * Math.max(0, 1 - distance / worst));
  },
});

function diversity({ formula, leastWords, scale, scorer }: Rules): Diversity {
  function mtldOf(conversation: Measurements, turns: number): number | null {
    if (turns >= conversation.patientTurns) return conversation.words >= leastWords ? conversation.mtld : null;
    const kept = keptTurns(conversation, turns);
    let words = 0;
    for (let turn = 0; turn < kept; turn++) words += conversation.turns.words[turn];
    return words >= leastWords ? conversation.turns.mtld[kept - 1] : null;
  }

  function valuesOf(conversations: readonly Measurements[], turns = Infinity): number[] {
    return conversations.map((conversation) => mtldOf(conversation, turns)).filter((mtld) => mtld !== null);
  }

  function tally(cells: Cells, run: Run): Tally {
    const histogram = new Histogram(cells, scale);
    const measured = cells.claim(2);
    const longEnough = measured + 1;
    const toScore = scorer(run, (conversations) => valuesOf(conversations));
    return {
      count(conversation, turns, row) {
        const mtld = mtldOf(conversation, turns);
        if (mtld !== null) row.push(histogram.cellOf(mtld), 1, measured, 1);
        else if (turns >= conversation.patientTurns && conversation.words >= leastWords) row.push(longEnough, 1);
      },
      score(setting, baseline) {
        if (setting[measured] === 0) {
          return `no conversation has ${leastWords} words${setting[longEnough] > 0 ? " with one repeated" : ""}`;
        }
        if (baseline[measured] === 0) return `no baseline conversation has ${leastWords} words in the scored turns`;
        return toScore(histogram.distance(setting, baseline));
      },
    };
  }

  function describe(conversations: readonly Measurements[], turns: number): DiversityFigures {
    const values = valuesOf(conversations, turns);
    const counts = { conversations: values.length, leftOut: conversations.length - values.length };
    if (values.length === 0) return { ...counts, box: null };
    const [low, q1, median, q3, high] = quantile(values, [0.05, 0.25, 0.5, 0.75, 0.95]);
    return { ...counts, box: { low, q1, median, q3, high } };
  }

  return { ...WORDING, formula, restsOn: [], mtldOf, tally, describe, statistics };
}

function statistics({ box }: DiversityFigures): PlainStatistic[] {
  return [
    { name: "median MTLD", value: box?.median, cost: logGap },
    // In a normal distribution, a gap in the interquartile range adds 0.6 of itself to the Wasserstein distance.
    variation("variation in MTLD between patients", box && box.q1 > 0 ? Math.log(box.q3 / box.q1) : null, 0.6),
  ];
}
