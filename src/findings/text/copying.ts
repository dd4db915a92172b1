/** Text copied from the baseline. The finding says where, and quotes none of it. */
import { maxTTest, permutedDifferences, ratioOfSums } from "../../stats/permutation.ts";
import type { Random } from "../../stats/random.ts";
import { ALPHA, advice, against, type Example, type Finding, findingOf } from "../finding.ts";
import { partsOf } from "../measures/measure.ts";
import { PERCENT } from "../units.ts";
import type { PhraseCounts, Selector } from "./phrases.ts";
import { exampleIn, phraseKey, type Reading } from "./reading.ts";

/** Shorter runs, such as "I don't know what to do about it anymore", match by chance. */
const RUN_WORDS = 12;
const PERMUTATIONS = 1000;

const COPYING = advice(
  "copied-text",
  "copying",
  "Copies the baseline",
  "Take the baseline's conversations out of the prompt and the training data, or use another baseline: copied text flatters every score.",
);

export const longRuns: Selector = ({ turns }, visit) => {
  for (const [turn, { words }] of turns.entries()) {
    for (let start = 0; start + RUN_WORDS <= words.length; start++) visit(turn, start, start + RUN_WORDS);
  }
};

/** People paste too, so the measure is how often a baseline conversation shares such a run with another. */
export function copyingFindings(readings: readonly Reading[], people: PhraseCounts, random: Random): Finding[] {
  const copies = readings.map((reading) => {
    let copy: Example | undefined;
    longRuns(reading, (turn, start, end) => {
      const slot = people.slotOf(phraseKey(reading.turns[turn].hashes, start, end));
      if (people.counts[slot] > 0) copy ??= exampleIn(reading, turn, [[start, end]]);
    });
    return copy;
  });
  const ours = partsOf(copies, (copy) => [Number(copy !== undefined), 1]);
  const theirs = partsOf(people.uses, ({ slots }) => [Number(slots.some((slot) => people.conversations[slot] > 1)), 1]);
  const gap = { value: ratioOfSums(ours), human: ratioOfSums(theirs), unit: PERCENT };
  if (gap.value <= gap.human) return [];
  const [{ p }] = maxTTest(permutedDifferences([ours], [theirs], PERMUTATIONS, random), ALPHA.copying);
  if (p > ALPHA.copying) return [];

  const evidence = against(
    `# of conversations have ${RUN_WORDS} words in a row from a conversation in the baseline`,
    gap,
  );
  return [
    findingOf(
      COPYING,
      gap,
      evidence,
      copies.filter((copy) => copy !== undefined),
    ),
  ];
}
