import { codesOf } from "./codes.ts";
import { endsSentence } from "./full-stop.ts";
import { type NormalisedText, normalise } from "./normalise.ts";
import { currentVocabulary, firstHash, secondHash, type Words } from "./vocabulary.ts";

export interface Sentence {
  /** The index in `words` after the sentence's last word. */
  end: number;
  /** What closed it; empty for a newline or the end of the message. */
  mark: "." | "?" | "!" | "";
}

/** A message after the one pass over its characters that every measure shares. */
export interface ScannedText extends NormalisedText, Words {
  /** Each has at least one word. */
  sentences: Sentence[];
}

const UNKNOWN = 0;
const OTHER = 1;
const STOP = 2;
/** An apostrophe or hyphen: part of a word only between two letters. */
const JOINER = 3;
/** An accent: part of a word, but never its start. */
const COMBINING = 4;
const LETTER = 5;

const kinds = new Uint8Array(0x10000);
for (const character of "'-") kinds[character.charCodeAt(0)] = JOINER;
for (const character of ".?!\n") kinds[character.charCodeAt(0)] = STOP;
const MARKS = new Array<Sentence["mark"]>(128).fill("");
for (const mark of [".", "?", "!"] as const) MARKS[mark.charCodeAt(0)] = mark;

/** Many messages' words share one buffer, since a typed array of its own is slow to make. */
const SHARED_WORDS = 1 << 16;
let shared = new Int32Array(0);
let sharedUsed = 0;

export function scan(content: string): ScannedText {
  return scanNormalised(normalise(content));
}

/** Splits a message into words (letters and digits, with inner apostrophes and single hyphens) and sentences. */
export function scanNormalised({ text, stageDirections, markdown }: NormalisedText): ScannedText {
  const codes = codesOf(text);
  const { length } = text;
  if (sharedUsed + length > shared.length) {
    shared = new Int32Array(Math.max(SHARED_WORDS, length));
    sharedUsed = 0;
  }
  const words = shared;
  const offset = sharedUsed;
  const vocabulary = currentVocabulary();
  const sentences: Sentence[] = [];
  let count = 0;
  let wordsInSentences = 0;

  for (let index = 0; index < length; index++) {
    let kind = kindAt(codes, index);
    const start = index;
    if (kind === LETTER) {
      let first = 0;
      let second = 0;
      do {
        first = firstHash(first, codes[index]);
        second = secondHash(second, codes[index]);
        kind = kindAt(codes, ++index);
      } while (kind >= COMBINING || (kind === JOINER && kindAt(codes, index + 1) === LETTER));
      words[offset + count++] = vocabulary.wordAt(text, start, index, first, second);
    }
    if (kind === STOP && count > wordsInSentences) {
      const mark = MARKS[codes[index]];
      const touched = index > start ? vocabulary.spellings[words[offset + count - 1]] : "";
      if (mark !== "." || endsSentence(text, index, touched)) {
        sentences.push({ end: count, mark });
        wordsInSentences = count;
      }
    }
  }
  if (count > wordsInSentences) sentences.push({ end: count, mark: "" });
  sharedUsed += count;
  return { text, stageDirections, markdown, words: words.subarray(offset, sharedUsed), vocabulary, sentences };
}

function kindAt(codes: Uint16Array, index: number): number {
  const kind = kinds[codes[index]];
  return kind === UNKNOWN ? classify(codes, index) : kind;
}

function classify(codes: Uint16Array, index: number): number {
  const code = codes[index];
  const isHalf = code >= 0xd800 && code <= 0xdfff;
  // Both halves of a surrogate pair take the kind of the whole character.
  const start = isHalf && code >= 0xdc00 ? Math.max(0, index - 1) : index;
  const character = isHalf ? String.fromCharCode(codes[start], codes[start + 1]) : String.fromCharCode(code);
  const kind = /^[\p{L}\p{N}]$/u.test(character) ? LETTER : /^\p{M}$/u.test(character) ? COMBINING : OTHER;
  if (!isHalf) kinds[code] = kind;
  return kind;
}
