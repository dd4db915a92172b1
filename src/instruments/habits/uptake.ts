/**
 * Whether a patient answers what was said. One who does takes up words from the therapist's last message far more often
 * than from earlier ones. For one who does not, the last message is like any other, so the earlier ones give the rate to
 * expect by chance, with this therapist, this subject and replies of this length.
 *
 * Only new words count: not the most frequent in English, and not those that the patient has used itself, which a
 * therapist often hands back. With n words on offer in the last message and N in the earlier ones, and a reply that
 * takes up K of those N, chance gives it K n / N of the n.
 */
import type { PatientTurn } from "../measurements.ts";
import { hashLastWords, letterHashOf } from "./word-hashes.ts";
import { mostFrequentWords } from "./word-order.ts";

const FREQUENT_WORDS = 150;
const THERAPIST_WORDS = 80;
/** Chance gives fractions of a word, which are stored as hundredths. */
export const UPTAKE_SCALE = 100;

/** A hash table of the conversation's words. It is never full: a word that finds no room is not counted. */
const SLOT_BITS = 13;
const MOST_WORDS = 6000;
const hashes = new Int32Array(1 << SLOT_BITS);
/** For each word, how many of the therapist's messages held it, or `USED`; and the turn, from 1, of the last that did. */
const offers = new Int8Array(1 << SLOT_BITS);
const lastOffered = new Int8Array(1 << SLOT_BITS);
const USED = -1;
let wordsHeld = 0;

const heard = new Int32Array(THERAPIST_WORDS);

/** For each turn, the new words that it takes from the last message, and the hundredths of a word that chance would give. */
export function uptakeOf(turns: readonly PatientTurn[]): { uptake: number[]; chanceUptake: number[] } {
  hashes.fill(0);
  offers.fill(0);
  lastOffered.fill(0);
  wordsHeld = 0;
  for (const hash of mostFrequentWords(FREQUENT_WORDS)) offers[slotOf(hash)] = USED;
  // Where words without letters, and those that find no room, all go.
  offers[0] = USED;

  const uptake: number[] = [];
  const chanceUptake: number[] = [];
  let earlier = 0;
  for (const { prompt, scanned } of turns) {
    const turn = uptake.length + 1;
    let last = 0;
    for (let index = hashLastWords(prompt ?? "", heard) - 1; index >= 0; index--) {
      const slot = slotOf(heard[index]);
      if (offers[slot] === USED || lastOffered[slot] === turn) continue;
      offers[slot]++;
      lastOffered[slot] = turn;
      last++;
    }
    let ofLast = 0;
    let ofAll = 0;
    for (const word of scanned.words) {
      const slot = slotOf(letterHashOf(word));
      if (offers[slot] === USED) continue;
      if (lastOffered[slot] === turn) ofLast++;
      ofAll += offers[slot];
      offers[slot] = USED;
    }
    // Chance cannot be told from a handful of earlier words, as after a bare greeting.
    const isComparable = earlier > 0 && 2 * earlier >= last;
    uptake.push(isComparable ? ofLast : 0);
    chanceUptake.push(isComparable ? Math.round((UPTAKE_SCALE * (ofAll - ofLast) * last) / earlier) : 0);
    earlier += last - ofAll;
  }
  return { uptake, chanceUptake };
}

function slotOf(hash: number): number {
  if (hash === 0) return 0;
  let slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
  while (slot === 0 || (hashes[slot] !== hash && hashes[slot] !== 0)) slot = (slot + 1) & (hashes.length - 1);
  if (hashes[slot] === hash) return slot;
  if (wordsHeld === MOST_WORDS) return 0;
  wordsHeld++;
  hashes[slot] = hash;
  return slot;
}
