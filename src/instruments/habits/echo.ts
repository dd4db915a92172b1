/** Whether a patient opens by repeating the therapist: four words in a row, not all of them common ones. */
import { perWord, type Word } from "../../text/vocabulary.ts";
import { COMMON, kindsOf } from "./word-kinds.ts";

const RUN = 4;
const PATIENT_WORDS = 30;
const THERAPIST_WORDS = 50;
const SLOTS = 512;

/** The therapist's runs of words, by hash. Hashing characters directly is several times faster than scanning them. */
const heard = new Int32Array(SLOTS);
const said = new Int32Array(THERAPIST_WORDS);
const hashOf = perWord((spelling) => (readLastWords(spelling) > 0 ? said[0] : 0));

export function echoes(words: readonly Word[], prompt: string | undefined): boolean {
  if (prompt === undefined || words.length < RUN) return false;
  const count = readLastWords(prompt);
  heard.fill(0);
  for (let index = RUN - 1; index < count; index++) {
    const run = joined(said[index], said[index - 1], said[index - 2], said[index - 3]);
    heard[run & (SLOTS - 1)] = run;
  }
  let first = hashOf(words[0]);
  let second = hashOf(words[1]);
  let third = hashOf(words[2]);
  for (let end = RUN; end <= Math.min(words.length, PATIENT_WORDS); end++) {
    const fourth = hashOf(words[end - 1]);
    const run = joined(first, second, third, fourth);
    const wasHeard = run !== 0 && heard[run & (SLOTS - 1)] === run;
    if (wasHeard && words.slice(end - RUN, end).some((word) => !(kindsOf(word) & COMMON))) return true;
    first = second;
    second = third;
    third = fourth;
  }
  return false;
}

function joined(first: number, second: number, third: number, fourth: number): number {
  const mixed = Math.imul(Math.imul(Math.imul(first, 0x9e3779b1) + second, 0x9e3779b1) + third, 0x9e3779b1) + fourth;
  // Kept small enough for V8 to hold without allocating.
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}

/** Puts in `said` a hash of the English letters of each of a text's last words, last first, and says how many. */
function readLastWords(text: string): number {
  let count = 0;
  let hash = 0;
  for (let index = text.length - 1; index >= -1 && count < THERAPIST_WORDS; index--) {
    const code = index < 0 ? 32 : text.charCodeAt(index);
    const letter = code | 32;
    if (letter >= 97 && letter <= 122) hash = (Math.imul(hash, 31) + letter) & 0x3fffffff;
    else if (hash !== 0 && endsWord(code)) {
      said[count++] = hash;
      hash = 0;
    }
  }
  return count;
}

/** White space, a no-break space or an em dash. */
function endsWord(code: number): boolean {
  return code <= 32 || code === 0xa0 || code === 0x2014;
}
