/** Words as numbers. The therapist's messages are never scanned, so what compares them with the patient's compares hashes. */
import { perWord, type Word } from "../../text/vocabulary.ts";

const onlyWord = new Int32Array(1);

/** A hash of a word's English letters, whatever their case, or 0 if it has none. */
export function letterHash(spelling: string): number {
  return hashLastWords(spelling, onlyWord) > 0 ? onlyWord[0] : 0;
}

export const letterHashOf: (word: Word) => number = perWord(letterHash);

/**
 * Fills `hashes` with those of a text's last words, last first, and says how many there are. Hashing characters
 * directly is several times faster than scanning them.
 */
export function hashLastWords(text: string, hashes: Int32Array): number {
  let count = 0;
  let hash = 0;
  for (let index = text.length - 1; index >= -1 && count < hashes.length; index--) {
    const code = index < 0 ? 32 : text.charCodeAt(index);
    const letter = code | 32;
    if (letter >= 97 && letter <= 122) hash = (Math.imul(hash, 31) + letter) & 0x3fffffff;
    else if (hash !== 0 && endsWord(code)) {
      hashes[count++] = hash;
      hash = 0;
    }
  }
  return count;
}

/** White space, a no-break space or an em dash. */
function endsWord(code: number): boolean {
  return code <= 32 || code === 0xa0 || code === 0x2014;
}

/** One hash for a run of up to four words. */
export function runHash(first: number, second: number, third: number, fourth: number): number {
  const mixed = Math.imul(Math.imul(Math.imul(first, 0x9e3779b1) + second, 0x9e3779b1) + third, 0x9e3779b1) + fourth;
  // Kept small enough for V8 to hold without allocating.
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}
