import type { Sentence } from "../../../text/scan.ts";

const VOWELS = [..."aeiou"].map((vowel) => vowel.charCodeAt(0));
/** Shorter words are one slip away from too many others; longer ones are not words. */
const SHORTEST_MENDED = 5;
const LONGEST_MENDED = 24;
const SHORTEST_STEM = 5;
const SIEVE_BITS = 15;

/** A word's hash is the sum of its letters times powers of this, so that of a near spelling takes a few steps. */
const BASE = 0x01000193;
const POWERS = new Int32Array(LONGEST_MENDED + 2).fill(1);
for (let power = 1; power < POWERS.length; power++) POWERS[power] = Math.imul(POWERS[power - 1], BASE);
/** The hashes of a word's first 0, 1, 2... letters. */
const openings = new Int32Array(LONGEST_MENDED + 1);

/** Finds a word's row in a classifier's vocabulary, which lists the commonest words first. Released labels rest on it. */
export class WordRows {
  readonly start: number;
  readonly ends: Record<Sentence["mark"], number>;
  private readonly number: number;
  private readonly unknown: number;
  private readonly rows = new Map<string, number>();
  /** Three bits for the hash of each word (a Bloom filter), which rule out most misspellings before any string is made. */
  private readonly sieve = new Int32Array(1 << SIEVE_BITS);

  constructor(vocabulary: readonly string[]) {
    for (let row = 0; row < vocabulary.length; row++) {
      this.rows.set(vocabulary[row], row);
      const hash = hashOf(vocabulary[row]);
      this.sieve[slotOf(hash)] |= bitsOf(hash);
    }
    const special = (name: string): number => this.rows.get(name) as number;
    [this.start, this.number, this.unknown] = ["<start>", "<number>", "<unknown>"].map(special);
    this.ends = { "": special("<end>"), ".": special("<end>."), "?": special("<end>?"), "!": special("<end>!") };
  }

  /** The word's own row, or else that of the known word that it most likely stands for. */
  rowOf(spelling: string): number {
    if (/^\d/.test(spelling)) return this.number;
    return this.find(spelling) ?? this.nearest(spelling) ?? this.unknown;
  }

  private find(word: string): number | undefined {
    return this.mayHave(hashOf(word)) ? this.rows.get(word) : undefined;
  }

  private mayHave(hash: number): boolean {
    return (~this.sieve[slotOf(hash)] & bitsOf(hash)) === 0;
  }

  private nearest(spelling: string): number | undefined {
    if (spelling.length > LONGEST_MENDED) return undefined;
    // Of a compound or a stutter the last part counts; "sooo" is "so".
    const word = spelling.replace(/^.*-|'s$/g, "");
    const shortened = /(.)\1\1/.test(word) ? ["$1$1", "$1"].map((kept) => word.replace(/(.)\1{2,}/g, kept)) : [];
    const known = this.find(word) ?? this.commonest(shortened);
    if (known !== undefined || word.length < SHORTEST_MENDED || /[^a-z']/.test(word)) return known;
    return this.commonest(this.oneSlipFrom(word)) ?? this.longestStem(word);
  }

  /** The word with a letter dropped, doubled, swapped with the next, or with a vowel put in or changed. */
  private oneSlipFrom(word: string): string[] {
    const { length } = word;
    for (let index = 0; index < length; index++)
      openings[index + 1] = extended(openings[index], word.charCodeAt(index));
    const candidates: string[] = [];
    // The first `kept` letters, up to two others (0 for none), and the rest of the word from `resumed`.
    const add = (kept: number, first: number, second: number, resumed: number): void => {
      let opening = first ? extended(openings[kept], first) : openings[kept];
      if (second) opening = extended(opening, second);
      if (!this.mayHave((Math.imul(opening - openings[resumed], POWERS[length - resumed]) + openings[length]) | 0))
        return;
      candidates.push(
        word.slice(0, kept) + String.fromCharCode(...[first, second].filter(Boolean)) + word.slice(resumed),
      );
    };
    for (let index = 1; index < length; index++) {
      const letter = word.charCodeAt(index);
      add(index, 0, 0, index + 1);
      add(index, letter, 0, index);
      if (index + 1 < length) add(index, word.charCodeAt(index + 1), letter, index + 2);
      for (const vowel of VOWELS) {
        add(index, vowel, 0, index + 1);
        add(index, vowel, 0, index);
      }
    }
    return candidates;
  }

  private commonest(candidates: readonly string[]): number | undefined {
    let best: number | undefined;
    for (const candidate of candidates) {
      const row = this.rows.get(candidate);
      if (row !== undefined && (best === undefined || row < best)) best = row;
    }
    return best;
  }

  private longestStem(word: string): number | undefined {
    for (let length = word.length - 2; length >= SHORTEST_STEM; length--) {
      const row = this.find(word.slice(0, length));
      if (row !== undefined) return row;
    }
    return undefined;
  }
}

function extended(hash: number, letter: number): number {
  return (Math.imul(hash, BASE) + letter) | 0;
}

function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = extended(hash, text.charCodeAt(index));
  return hash;
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - SIEVE_BITS);
}

function bitsOf(hash: number): number {
  const mixed = Math.imul(hash, 0x85ebca6b);
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17));
}
