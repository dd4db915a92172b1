/** Text as PSI-Bench's Python stack sees it: `str.split`, lexicalrichness, `re` and, nearly, NLTK's Punkt. */
import { escapeRegExp } from "./lexicon.ts";
import { currentVocabulary, type Word } from "./vocabulary.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these separators as white space.
const WHITE_SPACE = /[\p{White_Space}\x1c-\x1f]+/u;
const WORD_CHARACTER = "[\\p{L}\\p{N}_]";
const SENTENCE_END = /(?:[?!]|(?<!\.|\b(?:mr|mrs|ms|dr|vs|[a-z]\.[a-z]))\.)["')\]*’”]{0,3}\s+(?=\S)/gi;

export function splitOnWhiteSpace(text: string): string[] {
  return text.split(WHITE_SPACE).filter(Boolean);
}

/** lexicalrichness deletes digits and dashes, and splits on ASCII punctuation: `don't` is two words, `don’t` one. */
export function richnessTokens(chunk: string): Word[] {
  return chunk
    .replace(/[0-9–—-]/g, "")
    .split(/[!-/:-@[-`{-~]/)
    .filter(Boolean)
    .map((form) => currentVocabulary().wordFor(form));
}

export function countSentences(text: string): number {
  return 1 + (text.match(SENTENCE_END)?.length ?? 0);
}

/** Python's `len`. */
export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}

/** The entries in their given order, between Python's Unicode word boundaries. */
export function lexiconPattern(entries: readonly string[]): RegExp {
  const alternatives = entries.map((entry) => {
    const body = entry.split("*").map(escapeRegExp).join(`${WORD_CHARACTER}*`);
    return /^\p{L}/u.test(entry) ? `(?<!${WORD_CHARACTER})${body}(?!${WORD_CHARACTER})` : body;
  });
  return new RegExp(alternatives.join("|"), "giu");
}
