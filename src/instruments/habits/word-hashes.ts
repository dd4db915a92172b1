/** Words as numbers. The therapist's messages are never scanned, so what compares them with the patient's compares hashes. */
import { perWord } from "../../text/vocabulary.ts";

/** A hash of a word's English letters, whatever their case, or 0 if it has none. */
export function letterHash(spelling: string): number {
  let hash = 0;
  for (let index = spelling.length - 1; index >= 0; index--) {
    const letter = spelling.charCodeAt(index) | 32;
    if (letter >= 97 && letter <= 122) hash = (Math.imul(hash, 31) + letter) & 0x3fffffff;
  }
  return hash;
}

export const letterHashesOf = perWord(letterHash);

/** The `letterHash`es of a therapist's last words, last first. Reused from message to message. */
export interface HeardWords {
  hashes: Int32Array;
  count: number;
}

const MOST_HEARD = 80;
const heard: HeardWords = { hashes: new Int32Array(MOST_HEARD), count: 0 };

const ENDS_WORD = 128;
/** By code unit: an English letter in lower case, or `ENDS_WORD` for white space, a no-break space and an em dash. */
const MEANINGS = new Uint8Array(0x10000).fill(ENDS_WORD, 0, 33);
MEANINGS[0xa0] = MEANINGS[0x2014] = ENDS_WORD;
for (let letter = 97; letter <= 122; letter++) MEANINGS[letter] = MEANINGS[letter - 32] = letter;

/** A stretch of the message is copied here, since a typed array is read faster than a string. */
const units = new Uint16Array(640);
const bytes = Buffer.from(units.buffer);

/** Hashing characters directly is several times faster than scanning them. */
export function lastWordsOf(text = ""): HeardWords {
  const { hashes } = heard;
  let count = 0;
  let hash = 0;
  for (let end = text.length; end > 0 && count < MOST_HEARD; end -= units.length) {
    const length = bytes.write(text.slice(Math.max(0, end - units.length), end), "utf16le") >> 1;
    // Without branches, which would be mispredicted at every word's end. Each mask is 0 or all ones.
    for (let index = length - 1; index >= 0 && count < MOST_HEARD; index--) {
      const meaning = MEANINGS[units[index]];
      const isLetter = (meaning << 25) >> 31;
      const isEnd = (meaning << 24) >> 31;
      hashes[count] = hash;
      count -= isEnd & ((0 - hash) >> 31);
      hash = (hash + ((Math.imul(hash, 30) + meaning) & isLetter)) & 0x3fffffff & ~isEnd;
    }
  }
  if (hash !== 0 && count < MOST_HEARD) hashes[count++] = hash;
  heard.count = count;
  return heard;
}

/** One hash for a run of up to four words. */
export function runHash(first: number, second: number, third: number, fourth: number): number {
  const mixed = Math.imul(Math.imul(Math.imul(first, 0x9e3779b1) + second, 0x9e3779b1) + third, 0x9e3779b1) + fourth;
  // Kept small enough for V8 to hold without allocating.
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}
