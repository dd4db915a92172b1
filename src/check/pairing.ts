import type { Entry } from "../fingerprint/population.ts";
import { compareText, groupedBy } from "../io/grouping.ts";
import { counted } from "../io/wording.ts";
import type { RegressionTest } from "./result.ts";

/** Units, each one or more conversations, that may trade places between the runs if nothing changed. */
export interface Stratum {
  old: Entry[][];
  new: Entry[][];
}

export interface Pairing extends Pick<RegressionTest, "pairing" | "design" | "leftOut"> {
  strata: Stratum[];
}

const NO_PROFILE = "";

export function pairRuns(before: readonly Entry[], after: readonly Entry[], unpaired = false): Pairing {
  if (unpaired) {
    const strata = [{ old: singly(before), new: singly(after) }];
    return { pairing: "conversations", design: "Not paired, as --unpaired asks.", leftOut: [], strata };
  }
  const [old, next] = [before, after].map((run) => groupedBy(run, ({ profile }) => profile ?? NO_PROFILE));
  const shared = [...old.keys()].filter((profile) => next.has(profile)).sort(compareText);

  const named = shared.filter((profile) => profile !== NO_PROFILE);
  if (named.length > 0) {
    const leftOut = [...old, ...next]
      .filter(([profile]) => !shared.includes(profile))
      .map(([, [entry]]) => nameOf(entry));
    return {
      pairing: "within profiles",
      design: `Paired by profile, over the ${counted(named.length, "profile")} that both runs have.`,
      leftOut: leftOut.sort(compareText),
      strata: shared.map((profile) => ({ old: singly(old.get(profile)), new: singly(next.get(profile)) })),
    };
  }

  // Conversations on one profile resemble each other, so they move together.
  const units = (run: Map<string, Entry[]>): Entry[][] =>
    [...run].flatMap(([profile, entries]) => (profile === NO_PROFILE ? singly(entries) : [entries]));
  const hasProfiles = [...old.keys(), ...next.keys()].some((profile) => profile !== NO_PROFILE);
  return {
    pairing: hasProfiles ? "whole profiles" : "conversations",
    design: hasProfiles
      ? "Not paired: the runs share no profile, so whole profiles were compared."
      : "Not paired: the conversations have no profiles.",
    leftOut: [],
    strata: [{ old: units(old), new: units(next) }],
  };
}

/** How many ways there are to deal the units between the runs. One over this is the least p-value. */
export function countSplits(strata: readonly Stratum[]): number {
  let splits = 1;
  for (const { old, new: next } of strata) {
    for (let chosen = 1; chosen <= next.length; chosen++) splits = (splits * (old.length + chosen)) / chosen;
  }
  return splits;
}

function singly(entries: readonly Entry[] = []): Entry[][] {
  return entries.map((entry) => [entry]);
}

function nameOf({ profile, original }: Entry): string {
  return original?.profile ?? (profile ? `#${profile}` : "(no profile)");
}
