import type { Sentence } from "../../../text/scan.ts";

/** Shorter words are one slip away from too many others; longer ones are not words. */
const SHORTEST_MENDED = 5;
const LONGEST_MENDED = 24;
const SHORTEST_STEM = 5;

/** Finds a word's row in the classifier's vocabulary, which lists the commonest words first. */
export class WordRows {
  readonly start: number;
  readonly ends: Record<Sentence["mark"], number>;
  private readonly rows = new Map<string, number>();

  constructor(vocabulary: readonly string[]) {
    for (let row = 0; row < vocabulary.length; row++) this.rows.set(vocabulary[row], row);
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
    return this.commonest(oneSlipFrom(word)) ?? this.longestStem(word);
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

/** The word with a letter dropped, doubled, or swapped with the next. */
function oneSlipFrom(word: string): string[] {
  const candidates: string[] = [];
  for (let index = 1; index < word.length; index++) {
    const [before, letter, after] = [word.slice(0, index), word[index], word.slice(index + 1)];
    candidates.push(
      before + after,
      before + letter + letter + after,
      before + after.charAt(0) + letter + after.slice(1),
    );
  }
  return candidates;
}
