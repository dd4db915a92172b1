import { PsifiError } from "../io/errors.ts";
import { groupedBy } from "../io/grouping.ts";
import { type ScannedText, scan, scanNormalised } from "./scan.ts";
import { perWord, spellingsOf, type Words } from "./vocabulary.ts";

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
  /** The entries that a word can start, longest first, are `choices[choiceOf[word]]`. Most words have choice 0: none. */
  private readonly choices: Part[][][] = [[]];
  private readonly choiceOf: (text: Words) => Int32Array;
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
    const stemsByLetter = groupedBy(
      [...byFirstPart.keys()].flatMap((key) => (key.endsWith("*") ? key.slice(0, -1) : [])),
      (stem) => stem.charCodeAt(0),
    );
    const numbers = new Map<string, number>();
    this.choiceOf = perWord((spelling) => {
      const stems = stemsByLetter.get(spelling.charCodeAt(0))?.filter((stem) => spelling.startsWith(stem));
      if (!stems?.length && !byFirstPart.has(spelling)) return 0;
      const keys = [spelling, ...(stems ?? []).map((stem) => `${stem}*`)].filter((key) => byFirstPart.has(key));
      if (!numbers.has(keys.join())) {
        numbers.set(keys.join(), this.choices.length);
        this.choices.push(keys.flatMap((key) => byFirstPart.get(key) ?? []).sort((a, b) => b.length - a.length));
      }
      return numbers.get(keys.join()) as number;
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

  private countAll(scanned: ScannedText, onWords?: (start: number, end: number) => void): number {
    const { text, words, sentences } = scanned;
    const choiceOf = this.choiceOf(scanned);
    let count = (this.punctuation && text.match(this.punctuation)?.length) ?? 0;
    let sentence = 0;
    for (let index = 0; index < words.length; index++) {
      const choice = choiceOf[words[index]];
      if (choice === 0) continue;
      while (sentences[sentence].end <= index) sentence++;
      const length = longestMatch(this.choices[choice], scanned, index, sentences[sentence].end);
      if (length === 0) continue;
      count++;
      onWords?.(index, index + length);
      index += length - 1;
    }
    return count;
  }
}

function partsOf(entry: string): Part[] {
  return entry.split(" ").flatMap((piece) => {
    const words = spellingsOf(scan(piece));
    return words.map((spelling, index) => ({
      spelling,
      isStem: piece.endsWith("*") && index === words.length - 1,
    }));
  });
}

function longestMatch(phrases: readonly Part[][], { words, vocabulary }: Words, start: number, end: number): number {
  const { spellings } = vocabulary;
  for (const parts of phrases) {
    let at = start + 1;
    while (at - start < parts.length && at < end && fits(parts[at - start], spellings[words[at]])) at++;
    if (at - start === parts.length) return parts.length;
  }
  return 0;
}

function fits(part: Part, spelling: string): boolean {
  return part.isStem ? spelling.startsWith(part.spelling) : spelling === part.spelling;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}
