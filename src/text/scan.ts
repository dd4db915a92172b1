import { createRequire } from "node:module";
import type { WinkMethods } from "wink-nlp";
import { type NormalisedText, normalise } from "./normalise.ts";
import { type Word, wordAt } from "./vocabulary.ts";

export interface Sentence {
  /** The index in `words` after the sentence's last word. */
  end: number;
  /** What closed it; empty for a newline or the end of the message. */
  mark: "." | "?" | "!" | "";
}

/** A message after the one pass over its characters that every measure shares. */
export interface ScannedText extends NormalisedText {
  words: Word[];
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

/** The message is copied here, since reading a typed array is several times faster than `charCodeAt`. */
let bytes = Buffer.alloc(0);
let units = new Uint16Array(0);

export function scan(content: string): ScannedText {
  return scanNormalised(normalise(content));
}

/** Splits a message into words (letters and digits, with inner apostrophes and single hyphens) and sentences. */
export function scanNormalised({ text, stageDirections, markdown }: NormalisedText): ScannedText {
  const codes = codesOf(text);
  const { length } = text;
  const words: Word[] = [];
  const sentences: Sentence[] = [];
  let wordsInSentences = 0;

  for (let index = 0; index < length; index++) {
    let kind = kindAt(codes, index);
    const start = index;
    if (kind === LETTER) {
      let first = 0;
      let second = 0;
      do {
        first = Math.imul(first ^ codes[index], 0x01000193);
        second = Math.imul(((second << 13) | (second >>> 19)) + codes[index], 0x5bd1e995);
        kind = kindAt(codes, ++index);
      } while (kind >= COMBINING || (kind === JOINER && kindAt(codes, index + 1) === LETTER));
      words.push(wordAt(text, start, index, first, second));
    }
    if (kind === STOP && words.length > wordsInSentences) {
      const mark = text[index];
      if (mark !== "." || endsSentence(text, index, index > start ? words[words.length - 1].spelling : "")) {
        sentences.push({ end: words.length, mark: mark === "\n" ? "" : (mark as Sentence["mark"]) });
        wordsInSentences = words.length;
      }
    }
  }
  if (words.length > wordsInSentences) sentences.push({ end: words.length, mark: "" });
  return { text, stageDirections, markdown, words, sentences };
}

/** The text's code units, and then a 0, which ends any word. */
function codesOf(text: string): Uint16Array {
  if (units.length <= text.length) {
    units = new Uint16Array(2 * text.length + 1);
    bytes = Buffer.from(units.buffer);
  }
  bytes.write(text, "utf16le");
  units[text.length] = 0;
  return units;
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

/** "No." and "I." are left out: in conversation they end a sentence far more often than not. */
const ABBREVIATIONS = new Set(
  (
    "mr mrs ms dr prof jr sr st sgt capt rep gov vs etc eg ie approx apt ave rd inc ltd co oz lb ft tsp tbsp " +
    "jan feb mar apr jun jul aug sep sept oct nov dec mon tue wed thu fri"
  ).split(" "),
);
const DOMAIN_ENDING = /^(?:com|org|net|gov|edu|io)\b/;
const NEXT_WORD = /^ +[\p{L}\p{N}]{1,20}/u;
const LAST_TOKEN = /[\p{L}.]{1,12}$/u;

let wink: WinkMethods | undefined;

/**
 * Whether the full stop at `index` ends a sentence. `before` is the word that it touches, if any.
 * wink-nlp is thirty times slower than the scanner, so it is asked only after an initial or an abbreviation.
 */
function endsSentence(text: string, index: number, before: string): boolean {
  const next = text[index + 1];
  if (next === "." || text[index - 1] === ".") return false;
  if (before === "" || next === undefined || next === "\n") return true;
  const mayAbbreviate = (before.length === 1 && before !== "i") || ABBREVIATIONS.has(before);
  if (next !== " ") {
    if (isDigit(next)) return !isDigit(text[index - 1]);
    return !mayAbbreviate && before !== "www" && !DOMAIN_ENDING.test(text.slice(index + 1, index + 5));
  }
  if (!mayAbbreviate || isDigit(before)) return true;

  const left = LAST_TOKEN.exec(text.slice(Math.max(0, index - 12), index))?.[0];
  const right = NEXT_WORD.exec(text.slice(index + 1, index + 25))?.[0];
  if (!left || !right) return true;
  wink ??= loadWink();
  return wink.readDoc(`${left}.${right}`).sentences().length() > 1;
}

function isDigit(character: string): boolean {
  return character >= "0" && character <= "9";
}

function loadWink(): WinkMethods {
  const require = createRequire(import.meta.url);
  return require("wink-nlp")(require("wink-eng-lite-web-model"), ["sbd"]);
}
