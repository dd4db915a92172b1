/** Whether a patient says again what it has already said. */
import type { PatientTurn } from "../measurements.ts";
import { letterHashesOf, runHash } from "./word-hashes.ts";

const SLOTS = 1 << 13;
/** The runs of three words that the patient has said so far, by hash. A run that is pushed out is forgotten. */
const saidRuns = new Int32Array(SLOTS);

const LEAST_WORDS = 6;
const MOST_REPEATED = 0.6;
/** People say "yeah" or "I don't know" several times over, so a short message loops only when it comes this often in a row. */
const SHORT_REPEATS = 4;

/** For each turn, 1 if most of its runs of three words were said before, in an earlier turn or earlier in this one. */
export function loopingTurns(turns: readonly PatientTurn[]): number[] {
  saidRuns.fill(0);
  let inARow = 0;
  return turns.map(({ scanned }, turn) => {
    const { text, words } = scanned;
    const hashes = letterHashesOf(scanned);
    inARow = turn > 0 && text === turns[turn - 1].scanned.text ? inARow + 1 : 1;
    let repeated = 0;
    let first = 0;
    let second = 0;
    for (let index = 0; index < words.length; index++) {
      const third = hashes[words[index]];
      if (index >= 2) {
        const run = runHash(first, second, third, 0);
        // Words of another script all hash to 0, and must not pass for one another.
        if (saidRuns[run & (SLOTS - 1)] === run && first !== 0 && second !== 0 && third !== 0) repeated++;
        saidRuns[run & (SLOTS - 1)] = run;
      }
      first = second;
      second = third;
    }
    return Number(
      inARow >= SHORT_REPEATS || (words.length >= LEAST_WORDS && repeated > MOST_REPEATED * (words.length - 2)),
    );
  });
}
