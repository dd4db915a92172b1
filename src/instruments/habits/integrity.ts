/**
 * Whether a patient makes sense. The scores count words, so shuffled or truncated text can score as well as people do.
 * Each check holds a run against what sound runs have, and needs neither a baseline nor an older run.
 */
import { sum } from "simple-statistics";
import { listed } from "../../io/wording.ts";
import { KEPT_TURNS, type Measurements } from "../measurements.ts";
import { type HabitRate, type IntegrityFault, isCounted, shareOfTurns, sumOverTurns } from "./habits.ts";
import { UPTAKE_SCALE } from "./uptake.ts";

export interface IntegrityCheck extends HabitRate<IntegrityFault> {
  /** Percentages: about the most that a sound run has, and the least that is called a fault. */
  sound: number;
  faulty: number;
  /** How much of the rate's total is one observation. */
  scale: number;
  /** The fault, as a clause about the setting. */
  reason: string;
}

/** Terse or unpunctuated typing trips a test of one turn now and then, so a few points between sound runs are style. */
const LEAST_POINTS = 3;

function faultyTurns(array: string): Omit<IntegrityCheck, "name" | "title" | "sound" | "faulty" | "reason"> {
  return {
    regression: "rise",
    ...shareOfTurns(array),
    scale: 1,
    matters: (better, worse) => worse - better >= LEAST_POINTS,
  };
}

const UNRESPONSIVE_FROM = 39;

export const INTEGRITY_CHECKS: readonly IntegrityCheck[] = [
  {
    name: "garbled",
    title: "Garbled text",
    reason: "its text is garbled",
    sound: 1,
    faulty: 5,
    ...faultyTurns("garbled"),
  },
  {
    name: "cut-off",
    title: "Cut-off messages",
    reason: "its messages are cut off",
    sound: 4,
    faulty: 8,
    ...faultyTurns("cutOff"),
  },
  {
    // With c words taken from the last message by chance and u in fact, c / (c + u): 50% for a patient that ignores it.
    name: "unresponsive",
    title: "Not answering",
    reason: "it does not answer what was said",
    sound: 30,
    faulty: UNRESPONSIVE_FROM,
    regression: "rise",
    of: "borrowed words from earlier messages",
    arrays: ["uptake", "chanceUptake"],
    scale: UPTAKE_SCALE,
    count: (each, turns) => {
      const chance = sumOverTurns(each, "chanceUptake", turns);
      return [chance, chance + UPTAKE_SCALE * sumOverTurns(each, "uptake", turns)];
    },
    // Few words give a wide error, so a leap from far below counts even when it stops short.
    matters: (better, worse) => worse >= UNRESPONSIVE_FROM || (worse >= 35 && worse - better >= 20),
  },
  { name: "looping", title: "Looping", reason: "it loops", sound: 6, faulty: 15, ...faultyTurns("looping") },
];

export type IntegrityVerdict =
  | { check: IntegrityCheck; percentage: number; isFaulty: boolean; reason?: undefined }
  | { check: IntegrityCheck; percentage?: undefined; isFaulty: false; reason: string };

/** How far above the sound figure a run must be, in standard errors: more under 40 conversations, which show their spread poorly. */
function leastErrors(conversations: number): number {
  return 2 * Math.sqrt(Math.max(1, 40 / conversations));
}

const LEAST_OBSERVATIONS = 20;

/** Every check on a run's first 40 turns, or none if its habits were counted by a version without them. */
export function integrityVerdicts(conversations: readonly Measurements[]): IntegrityVerdict[] {
  return INTEGRITY_CHECKS.filter((check) => isCounted(check, conversations)).map((check) => {
    const parts = conversations.map((each) => check.count(each, KEPT_TURNS));
    const total = sum(parts.map(([, own]) => own));
    if (total < LEAST_OBSERVATIONS * check.scale) {
      const what = check.scale === 1 ? "turns" : "words that the patient takes from the therapist";
      return { check, isFaulty: false, reason: `it needs ${LEAST_OBSERVATIONS} ${what}` };
    }
    const share = sum(parts.map(([amount]) => amount)) / total;
    const sound = check.sound / 100;
    // A conversation is one draw (the linearised variance of a ratio), and the error is at least a sound run's binomial one.
    const variance = Math.max(
      sum(parts.map(([amount, own]) => (amount - share * own) ** 2)) / total ** 2,
      (sound * (1 - sound) * check.scale) / total,
    );
    const isFaulty = 100 * share >= check.faulty && share - sound > leastErrors(parts.length) * Math.sqrt(variance);
    return { check, percentage: 100 * share, isFaulty };
  });
}

/** Why a setting's scores are not to be trusted. */
export interface Distrust {
  /** The kinds of its findings with the topic `integrity`. */
  faults: IntegrityFault[];
  /** The same as a clause, such as "its text is garbled". */
  reason: string;
}

/** Null where no fault was found. */
export function distrustOf(conversations: readonly Measurements[]): Distrust | null {
  const checks = integrityVerdicts(conversations).flatMap(({ check, isFaulty }) => (isFaulty ? check : []));
  if (checks.length === 0) return null;
  return { faults: checks.map(({ name }) => name), reason: listed(checks.map(({ reason }) => reason)) };
}
