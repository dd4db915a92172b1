import { PsifiError } from "../io/errors.ts";
import { type ScannedText, scan, scanNormalised } from "./scan.ts";
import { perWord, type Word } from "./vocabulary.ts";

/** A word list: lower-case words, phrases, `stem*`s and bare punctuation; and `!exceptions`, which keep their case. */
export interface Lexicon {
  name: string;
  entries: string[];
}

const EXCEPTION = /^!(?=\p{L})/u;

/** One entry a line; `#` starts a comment. */
export function parseLexicon(text: string, file: string): string[] {
  const entries = new Set<string>();
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    // A spreadsheet pads a one-column file with separators and may quote its cells.
    const cell = line.trim().replace(/[,;\s]+$/, "");
    const entry = cell
      .replace(/^"(.*)"$/, "$1")
      .replace(/(?:^|\s)#.*/, "")
      .trim();
    const fault = faultOf(entry);
    if (fault) throw new PsifiError(`${file}:${index + 1}: "${entry.slice(0, 60)}" ${fault}.`);
    if (entry)
      entries.add((EXCEPTION.test(entry) ? entry : entry.toLowerCase()).replace(/[‘’ʼ]/g, "'").replace(/\s+/g, " "));
  }
  if (entries.size === 0) throw new PsifiError(`${file}: the lexicon is empty. Write one word or phrase a line.`);
  return [...entries];
}

function faultOf(entry: string): string | undefined {
  if (/[,;\t]/.test(entry)) return "looks like several entries or columns. Write one word or phrase a line";
  if (/(?<![\p{L}\p{N}])\*|\*(?=\S)/u.test(entry)) return "has a * that does not end a word, as it does in hopeless*";
  if (/[[\]()|\\]/.test(entry)) return "looks like a pattern. Write words, phrases and stems such as hopeless*";
  return undefined;
}

interface Part {
  spelling: string;
  isStem: boolean;
}

/** Finds a lexicon's entries among whole words: the longest first, never overlapping, never across a sentence end. */
export class LexiconMatcher {
  private readonly phrasesFrom: (word: Word) => Part[][] | null;
  private readonly punctuation: RegExp | undefined;

  private readonly exceptions: RegExp | undefined;

  constructor(entries: readonly string[]) {
    const exceptions = entries.filter((entry) => EXCEPTION.test(entry));
    if (exceptions.length > 0)
      this.exceptions = new RegExp(
        `\\b(?:${exceptions.map((entry) => escapeRegExp(entry.slice(1))).join("|")})\\b`,
        "g",
      );
    const byFirstPart = new Map<string, Part[][]>();
    const marks = new Set<string>();
    for (const entry of entries.filter((each) => !exceptions.includes(each))) {
      const parts = partsOf(entry);
      if (parts.length === 0) marks.add(escapeRegExp(entry.normalize("NFKC")));
      else {
        const key = parts[0].spelling + (parts[0].isStem ? "*" : "");
        byFirstPart.set(key, [...(byFirstPart.get(key) ?? []), parts]);
      }
    }
    const longestKey = [...byFirstPart.keys()].reduce((longest, key) => Math.max(longest, key.length), 0);
    this.phrasesFrom = perWord((spelling) => {
      const phrases = [...(byFirstPart.get(spelling) ?? [])];
      for (let length = Math.min(spelling.length, longestKey); length > 0; length--) {
        phrases.push(...(byFirstPart.get(`${spelling.slice(0, length)}*`) ?? []));
      }
      return phrases.length > 0 ? phrases.sort((a, b) => b.length - a.length) : null;
    });
    // The last character may repeat, so that "......" is one ellipsis.
    this.punctuation = marks.size > 0 ? new RegExp([...marks].map((mark) => `${mark}+`).join("|"), "gu") : undefined;
  }

  /** Counts the matches, and tells `onWords` the range in `words` of each that is made of words. */
  count(scanned: ScannedText, onWords?: (start: number, end: number) => void): number {
    const count = this.countAll(scanned);
    if (count === 0 || (!this.exceptions && !onWords)) return count;
    // Each word of an exception is replaced by another, so that the rest keep their places.
    const text = this.exceptions
      ? scanned.text.replace(this.exceptions, (phrase) => phrase.replace(/\p{L}/gu, "x"))
      : scanned.text;
    if (text === scanned.text && !onWords) return count;
    return this.countAll(text === scanned.text ? scanned : scanNormalised({ ...scanned, text }), onWords);
  }

  private countAll({ text, words, sentences }: ScannedText, onWords?: (start: number, end: number) => void): number {
    let count = (this.punctuation && text.match(this.punctuation)?.length) ?? 0;
    let index = 0;
    for (const { end } of sentences) {
      while (index < end) {
        const phrases = this.phrasesFrom(words[index]);
        const length = phrases ? longestMatch(phrases, words, index, end) : 0;
        if (length > 0) {
          count++;
          onWords?.(index, index + length);
        }
        index += length || 1;
      }
    }
    return count;
  }
}

function partsOf(entry: string): Part[] {
  return entry.split(" ").flatMap((piece) => {
    const { words } = scan(piece);
    return words.map(({ spelling }, index) => ({
      spelling,
      isStem: piece.endsWith("*") && index === words.length - 1,
    }));
  });
}

function longestMatch(phrases: readonly Part[][], words: readonly Word[], start: number, end: number): number {
  for (const parts of phrases) {
    let matched = 1;
    while (matched < parts.length && start + matched < end && fits(parts[matched], words[start + matched])) matched++;
    if (matched === parts.length) return matched;
  }
  return 0;
}

function fits(part: Part, { spelling }: Word): boolean {
  return part.isStem ? spelling.startsWith(part.spelling) : spelling === part.spelling;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}
