/**
 * Markers of depression in language: absolutist words (Al-Mosaiwi and Johnstone, 2018), depressive words and
 * non-fluencies.
 *
 * Each kind has a rate per word and a prevalence, the share of messages with at least one. The standard score is the mean
 * of those six, each as 100 x the smaller side over the larger. PSI-Bench pools the kinds, and takes from 100 the mean of
 * the rate's relative gap (at most 100%) and the prevalence's gap in points.
 */

import { sum } from "simple-statistics";
import type { Cells, Counts } from "../../stats/counts.ts";
import { ratio, smallerOverLarger } from "../../stats/distances.ts";
import { keptTurns, MARKER_KINDS, type MarkerKind, type Measurements, wordsIn } from "../measurements.ts";
import type { Dimension, DimensionWording, PlainStatistic, ScoreOutcome, Tally } from "./dimension.ts";

const GROUPS = [...MARKER_KINDS, "combined"] as const;

/** Rate is markers per 1,000 tokens; prevalence is the percentage of messages with at least one. */
export type MarkerFigures = Record<MarkerKind | "combined", { rate: number | null; prevalence: number | null }>;

const TOKENS = 0;
const MESSAGES = 1;
const HITS = 2;
const MARKED = HITS + GROUPS.length;
const CELL_COUNT = MARKED + GROUPS.length;
const COMBINED = GROUPS.indexOf("combined");

const WORDING: DimensionWording = {
  title: "Markers",
  hint: "of depression",
  heading: "Markers of depression",
  term: "rate and prevalence",
  lead: "Absolutist words (“always”, “nothing”), depressive words and non-fluencies (“um”, “…”). Too many is a caricature, and too few misses the condition.",
};

const CALLED = { absolutist: "absolutist words", depressive: "depressive words", nonfluency: "non-fluencies" };

interface Rules {
  formula: string;
  mostTurns: number;
  tokens(conversation: Measurements, turns: number): number;
  score(setting: Counts, baseline: Counts): ScoreOutcome;
}

/** Half a count keeps a kind that one side never uses from scoring 0 at any sample size. */
const SMOOTHING = 0.5;

export const standardMarkers: Dimension<MarkerFigures> = markers({
  formula:
    "Absolutist, depressive and non-fluency markers were each compared by the ratio of their rates per 1,000 words, and of their prevalence in messages.",
  mostTurns: Infinity,
  tokens(conversation, turns) {
    let words = 0;
    for (let turn = 0; turn < turns; turn++) words += wordsIn(conversation, turn);
    return words;
  },
  score(setting, baseline) {
    const likeness = (cell: number, total: number): number =>
      smallerOverLarger((setting[cell] + SMOOTHING) / setting[total], (baseline[cell] + SMOOTHING) / baseline[total]);
    let total = 0;
    for (let kind = 0; kind < MARKER_KINDS.length; kind++) {
      total += likeness(HITS + kind, TOKENS) + likeness(MARKED + kind, MESSAGES);
    }
    return (100 * total) / (2 * MARKER_KINDS.length);
  },
});

export const psiBenchMarkers: Dimension<MarkerFigures> = markers({
  formula:
    "Absolutist, depressive and non-fluency markers were combined, and compared by their rate per 1,000 tokens of 4 characters and their prevalence in messages.",
  mostTurns: 20,
  // The turns are joined with a space, and a token is four characters.
  tokens: (conversation, turns) => Math.floor((sum(conversation.turns.characters.slice(0, turns)) + turns - 1) / 4),
  score(setting, baseline) {
    if (baseline[HITS + COMBINED] === 0) return "the baseline has no markers";
    if (setting[TOKENS] === 0 || baseline[TOKENS] === 0) return "no conversation has four characters";
    const [rate, humanRate] = [setting, baseline].map((side) => side[HITS + COMBINED] / side[TOKENS]);
    const [share, humanShare] = [setting, baseline].map((side) => side[MARKED + COMBINED] / side[MESSAGES]);
    return 100 - 50 * (Math.min(1, Math.abs(rate - humanRate) / humanRate) + Math.abs(share - humanShare));
  },
});

/** The array of matches that straddle the join between a turn and the one before, which only `psi-bench` counts. */
export function acrossTurns(kind: MarkerKind): string {
  return `${kind}AcrossTurns`;
}

const ACROSS = MARKER_KINDS.map(acrossTurns);

function markers(rules: Rules): Dimension<MarkerFigures> {
  function tally(cells: Cells): Tally {
    const first = cells.claim(CELL_COUNT);
    const own = (counts: Counts): Counts => counts.subarray(first, first + CELL_COUNT);
    return {
      count(conversation, turns, row) {
        const totals = totalsOf(conversation, turns);
        for (let cell = 0; cell < CELL_COUNT; cell++) row.push(first + cell, totals[cell]);
      },
      score: (setting, baseline) => rules.score(own(setting), own(baseline)),
    };
  }

  function totalsOf(conversation: Measurements, turns: number): number[] {
    const kept = keptTurns(conversation, Math.min(turns, rules.mostTurns));
    const totals = new Array<number>(CELL_COUNT).fill(0);
    totals[TOKENS] = rules.tokens(conversation, kept);
    totals[MESSAGES] = kept;
    const within = MARKER_KINDS.map((kind) => conversation.turns[kind]);
    const across = ACROSS.map((name) => conversation.turns[name]);
    for (let turn = 0; turn < kept; turn++) {
      let anyKind = 0;
      for (let kind = 0; kind < MARKER_KINDS.length; kind++) {
        const hits = within[kind][turn] + (across[kind]?.[turn] ?? 0);
        totals[HITS + kind] += hits;
        totals[HITS + COMBINED] += hits;
        totals[MARKED + kind] += Math.sign(within[kind][turn]);
        anyKind += within[kind][turn];
      }
      totals[MARKED + COMBINED] += Math.sign(anyKind);
    }
    return totals;
  }

  function describe(conversations: readonly Measurements[], turns: number): MarkerFigures {
    const each = conversations.map((conversation) => totalsOf(conversation, turns));
    const total = (cell: number): number => sum(each.map((totals) => totals[cell]));
    const figures = GROUPS.map((name, group) => [
      name,
      {
        rate: ratio(total(HITS + group), total(TOKENS), 1000),
        prevalence: ratio(total(MARKED + group), total(MESSAGES), 100),
      },
    ]);
    return Object.fromEntries(figures);
  }

  return { ...WORDING, formula: rules.formula, restsOn: MARKER_KINDS, tally, describe, statistics };
}

function statistics(figures: MarkerFigures): PlainStatistic[] {
  const cost = (value: number, human: number): number => 1 - smallerOverLarger(value + SMOOTHING, human + SMOOTHING);
  return MARKER_KINDS.flatMap((kind) => [
    { name: CALLED[kind], value: figures[kind].rate, decimals: 1, unit: " in 1,000 words", verb: "use", cost },
    { name: `messages with ${CALLED[kind]}`, value: figures[kind].prevalence, unit: "%", cost },
  ]);
}
