/**
 * Whether a patient answers what was said. One who does takes up words from the therapist's last message far more often
 * than from earlier ones. For one who does not, the last message is like any other, so the earlier ones give the rate to
 * expect by chance, with this therapist, this subject and replies of this length.
 *
 * Only new words count: not the most frequent in English, and not those that the patient has used itself, which a
 * therapist often hands back. With n words on offer in the last message and N in the earlier ones, and a reply that
 * takes up K of those N, chance gives it K n / N of the n.
 */
import type { Words } from "../../text/vocabulary.ts";
import { type HeardWords, letterHashesOf } from "./word-hashes.ts";
import { mostFrequentWords } from "./word-order.ts";

const FREQUENT_WORDS = 150;
/** Chance gives fractions of a word, which are stored as hundredths. */
export const UPTAKE_SCALE = 100;

/** Words that share a slot pass for one. That is rare, and favours the last message no more than the earlier ones. */
const SLOT_BITS = 16;
/**
 * For each word, in the high byte, how many of the therapist's messages held it, or a negative number once it is used;
 * and in the low byte the turn, from 1, of the last that did.
 */
const offers = new Int16Array(1 << SLOT_BITS);
const USED = -256;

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
  for (const hash of mostFrequentWords(FREQUENT_WORDS)) offers[slotOf(hash)] = USED;
  // Where words without letters go.
  offers[0] = USED;
  return { taken: [], byChance: [], earlier: 0 };
}

export function addUptake(uptake: Uptake, text: Words, heard: HeardWords): void {
  const { taken, byChance, earlier } = uptake;
  const turn = taken.length + 1;
  let last = 0;
  for (let index = heard.count - 1; index >= 0; index--) {
    const slot = slotOf(heard.hashes[index]);
    const held = offers[slot];
    // Sums in place of branches, here and below: whether a word is new cannot be predicted.
    const isNew = (~held >>> 31) & ((0 - ((held & 255) ^ turn)) >>> 31);
    offers[slot] = ((held & ~255) + (isNew << 8)) | turn;
    last += isNew;
  }
  const { words } = text;
  const hashes = letterHashesOf(text);
  let ofLast = 0;
  let ofAll = 0;
  for (let index = 0; index < words.length; index++) {
    const slot = slotOf(hashes[words[index]]);
    const held = offers[slot] & ~(offers[slot] >> 31);
    ofLast += (((held & 255) ^ turn) - 1) >>> 31;
    ofAll += held >> 8;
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
