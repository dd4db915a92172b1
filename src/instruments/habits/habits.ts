import type { PatientTurn } from "../measurements.ts";
/** Counts of what a patient does in a turn, beside what the dimensions score: leaving its role, thanking, and so on. */
export interface Habits {
  /** The name in signatures. What a released version counts never changes. */
  version: string;
  /** A named array for each habit, with a count for each turn. A count never depends on later turns. */
  count(turns: readonly PatientTurn[]): Record<string, number[]>;
}

/** Habits so rare and so telling that the sample keeps conversations which show them. */
export const INCIDENTS = ["roleBreak", "loggedError"] as const;
