/**
 * Whether a patient answers what was said. One who does takes up words from the therapist's last message far more often
 * than from earlier ones. For one who does not, the last message is like any other, so the earlier ones give the rate to
 * expect by chance, with this therapist, this subject and replies of this length.
 *
 * Only new words count: not the most frequent in English, and not those that the patient has used itself, which a
 * therapist often hands back. With n words on offer in the last message and N in the earlier ones, and a reply that
 * takes up K of those N, chance gives it K n / N of the n.
 */
import type { HeardWords } from "./word-hashes.ts";
import type { WordFacts } from "./word-kinds.ts";
import { mostFrequentWords } from "./word-order.ts";

const FREQUENT_WORDS = 150;
/** Chance gives fractions of a word, which are stored as hundredths. */
export const UPTAKE_SCALE = 100;

/** Words that share a slot pass for one. That is rare, and favours the last message no more than the earlier ones. */
const SLOT_BITS = 16;
/** For each word, how many of the therapist's messages held it, or `USED`; and the turn, from 1, of the last that did. */
const offers = new Int8Array(1 << SLOT_BITS);
const lastOffered = new Int8Array(1 << SLOT_BITS);
const USED = -1;

export interface Uptake {
  /** For each turn so far, the new words that it takes from the last message, and the hundredths of a word that chance would give. */
  taken: number[];
  byChance: number[];
  /** The words still on offer in the therapist's messages so far. */
  earlier: number;
}

/** Clears the table, which serves one conversation at a time. */
export function startUptake(): Uptake {
  offers.fill(0);
  lastOffered.fill(0);
  for (const hash of mostFrequentWords(FREQUENT_WORDS)) offers[slotOf(hash)] = USED;
  // Where words without letters go.
  offers[0] = USED;
  return { taken: [], byChance: [], earlier: 0 };
}

export function addUptake(uptake: Uptake, words: readonly WordFacts[], heard: HeardWords): void {
  const { taken, byChance, earlier } = uptake;
  const turn = taken.length + 1;
  let last = 0;
  for (let index = heard.count - 1; index >= 0; index--) {
    const slot = slotOf(heard.hashes[index]);
    // Sums in place of branches, here and below: whether a word is new cannot be predicted.
    const isNew = Number(offers[slot] !== USED) & Number(lastOffered[slot] !== turn);
    offers[slot] += isNew;
    lastOffered[slot] = turn;
    last += isNew;
  }
  let ofLast = 0;
  let ofAll = 0;
  for (const { hash } of words) {
    const slot = slotOf(hash);
    const isNew = Number(offers[slot] !== USED);
    ofLast += isNew & Number(lastOffered[slot] === turn);
    ofAll += offers[slot] & (0 - isNew);
    offers[slot] = USED;
  }
  // Chance cannot be told from a handful of earlier words, as after a bare greeting.
  const isComparable = earlier > 0 && 2 * earlier >= last;
  taken.push(isComparable ? ofLast : 0);
  byChance.push(isComparable ? Math.round((UPTAKE_SCALE * (ofAll - ofLast) * last) / earlier) : 0);
  uptake.earlier += last - ofAll;
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
}
