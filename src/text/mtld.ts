import { currentVocabulary, type Word } from "./vocabulary.ts";

const THRESHOLD = 0.72;

/** Where each word was last seen, counted over all texts, so that a place in an earlier text is out of range. */
let lastSeen = new Int32Array(0);
let wordsRead = 1;
/** For each place in the text, that of the nearest repeat of its word on either side. With them, a pass needs no set. */
let previous = new Int32Array(0);
let next = new Int32Array(0);

/**
 * The measure of textual lexical diversity (McCarthy and Jarvis, 2010) of a text up to the end of each turn.
 *
 * Read until distinct words over all words falls to 0.72, count one factor and start again; what is left at the end
 * counts as the part of a factor that it has fallen. MTLD is words per factor, averaged over both directions.
 * A text in which no word repeats has no factor, and so no MTLD. The words are of the current vocabulary.
 */
export function mtldSoFar(turns: readonly ArrayLike<Word>[]): (number | null)[] {
  const total = turns.reduce((sum, words) => sum + words.length, 0);
  if (next.length <= total) [previous, next] = [new Int32Array(total + 1), new Int32Array(total + 1)];
  if (wordsRead > 2 ** 29 || lastSeen.length < currentVocabulary().spellings.length) {
    lastSeen = new Int32Array(2 * currentVocabulary().spellings.length);
    wordsRead = 1;
  }
  let length = 0;
  const prefixLengths = turns.map((words) => {
    linkRepeats(words, length, total);
    length += words.length;
    return length;
  });
  wordsRead += total;

  const forward = forwardFactors(previous, prefixLengths);
  return prefixLengths.map((length, prefix) =>
    forward[prefix] === 0 ? null : (length / forward[prefix] + length / backwardFactors(next, length)) / 2,
  );
}

function linkRepeats(words: ArrayLike<Word>, start: number, total: number): void {
  const [places, before, after, origin] = [lastSeen, previous, next, wordsRead];
  for (let index = 0; index < words.length; index++) {
    const place = start + index;
    const seen = places[words[index]] - origin;
    before[place] = seen;
    after[place] = total;
    // A word's first use writes to the spare place at the end, which saves a branch.
    after[seen + ((total - seen) & (seen >> 31))] = place;
    places[words[index]] = origin + place;
  }
}

function forwardFactors(previous: Int32Array, prefixLengths: readonly number[]): number[] {
  const counts: number[] = [];
  let factors = 0;
  let start = 0;
  let distinct = 0;
  let index = 0;
  for (const length of prefixLengths) {
    for (; index < length; index++) {
      // The sign bit, not a comparison: a branch here is mispredicted on every third word.
      distinct += (previous[index] - start) >>> 31;
      if (completesFactor(distinct, index - start + 1)) {
        factors++;
        start = index + 1;
        distinct = 0;
      }
    }
    counts.push(factors + partialFactor(distinct, length - start));
  }
  return counts;
}

function backwardFactors(next: Int32Array, length: number): number {
  let factors = 0;
  let end = length;
  let distinct = 0;
  for (let index = length - 1; index >= 0; index--) {
    distinct += (end - 1 - next[index]) >>> 31;
    if (completesFactor(distinct, end - index)) {
      factors++;
      end = index;
      distinct = 0;
    }
  }
  return factors + partialFactor(distinct, end);
}

/** `distinct / total <= 0.72`, in whole numbers. */
function completesFactor(distinct: number, total: number): boolean {
  return distinct * 25 <= total * 18;
}

function partialFactor(distinct: number, total: number): number {
  return total === 0 ? 0 : (1 - distinct / total) / (1 - THRESHOLD);
}
