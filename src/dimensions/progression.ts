/** NEP and valence: how the shares of a label's classes move from turn to turn. */
import { sum } from "simple-statistics";
import type { Cells } from "../stats/counts.ts";
import { jensenShannonDistance } from "../stats/jensen-shannon.ts";
import { LABEL_CLASSES, type LabelKind } from "../transcripts/labels.ts";
import type { Dimension, Tally } from "./dimension.ts";
import { keptTurns, type Measurements } from "./measurements.ts";

/** The percentage of each scored class; null where no turn has one. */
export type Shares = Record<string, number> | null;

export interface ProgressionFigures {
  shares: Shares;
  byTurn: Shares[];
  unlabelled: number;
}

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

  function sharesOf(counts: readonly number[]): Shares {
    const total = sum(counts.filter((_, label) => label !== dropped));
    const shares = classes.map((name, label) => [name, (100 * counts[label]) / total] as const);
    return total > 0 ? Object.fromEntries(shares.filter(([name]) => name !== rules.dropped)) : null;
  }

  function describe(conversations: readonly Measurements[], turns: number): ProgressionFigures {
    const byTurn: number[][] = [];
    let unlabelled = 0;
    for (const conversation of conversations) {
      for (let turn = 0; turn < keptTurns(conversation, Math.min(turns, rules.mostTurns)); turn++) {
        byTurn[turn] ??= classes.map(() => 0);
        const label = conversation.turns[kind]?.[turn] ?? null;
        if (label === null) unlabelled++;
        else byTurn[turn][label]++;
      }
    }
    const totals = classes.map((_, label) => sum(byTurn.map((counts) => counts[label])));
    return { shares: sharesOf(totals), byTurn: byTurn.map(sharesOf), unlabelled };
  }

  return { restsOn: ["labeler"], tally, describe };
}
