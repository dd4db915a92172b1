/** Whether a message reads as English: its words in a likely order, and its last word one that can end a sentence. */
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { shippedPath } from "../../io/installation.ts";
import type { ScannedText } from "../../text/scan.ts";
import { perWord, spellingsOf } from "../../text/vocabulary.ts";
import { letterHash } from "./word-hashes.ts";

/** What scripts/build-word-order.ts writes. Words are there only as their `letterHash`. */
export interface WordOrderTable {
  /** The known words, the most frequent first, and the class of each. Words of a class have like neighbours. */
  words: number[];
  classes: number[];
  /**
   * For class a followed by class b, at `a * WORD_CLASSES + b`: ln(P(a, b) / (P(a) P(b))), in tenths. That is the log
   * likelihood ratio of English against the same words shuffled (pointwise mutual information; Church and Hanks, 1990).
   */
  pairs: number[];
  /** Words and starts of words, such as "the" and "someth", that hardly ever end a sentence. */
  unlikelyEnds: number[];
}

export const WORD_ORDER_FILE = "corpora/integrity/word-order-1.json.gz";
export const WORD_CLASSES = 256;
/** Two classes that no known word has. A pair with an unknown word scores 0. */
export const UNKNOWN_WORD = 0;
export const SENTENCE_EDGE = 1;

let loaded: { words: number[]; classes: Map<number, number>; pairs: Int8Array; unlikelyEnds: Set<number> } | undefined;

function table(): NonNullable<typeof loaded> {
  if (loaded) return loaded;
  const saved: WordOrderTable = JSON.parse(gunzipSync(readFileSync(shippedPath(WORD_ORDER_FILE))).toString());
  loaded = {
    words: saved.words,
    classes: new Map(saved.words.map((hash, index) => [hash, saved.classes[index]])),
    pairs: new Int8Array(saved.pairs),
    unlikelyEnds: new Set(saved.unlikelyEnds),
  };
  return loaded;
}

export function mostFrequentWords(count: number): number[] {
  return table().words.slice(0, count);
}

const wordClassesOf = perWord((spelling) => table().classes.get(letterHash(spelling)) ?? UNKNOWN_WORD);

const UNPRONOUNCEABLE = /^[b-df-hj-np-tv-xz]{3,}$|[b-df-hj-np-tv-xz]{5}|q[^u]/;

/** Shorter messages are too often fragments for their order or their ending to say anything. */
export const LEAST_WORDS_JUDGED = 6;
/** With fewer known words a message is in another language, or in none. */
const LEAST_KNOWN = 0.7;
const MOST_UNPRONOUNCEABLE = 0.3;

/** True when a message's words are likelier to be in random order than in English, or are not words at all. */
export function isGarbled(scanned: ScannedText): boolean {
  const { words, sentences } = scanned;
  if (words.length < LEAST_WORDS_JUDGED) return false;
  const { pairs } = table();
  const classes = wordClassesOf(scanned);
  let evidence = 0;
  let known = 0;
  let index = 0;
  for (const { end, mark } of sentences) {
    let before = SENTENCE_EDGE;
    for (; index < end; index++) {
      const own = classes[words[index]];
      evidence += pairs[before * WORD_CLASSES + own];
      if (own !== UNKNOWN_WORD) known++;
      before = own;
    }
    // An unfinished sentence is cut off, which is another fault.
    if (mark !== "") evidence += pairs[before * WORD_CLASSES + SENTENCE_EDGE];
  }
  if (known >= LEAST_KNOWN * words.length) return evidence < 0;
  return spellingsOf(scanned).filter((word) => UNPRONOUNCEABLE.test(word)).length > MOST_UNPRONOUNCEABLE * words.length;
}

const NO_CLOSING_MARK = /[a-z][,']?$/i;
/** A harness may close what it cut. A dash is left alone: it is how transcribers write an interruption. */
const CLOSED_AFTER_ARTICLE = /\s(?:the|an?|my|your)(?:\.|\.\.\.)$/;
const LEAST_WORDS_CUT = 3;

/** True when a message stops on a word that hardly ever ends a sentence. About a third of cut messages do. */
export function isCutOff({ text, words, vocabulary }: ScannedText): boolean {
  if (words.length < LEAST_WORDS_CUT) return false;
  const ending = text.slice(-8);
  if (!NO_CLOSING_MARK.test(ending)) return CLOSED_AFTER_ARTICLE.test(ending);
  const spelling = vocabulary.spellings[words[words.length - 1]];
  return !/[^a-z']/.test(spelling) && table().unlikelyEnds.has(letterHash(spelling));
}
