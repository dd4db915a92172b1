/** A check that could not have failed must not pass. */

import type { Population } from "../fingerprint/population.ts";
import { isCounted } from "../instruments/habits/habits.ts";
import { LEAST_CONVERSATIONS } from "../instruments/methods/method.ts";
import { PsifiError } from "../io/errors.ts";
import { counted } from "../io/wording.ts";
import type { Comparison } from "../scoring/comparison.ts";
import { prepareScoring } from "../scoring/score.ts";
import { ratesOf } from "./limits.ts";
import { countSplits, type Pairing } from "./pairing.ts";

export function requireEnough(pairing: Pairing, alpha: number): void {
  const splits = countSplits(pairing.strata);
  if (Math.min(sizeOf(pairing, "old"), sizeOf(pairing, "new")) < LEAST_CONVERSATIONS) {
    throw tooFew(pairing, `each run needs ${LEAST_CONVERSATIONS}`);
  }
  if (splits * alpha <= 1) {
    throw tooFew(pairing, `they can be split in only ${counted(splits, "way")}, so p cannot fall below ${alpha}`);
  }
}

export function tooFew(pairing: Pairing, cause: string): PsifiError {
  const { design, leftOut } = pairing;
  const sizes = `${counted(sizeOf(pairing, "old"), "old conversation")} and ${sizeOf(pairing, "new")} new`;
  return new PsifiError(
    [
      `Too few conversations for this check ever to fail: there are ${sizes}, and ${cause}. ${design}`,
      ...(leftOut.length > 0 ? [`That leaves out ${counted(leftOut.length, "profile")}.`] : []),
      ...(pairing.pairing === "conversations" ? [] : ["Add conversations, or pass --unpaired to ignore the profiles."]),
    ].join(" "),
  );
}

export function requireScores(run: Population, side: string, comparison: Comparison, turns: number): void {
  const { outcomes } = prepareScoring(run, comparison, turns);
  const name = comparison.dimensions.find((dimension) => typeof outcomes[dimension] === "string");
  if (name === undefined) return;
  throw new PsifiError(
    `Cannot test ${name} in the ${side} run: ${outcomes[name]}\nTo check without it, name the others in --dimensions.`,
  );
}

function sizeOf({ strata }: Pairing, side: "old" | "new"): number {
  return strata.flatMap((stratum) => stratum[side].flat()).length;
}

/** A count that changed with its instrument would pass for a change in the simulator, or hide one. */
export function requireSameHabits(old: Population, next: Population): void {
  const [before, after] = [old, next].map(({ signature }) => signature.habits ?? "nothing");
  const counts = [...old.conversations, ...next.conversations];
  const rates = ratesOf(old);
  if (before === after && rates.length > 0 && rates.every((rate) => isCounted(rate, counts))) return;
  throw new PsifiError(
    `Cannot test role-break and logged-error: the old run's habits were counted by ${before} and the new run's by ${after}. ` +
      "Give the new run as transcripts, or save the snapshot again from its own.",
  );
}
