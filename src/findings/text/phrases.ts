import type { Example } from "../finding.ts";
import type { TextSpan } from "./places.ts";
import { countWords, exampleIn, phraseKey, type Reading, wordsOf } from "./reading.ts";

/** Which runs of words in a conversation count as its phrases. It gives each one's turn, from 0, and its span. */
export type Selector = (reading: Reading, visit: (turn: number, start: number, end: number) => void) => void;

export function withinSentences(length: number): Selector {
  return ({ turns }, visit) => {
    for (const [turn, { sentences }] of turns.entries()) {
      let start = 0;
      for (const { end } of sentences) {
        for (; start + length <= end; start++) visit(turn, start, start + length);
        start = end;
      }
    }
  };
}

/** A phrase in fewer conversations is someone's own words, and is never quoted. */
export const LEAST_SHARING = 3;
/** Longer "words" are pasted keys and addresses, or text without spaces. */
const LONGEST_QUOTATION = 60;

interface Occurrence {
  reading: Reading;
  turn: number;
  run: TextSpan;
}

/** How often each phrase occurs, in an open-addressed table: a `Map` of strings is several times slower. */
export class PhraseCounts {
  /** These four are by slot. */
  readonly keys: Float64Array;
  readonly counts: Int32Array;
  readonly conversations: Int32Array;
  /** The sum over conversations of the count in each, squared. */
  readonly squares: Float64Array;
  /** For each conversation, the slot of each of its phrases, and the sum of its own counts squared. */
  readonly uses: { slots: number[]; squares: number }[];
  private readonly mask: number;

  constructor(
    readonly readings: readonly Reading[],
    private readonly selector: Selector,
  ) {
    const size = 2 ** Math.ceil(Math.log2(1.3 * countWords(readings) + 2));
    this.mask = size - 1;
    this.keys = new Float64Array(size);
    this.counts = new Int32Array(size);
    this.conversations = new Int32Array(size);
    this.squares = new Float64Array(size);
    const inConversation = new Int32Array(size);
    this.uses = readings.map((reading) => {
      const slots: number[] = [];
      selector(reading, (turn, start, end) => {
        const key = phraseKey(reading.turns[turn].hashes, start, end);
        const slot = this.slotOf(key);
        this.keys[slot] = key;
        inConversation[slot]++;
        slots.push(slot);
      });
      let squares = 0;
      for (const slot of slots) {
        const count = inConversation[slot];
        if (count === 0) continue;
        inConversation[slot] = 0;
        this.counts[slot] += count;
        this.conversations[slot]++;
        this.squares[slot] += count * count;
        squares += count * count;
      }
      return { slots, squares };
    });
  }

  /** A phrase that does not occur gets an empty slot, whose counts are 0. */
  slotOf(key: number): number {
    let slot = (key >>> 0) & this.mask;
    while (this.keys[slot] !== key && this.keys[slot] !== 0) slot = (slot + 1) & this.mask;
    return slot;
  }

  /** The slots of the phrases that at least so many conversations have. */
  sharedBy(least: number): number[] {
    const slots: number[] = [];
    for (let slot = 0; slot <= this.mask; slot++) if (this.conversations[slot] >= least) slots.push(slot);
    return slots;
  }

  /** Where a phrase first occurs in each conversation that has it, found only as far as they are asked for. */
  *occurrences(slot: number): Generator<Occurrence> {
    for (const [index, reading] of this.readings.entries()) {
      let before = this.uses[index].slots.indexOf(slot);
      if (before < 0) continue;
      const found: Occurrence[] = [];
      this.selector(reading, (turn, start, end) => {
        if (before-- === 0) found.push({ reading, turn, run: [start, end] });
      });
      yield* found;
    }
  }

  phraseIn(slot: number): string {
    const [{ reading, turn, run }] = this.occurrences(slot);
    return wordsOf(reading.turns[turn], ...run).slice(0, LONGEST_QUOTATION);
  }

  /** For a phrase that `LEAST_SHARING` conversations have. */
  examplesOf(slot: number): Example[] {
    const [first, second, third] = this.occurrences(slot);
    return [first, second, third].map(({ reading, turn, run }) => exampleIn(reading, turn, [run]));
  }
}

/** The first few phrases that are not another's words over again, as "know what to" and "what to do" are. */
export function distinctPhrases<Item>(
  items: readonly Item[],
  phraseOf: (item: Item) => string,
  most: number,
): (Item & { phrase: string })[] {
  const chosen: (Item & { phrase: string })[] = [];
  for (const item of items.slice(0, 5 * most)) {
    const phrase = phraseOf(item);
    if (!chosen.some((other) => overlap(phrase, other.phrase))) chosen.push({ ...item, phrase });
    if (chosen.length === most) break;
  }
  return chosen;
}

/** Whether the two have in common more than half the words of the shorter. */
function overlap(first: string, second: string): boolean {
  const [ours, theirs] = [first.split(" "), second.split(" ")];
  return 2 * ours.filter((word) => theirs.includes(word)).length > Math.min(ours.length, theirs.length);
}
