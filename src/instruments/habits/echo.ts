/** Whether a patient opens by repeating the therapist: four words in a row, not all of them common ones. */
import type { Words } from "../../text/vocabulary.ts";
import { type HeardWords, letterHashesOf, runHash } from "./word-hashes.ts";
import { COMMON, kindsOf } from "./word-kinds.ts";

const RUN = 4;
const PATIENT_WORDS = 30;
const THERAPIST_WORDS = 50;
const SLOTS = 512;

/** The therapist's runs of words, by hash. */
const heard = new Int32Array(SLOTS);

export function echoes(text: Words, { hashes: said, count: saidWords }: HeardWords): boolean {
  const { words } = text;
  const count = Math.min(saidWords, THERAPIST_WORDS);
  if (count < RUN || words.length < RUN) return false;
  heard.fill(0);
  for (let index = RUN - 1; index < count; index++) {
    const run = runHash(said[index], said[index - 1], said[index - 2], said[index - 3]);
    heard[run & (SLOTS - 1)] = run;
  }
  const hashes = letterHashesOf(text);
  let first = hashes[words[0]];
  let second = hashes[words[1]];
  let third = hashes[words[2]];
  for (let end = RUN; end <= Math.min(words.length, PATIENT_WORDS); end++) {
    const fourth = hashes[words[end - 1]];
    const run = runHash(first, second, third, fourth);
    const wasHeard = run !== 0 && heard[run & (SLOTS - 1)] === run;
    if (wasHeard && words.subarray(end - RUN, end).some((word) => !(kindsOf(text)[word] & COMMON))) return true;
    first = second;
    second = third;
    third = fourth;
  }
  return false;
}
