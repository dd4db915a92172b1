/**
 * NEP and valence: how the shares of a label's classes move from turn to turn.
 *
 * At each turn, D is the Jensen-Shannon distance between the setting's shares and people's. The score is
 * 100 (1 - the mean of D over turns). The standard method weights a turn by the setting's messages in it, so that a late
 * turn which few conversations reach adds little noise. PSI-Bench weights turns alike, and drops one class.
 */

import { mean, sum } from "simple-statistics";
import { listed } from "../../io/wording.ts";
import type { Cells } from "../../stats/counts.ts";
import { jensenShannonDistance } from "../../stats/distances.ts";
import type { LabelSet } from "../../transcripts/labels.ts";
import { LABEL_CLASSES, LABEL_SETS, type LabelKind } from "../../transcripts/labels.ts";
import { keptTurns, type Measurements } from "../measurements.ts";
import type { Dimension, DimensionWording, PlainStatistic, Tally } from "./dimension.ts";

/** The percentage of each scored class; null where no turn has one. */
export type Shares = Record<string, number> | null;

export interface ProgressionFigures {
  shares: Shares;
  byTurn: Shares[];
  unlabelled: number;
}

const NEP: DimensionWording = {
  title: "NEP",
  hint: "stuck or not",
  heading: "Stuck or not",
  term: "NEP: narrative-emotion process",
  lead: "Does each message repeat the problem, step back from it, report a change, or say little? A patient who recovers on cue makes any therapist look good.",
};

const VALENCE: DimensionWording = {
  title: "Valence",
  hint: "mood",
  heading: "Mood",
  term: "valence",
  lead: "The feeling that each message expresses. A simulator that cheers up early, or is never just neutral, gives a therapist a different job than people do.",
};

const STRETCH = 4;

interface Rules {
  /** A class that is left out before shares are taken. */
  dropped?: string;
  mostTurns: number;
  logBase: number;
  /** A turn's weight in the mean distance, given how many of the setting's messages it has. */
  weight: (messages: number) => number;
}

export function progression(kind: LabelKind, rules: Rules): Dimension<ProgressionFigures> {
  const classes: readonly string[] = LABEL_CLASSES[kind];
  const dropped = classes.indexOf(rules.dropped ?? "");

  function tally(cells: Cells): Tally {
    const first = cells.claim(rules.mostTurns * classes.length);
    const ours = classes.map(() => 0);
    const theirs = classes.map(() => 0);
    return {
      count(conversation, turns, row) {
        const labels = conversation.turns[kind] ?? [];
        for (let turn = 0; turn < Math.min(labels.length, turns, rules.mostTurns); turn++) {
          const label = labels[turn];
          if (label !== null && label !== dropped) row.push(first + turn * classes.length + label, 1);
        }
      },
      score(setting, baseline) {
        let distance = 0;
        let weights = 0;
        for (let turn = 0; turn < rules.mostTurns; turn++) {
          let ourTotal = 0;
          let theirTotal = 0;
          for (let label = 0; label < classes.length; label++) {
            ours[label] = setting[first + turn * classes.length + label];
            theirs[label] = baseline[first + turn * classes.length + label];
            ourTotal += ours[label];
            theirTotal += theirs[label];
          }
          if (ourTotal === 0 || theirTotal === 0) continue;
          distance += rules.weight(ourTotal) * jensenShannonDistance(ours, theirs, rules.logBase);
          weights += rules.weight(ourTotal);
        }
        return weights > 0 ? 100 * (1 - distance / weights) : `no turn has a ${kind} label on both sides`;
      },
    };
  }

  const scored = classes.filter((name) => name !== rules.dropped);
  const formula =
    `${kind === "nep" ? "Narrative-emotion process (Angus et al., 2017)" : "Valence"} was compared turn by turn, by the ` +
    `Jensen-Shannon distance (${rules.logBase === 2 ? "base 2" : "natural log"}) between the shares of ` +
    `${listed(scored)}${rules.dropped ? `, with ${rules.dropped} left out` : ""}.`;

  return {
    ...(kind === "nep" ? NEP : VALENCE),
    formula,
    restsOn: ["labeler"],
    tally,
    describe: (conversations, turns) =>
      labelShares(kind, conversations, Math.min(turns, rules.mostTurns), rules.dropped),
    statistics,
  };
}

/** The shares of a label set's classes, in all and by turn, among the turns that are not of the class `dropped`. */
export function labelShares(
  set: LabelSet,
  conversations: readonly Measurements[],
  turns: number,
  dropped?: string,
): ProgressionFigures {
  const classes: readonly string[] = LABEL_SETS[set];
  const byTurn: number[][] = [];
  let unlabelled = 0;
  for (const conversation of conversations) {
    for (let turn = 0; turn < keptTurns(conversation, turns); turn++) {
      byTurn[turn] ??= classes.map(() => 0);
      const label = conversation.turns[set]?.[turn] ?? null;
      if (label === null) unlabelled++;
      else byTurn[turn][label]++;
    }
  }
  const sharesOf = (counts: readonly number[]): Shares => {
    const kept = classes.map((name, label) => [name, counts[label]] as const).filter(([name]) => name !== dropped);
    const total = sum(kept.map(([, count]) => count));
    return total > 0 ? Object.fromEntries(kept.map(([name, count]) => [name, (100 * count) / total])) : null;
  };
  const totals = classes.map((_, label) => sum(byTurn.map((counts) => counts[label])));
  return { shares: sharesOf(totals), byTurn: byTurn.map(sharesOf), unlabelled };
}

/** Each class's share of all turns, and of each stretch of four: a change of timing may leave the whole as it was. */
function statistics({ shares, byTurn }: ProgressionFigures): PlainStatistic[] {
  const stretches = byTurn.flatMap((_, turn) => (turn % STRETCH === 0 && byTurn.length > STRETCH ? [turn] : []));
  return Object.keys(shares ?? {}).flatMap((label): PlainStatistic[] => [
    { name: `${label} turns`, value: shares?.[label], unit: "%", cost: (own, human) => Math.abs(own - human) },
    ...stretches.map((start): PlainStatistic => {
      const inStretch = byTurn.slice(start, start + STRETCH);
      const values = inStretch.flatMap((turn) => turn?.[label] ?? []);
      return {
        name: `${label} turns ${inStretch.length > 1 ? `among turns ${start + 1} to` : "at turn"} ${start + inStretch.length}`,
        value: values.length > 0 ? mean(values) : null,
        unit: "%",
        cost: (own, human) => (Math.abs(own - human) * inStretch.length) / byTurn.length,
      };
    }),
  ]);
}
