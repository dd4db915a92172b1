import type { Sentence } from "../../../text/scan.ts";

const VOWELS = ["a", "e", "i", "o", "u"];
/** Shorter words are one slip away from too many others; longer ones are not words. */
const SHORTEST_MENDED = 5;
const LONGEST_MENDED = 24;
const SHORTEST_STEM = 5;
const HASH_BITS = 19;

/** Finds a word's row in a classifier's vocabulary, which lists the commonest words first. Released labels rest on it. */
export class WordRows {
  readonly start: number;
  readonly ends: Record<Sentence["mark"], number>;
  private readonly rows = new Map<string, number>();
  /** 1 at the hash of each word, which rules out most misspellings before any string is made. */
  private readonly hashed = new Uint8Array(1 << HASH_BITS);

  constructor(vocabulary: readonly string[]) {
    for (let row = 0; row < vocabulary.length; row++) {
      this.rows.set(vocabulary[row], row);
      this.hashed[hashOf(vocabulary[row]) >>> (32 - HASH_BITS)] = 1;
    }
    this.start = this.special("<start>");
    const end = (mark: string): number => this.special(`<end>${mark}`);
    this.ends = { "": end(""), ".": end("."), "?": end("?"), "!": end("!") };
  }

  /** The word's own row, or else that of the known word that it most likely stands for. */
  rowOf(spelling: string): number {
    if (/^\d/.test(spelling)) return this.special("<number>");
    return this.rows.get(spelling) ?? this.nearest(spelling) ?? this.special("<unknown>");
  }

  private nearest(spelling: string): number | undefined {
    if (spelling.length > LONGEST_MENDED) return undefined;
    // Of a compound or a stutter the last part counts; "sooo" is "so".
    const word = spelling.replace(/^.*-|'s$/g, "");
    const shortened = /(.)\1\1/.test(word) ? ["$1$1", "$1"].map((kept) => word.replace(/(.)\1{2,}/g, kept)) : [];
    const known = this.rows.get(word) ?? this.commonest(shortened);
    if (known !== undefined || word.length < SHORTEST_MENDED || /[^a-z']/.test(word)) return known;
    return this.commonest(this.oneSlipFrom(word)) ?? this.longestStem(word);
  }

  /** The word with a letter dropped, doubled, swapped with the next, or with a vowel put in or changed. */
  private oneSlipFrom(word: string): string[] {
    const candidates: string[] = [];
    for (let index = 1; index < word.length; index++) {
      const [before, fromLetter, after] = [word.slice(0, index), word.slice(index), word.slice(index + 1)];
      const opening = hashOf(before);
      const add = (middle: string, rest: string): void => {
        const hash = hashOf(rest, hashOf(middle, opening));
        if (this.hashed[hash >>> (32 - HASH_BITS)]) candidates.push(before + middle + rest);
      };
      add("", after);
      add(word[index], fromLetter);
      add(after.charAt(0) + word[index], after.slice(1));
      for (const vowel of VOWELS) {
        add(vowel, after);
        add(vowel, fromLetter);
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
      const row = this.rows.get(word.slice(0, length));
      if (row !== undefined) return row;
    }
    return undefined;
  }

  private special(name: string): number {
    return this.rows.get(name) as number;
  }
}

/** FNV-1a, which can go on from the hash of what comes before. */
function hashOf(text: string, hash = 0x811c9dc5): number {
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}
