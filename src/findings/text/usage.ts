/** The words and phrases that a setting uses far more, or far less, than people do. */

import { listed } from "../../io/wording.ts";
import { logOddsScore, type Usage } from "../../stats/log-odds.ts";
import { criticalValue } from "../../stats/rate.ts";
import { type Advice, ALPHA, advice, type Finding, findingOf } from "../finding.ts";
import { PER_THOUSAND_WORDS } from "../units.ts";
import { distinctPhrases, LEAST_SHARING, PhraseCounts, type Selector, withinSentences } from "./phrases.ts";
import { countWords, type Reading } from "./reading.ts";

export const SHORT_PHRASES: readonly Selector[] = [1, 2, 3].map(withinSentences);

const LEAST_RATIO = 2;
const MOST_LISTED = 15;
const MOST_QUOTED = 5;

const OVERUSED = advice(
  "overused-phrases",
  "wording",
  "Overuses some words",
  "Differences of topic count too. Where it is style, look for these words in the prompt, or tell the patient to avoid them.",
);
const UNDERUSED = advice(
  "underused-phrases",
  "wording",
  "Lacks some of people's words",
  "Differences of topic count too. Where it is style, describe in the prompt how such people write.",
);

interface Candidate {
  /** The side that uses the phrase more. */
  table: PhraseCounts;
  slot: number;
  rate: number;
  otherRate: number;
  z: number;
}

/** `people` has a table for each of `SHORT_PHRASES`. */
export function usageFindings(readings: readonly Reading[], people: readonly PhraseCounts[]): Finding[] {
  const ours = SHORT_PHRASES.map((selector) => new PhraseCounts(readings, selector));
  const over = ours.map((table, index) => favouredIn(table, people[index]));
  const under = ours.map((table, index) => favouredIn(people[index], table));
  const tests = [...over, ...under].reduce((total, { tested }) => total + tested, 0);
  const least = criticalValue(ALPHA.phrases / Math.max(1, tests), Infinity);

  const findingFor = (kind: Advice, sides: typeof over): Finding | [] => {
    const isOver = kind === OVERUSED;
    const significant = sides.flatMap(({ candidates }) => candidates.filter(({ z }) => z > least));
    significant.sort((a, b) => b.z - a.z);
    const top = distinctPhrases(significant, ({ table, slot }) => table.phraseIn(slot), MOST_LISTED);
    if (top.length === 0) return [];
    const uses = top.map(({ phrase, rate, otherRate, z }) =>
      isOver ? { phrase, rate, human: otherRate, z } : { phrase, rate: otherRate, human: rate, z: -z },
    );
    const { show, scale } = PER_THOUSAND_WORDS;
    const quoted = uses
      .slice(0, MOST_QUOTED)
      .map(({ phrase, rate, human }) => `"${phrase}" (${show(rate)} against ${show(human)})`);
    const gap = { value: uses[0].rate, human: uses[0].human, unit: PER_THOUSAND_WORDS };
    const examples = isOver ? top[0].table.examplesOf(top[0].slot) : [];
    return {
      ...findingOf(kind, gap, `${listed(quoted)}, in uses per 1,000 words against people's`, examples),
      phrases: uses.map((use) => ({ ...use, rate: scale * use.rate, human: scale * use.human })),
    };
  };
  return [findingFor(OVERUSED, over), findingFor(UNDERUSED, under)].flat();
}

function favouredIn(table: PhraseCounts, other: PhraseCounts): { tested: number; candidates: Candidate[] } {
  const [words, otherWords] = [countWords(table.readings), countWords(other.readings)];
  const shared = otherWords > 0 ? table.sharedBy(LEAST_SHARING) : [];
  const candidates: Candidate[] = [];
  for (const slot of shared) {
    const usage = usageIn(table, slot, words);
    const otherUsage = usageIn(other, other.slotOf(table.keys[slot]), otherWords);
    const [rate, otherRate] = [usage.count / words, otherUsage.count / otherWords];
    if (rate >= LEAST_RATIO * otherRate)
      candidates.push({ table, slot, rate, otherRate, z: logOddsScore(usage, otherUsage) });
  }
  return { tested: shared.length, candidates };
}

function usageIn({ counts, squares, readings }: PhraseCounts, slot: number, words: number): Usage {
  return { count: counts[slot], squares: squares[slot], words, conversations: readings.length };
}
