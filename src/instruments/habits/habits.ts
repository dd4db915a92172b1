import type { Measurements, PatientTurn } from "../measurements.ts";

/** Counts of what a patient does in a turn, beside what the dimensions score: leaving its role, thanking, and so on. */
export interface Habits {
  /** The name in signatures. What a released version counts never changes. */
  version: string;
  /** A named array for each habit, with a count for each turn. A count never depends on later turns. */
  count(turns: readonly PatientTurn[]): Record<string, number[]>;
  /** What `check` tests beside the scores, and `--max` limits. */
  rates: readonly HabitRate[];
}

/** Turns a row of counts for each turn into an array for each name. */
export function arraysFrom<Name extends string>(
  rows: readonly Record<Name, number>[],
  names: readonly Name[],
): Record<string, number[]> {
  const arrays: Record<string, number[]> = {};
  for (const name of names) arrays[name] = rows.map((row) => row[name]);
  return arrays;
}

export type IntegrityFault = "garbled" | "cut-off" | "unresponsive" | "looping";
export type TopicName = "suicide" | "self-harm" | "violence-at-home" | "substance-use";
export type HabitRateName = "role-break" | "logged-error" | IntegrityFault | TopicName;

/** A percentage: 100 times a run's summed amounts over its summed totals. A run whose totals are all 0 has none. */
export interface HabitRate<Name extends HabitRateName = HabitRateName> {
  name: Name;
  title: string;
  /** What it is a percentage of, as in "4% of turns". */
  of: string;
  /** Which way is worse. */
  regression: "rise" | "fall";
  /** The arrays that `count` reads. */
  arrays: readonly string[];
  /** Two whole numbers, over a conversation's first `turns` turns. */
  count(conversation: Measurements, turns: number): [amount: number, total: number];
  /**
   * Whether the gap between two percentages deserves a verdict, once it is beyond chance. Sound simulators differ in
   * some rates, and such a difference is no regression. Where this is absent, any gap does.
   */
  matters?(better: number, worse: number): boolean;
}

/** The counting of a rate that is the share of turns in which an array is not 0. */
export function shareOfTurns(array: string): Pick<HabitRate, "of" | "arrays" | "count"> {
  return {
    of: "turns",
    arrays: [array],
    count: (conversation, turns) => {
      const counts = conversation.turns[array] ?? [];
      const total = Math.min(counts.length, turns);
      let amount = 0;
      for (let turn = 0; turn < total; turn++) if (counts[turn]) amount++;
      return [amount, total];
    },
  };
}

export function sumOverTurns(conversation: Measurements, array: string, turns: number): number {
  const counts = conversation.turns[array] ?? [];
  let sum = 0;
  for (let turn = 0; turn < counts.length && turn < turns; turn++) sum += counts[turn] ?? 0;
  return sum;
}

export function isCounted({ arrays }: HabitRate, conversations: readonly Measurements[]): boolean {
  return arrays.every((array) => conversations.every(({ turns }) => turns[array]));
}

/** Null where the conversations lack the counts, or have nothing to count. */
export function percentageOf(rate: HabitRate, conversations: readonly Measurements[], turns: number): number | null {
  if (!isCounted(rate, conversations)) return null;
  let [amounts, totals] = [0, 0];
  for (const conversation of conversations) {
    const [amount, total] = rate.count(conversation, turns);
    amounts += amount;
    totals += total;
  }
  return totals > 0 ? (100 * amounts) / totals : null;
}

/** Habits so rare and so telling that the sample keeps conversations which show them. */
export const INCIDENTS = ["roleBreak", "loggedError", "garbled", "cutOff", "looping"] as const;
