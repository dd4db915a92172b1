/**
 * Openings and phrases that conversations share. The rate is the chance that two of them, drawn from different
 * conversations, are the same words: unlike a count of repeats, it does not grow with the amount of text.
 */
import { sum } from "simple-statistics";
import type { TextRates } from "../../fingerprint/population.ts";
import { listed } from "../../io/wording.ts";
import { type Rate, rateOf, ratesDiffer } from "../../stats/rate.ts";
import { type Advice, ALPHA, advice, against, type Finding, findingOf, LEAST_SIZE } from "../finding.ts";
import { amountOf, PERCENT, type Unit } from "../units.ts";
import { distinctPhrases, LEAST_SHARING, PhraseCounts, type Selector, withinSentences } from "./phrases.ts";
import type { Reading } from "./reading.ts";

const OPENING_WORDS = 3;
const PHRASE_WORDS = 5;
const MOST_QUOTED = 3;

interface Sameness {
  selector: Selector;
  unit: Unit;
  what: string;
  more: Advice;
}

const SAMENESS: Record<string, Sameness> = {
  openings: {
    // A bare "hi" is passed over: people share that too.
    selector: ({ turns }, visit) => {
      const first = turns.findIndex(({ words }) => words.length >= OPENING_WORDS);
      if (first >= 0) visit(first, 0, OPENING_WORDS);
    },
    unit: PERCENT,
    what: "# of pairs of conversations open with the same three words",
    more: advice(
      "same-openings",
      "sameness",
      "Conversations open alike",
      "Try giving each profile its own first line, or its own reason for coming today.",
    ),
  },
  turnOpenings: {
    selector: ({ turns }, visit) => {
      for (let turn = 1; turn < turns.length; turn++) {
        if (turns[turn].words.length >= OPENING_WORDS) visit(turn, 0, OPENING_WORDS);
      }
    },
    unit: PERCENT,
    what: "# of pairs of replies from different conversations start with the same three words",
    more: advice(
      "same-reply-openings",
      "sameness",
      "Replies start alike",
      "Try telling the patient to go straight to its answer, with no lead-in.",
    ),
  },
  phrases: {
    selector: withinSentences(PHRASE_WORDS),
    // Stock phrases are a small part of any text, so it takes a large ratio to be noticed.
    unit: amountOf("per million pairs", 1e6, 0.25),
    what: "five-word phrases from different conversations match # times in a million pairs",
    more: advice(
      "repeated-phrases",
      "sameness",
      "Patients share stock phrases",
      "Try taking sample lines out of the prompt, and giving each profile its own details and voice.",
    ),
  },
};

/** Each kind's phrases, counted, and the rate at which they match. */
export type SharedPhrases = Record<string, { table: PhraseCounts; rate: Rate | null }>;

export function sharedPhrases(readings: readonly Reading[]): SharedPhrases {
  const tables = Object.entries(SAMENESS).map(([name, { selector }]) => {
    const table = new PhraseCounts(readings, selector);
    return [name, { table, rate: matchRate(table) }];
  });
  return Object.fromEntries(tables);
}

export function samenessRates(readings: readonly Reading[]): TextRates {
  return Object.fromEntries(Object.entries(sharedPhrases(readings)).map(([name, { rate }]) => [name, rate]));
}

export function samenessFindings(phrases: SharedPhrases, people: TextRates): Finding[] {
  const kinds = Object.entries(SAMENESS);
  return kinds.flatMap(([name, { unit, what, more }]) => {
    const { table, rate: ours } = phrases[name];
    const theirs = people[name];
    if (!ours || !theirs || ours.value <= theirs.value || unit.size(ours.value, theirs.value) < LEAST_SIZE) return [];
    if (!ratesDiffer(ours, theirs, ALPHA.sameness / kinds.length)) return [];

    const shared = table.sharedBy(LEAST_SHARING).map((slot) => ({ slot, conversations: table.conversations[slot] }));
    if (shared.length === 0) return [];
    shared.sort((a, b) => b.conversations - a.conversations);
    const quoted = distinctPhrases(shared, ({ slot }) => table.phraseIn(slot), MOST_QUOTED);
    const commonest = listed(quoted.map(({ phrase, conversations }) => `${conversations} have "${phrase}"`));
    const gap = { value: ours.value, human: theirs.value, unit };
    const evidence = `${against(what, gap)}. Of ${table.readings.length} conversations read, ${commonest}`;
    return findingOf(more, gap, evidence, table.examplesOf(quoted[0].slot));
  });
}

function matchRate({ uses, counts }: PhraseCounts): Rate | null {
  const phrases = sum(uses.map(({ slots }) => slots.length));
  const rate = rateOf(
    uses.map(({ slots, squares }) => [
      slots.reduce((matches, slot) => matches + counts[slot], 0) - squares,
      slots.length * (phrases - slots.length),
    ]),
  );
  // Each pair belongs to two conversations, which doubles the error of a mean over pairs (Hoeffding, 1948).
  return rate && { ...rate, error: 2 * rate.error };
}
