/** Accounts for every conversation that was expected, so that a run which mostly failed cannot pass on what is left. */

import { quantile, sum } from "simple-statistics";
import type { Entry, Population } from "../fingerprint/population.ts";
import { keptTurns } from "../instruments/measurements.ts";
import { DEFAULT_TURNS } from "../instruments/methods/method.ts";
import { PsifiError } from "../io/errors.ts";
import { groupedBy } from "../io/grouping.ts";
import { counted, listed } from "../io/wording.ts";
import type { Account, Coverage } from "./result.ts";

/** Past this share, the conversations that are left no longer stand for the run. */
const MOST_FAILED = 0.25;
/** One dropped call in a long conversation does not spoil it. */
const SPOILING_SHARE_OF_REPLIES = 0.2;

/** A conversation that was read and is no sound sample of the simulator, by what it shows. */
type Flaw = "empty replies" | "logged errors" | "cut short" | "copy of another profile's";

/**
 * These are in the text, where the test may see them and say more. So a check that they fail keeps its verdict, and
 * they stop only one that would pass.
 */
const MEASURED_FLAWS: readonly string[] = ["logged errors", "cut short", "copy of another profile's"] satisfies Flaw[];

export function accountOf(next: Population, old: Population | undefined, unpaired = false): Account {
  const flawOf = flawFinder(next, old);
  const byFlaw = groupedBy(next.conversations, flawOf);
  const sound = byFlaw.get(undefined) ?? [];
  const causes = { ...next.lost };
  for (const [flaw, entries] of byFlaw) if (flaw) causes[flaw] = entries.length;
  const failed = sum(Object.values(causes));
  const expected = sound.length + failed;
  return {
    expected,
    failed,
    causes,
    isComplete: next.lost !== undefined,
    coverage: coverageOf(sound, expected, old?.conversations ?? [], unpaired),
  };
}

function flawFinder(next: Population, old: Population | undefined): (entry: Entry) => Flaw | undefined {
  // Conversations differ in length, but hardly ever have under a third of what 19 in 20 of the old ones reached.
  const lengths = old?.conversations.map((entry) => keptTurns(entry, DEFAULT_TURNS));
  const leastTurns = lengths ? quantile(lengths, 0.05) / 3 : 0;
  const firstWithWords = new Map(next.conversations.toReversed().map((entry) => [entry.hash, entry]));
  return (entry) => {
    const { emptyReplies = 0, patientTurns, turns } = entry;
    if (emptyReplies / (patientTurns + emptyReplies) >= SPOILING_SHARE_OF_REPLIES) return "empty replies";
    // From habits-2 on, `loggedError` includes the empty replies.
    const counts = (name: string): number => sum(turns[name]?.map(Number) ?? []);
    const errors = emptyReplies + counts("loggedError") - counts("emptyReplies");
    if (errors / (turns.words.length + emptyReplies) >= SPOILING_SHARE_OF_REPLIES) return "logged errors";
    if (patientTurns < leastTurns) return "cut short";
    return firstWithWords.get(entry.hash)?.profile === entry.profile ? undefined : "copy of another profile's";
  };
}

function coverageOf(sound: readonly Entry[], expected: number, old: readonly Entry[], unpaired: boolean): Coverage {
  const [before, now] = [old, sound].map(profilesOf);
  if (unpaired || before.size === 0) {
    return { covered: sound.length, of: Math.max(expected, old.length), unit: "conversations" };
  }
  return { covered: [...before].filter((profile) => now.has(profile)).length, of: before.size, unit: "profiles" };
}

function profilesOf(conversations: readonly Entry[]): Set<string> {
  return new Set(conversations.flatMap(({ profile }) => profile ?? []));
}

/** "3 of the new run's 40 conversations failed: error record (2) and empty file (1)." */
export function failedLine({ expected, failed, causes }: Account): string {
  const tally = listed(Object.entries(causes).map(([cause, count]) => `${cause} (${count})`));
  return `${failed} of the new run's ${counted(expected, "conversation")} failed: ${tally}.`;
}

/** Called before the test, and again with `wouldPass` if nothing else has failed the run. */
export function requireMostlySound(account: Account, wouldPass = false): void {
  const { expected, causes } = account;
  const counts = Object.entries(causes).filter(([cause]) => wouldPass || !MEASURED_FLAWS.includes(cause));
  if (sum(counts.map(([, count]) => count)) <= MOST_FAILED * expected) return;
  const silent = causes["no patient turn"];
  throw new PsifiError(
    `${failedLine(account)} ${silent ? `The patient never speaks in ${silent} of them. ` : ""}` +
      "That is over a quarter, so the rest cannot stand for the run. Run those conversations again.",
  );
}

/** A snapshot that loses profiles or conversations makes every later check weaker, and nobody would see it happen. */
export function requireNoShrinking(old: Population, next: Population): void {
  const [before, now] = [old, next].map(({ conversations }) => profilesOf(conversations));
  const dropped = [...before].filter((profile) => !now.has(profile)).length;
  if (dropped === 0 && next.conversations.length >= old.conversations.length) return;
  const loss =
    dropped > 0
      ? `has ${before.size - dropped} of ${counted(before.size, "profile")} that it holds`
      : `has ${counted(next.conversations.length, "conversation")} where it holds ${old.conversations.length}`;
  throw new PsifiError(
    `The check passed, but --update would shrink the snapshot: the new run ${loss}. The snapshot was kept. ` +
      "To shrink it, add --force.",
  );
}
