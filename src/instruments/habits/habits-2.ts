/** What habits-1 counts, with finer role breaks and stage directions, and then the integrity checks and the topics. */
import { keptTurns, type PatientTurn } from "../measurements.ts";
import { type HabitRate, type Habits, sumOverTurns } from "./habits.ts";
import { habits1 } from "./habits-1.ts";
import { INTEGRITY_CHECKS } from "./integrity.ts";
import { loopingTurns } from "./looping.ts";
import { narrationOf } from "./narration.ts";
import { isLaidOutAsScript } from "./role-layout.ts";
import { soundsOutOfRole } from "./role-model.ts";
import { countTopics, TOPIC_RATES } from "./topics.ts";
import { uptakeOf } from "./uptake.ts";
import { isCutOff, isGarbled } from "./word-order.ts";

function countHabits(turns: readonly PatientTurn[]): Record<string, number[]> {
  const first = habits1.count(turns);
  const narration = turns.map(narrationOf);
  return {
    ...first,
    roleBreak: turns.map(({ content }, turn) =>
      Number(
        first.roleBreak[turn] > 0 ||
          isLaidOutAsScript(content) ||
          (first.loggedError[turn] === 0 && soundsOutOfRole(content)),
      ),
    ),
    loggedError: turns.map(({ emptyReplies = 0 }, turn) => first.loggedError[turn] + emptyReplies),
    emptyReplies: turns.map(({ emptyReplies = 0 }) => emptyReplies),
    stageDirections: narration.map(({ stageDirections }) => stageDirections),
    markdown: narration.map(({ markdown }) => Number(markdown)),
    garbled: turns.map(({ scanned }) => Number(isGarbled(scanned))),
    cutOff: turns.map(({ scanned }) => Number(isCutOff(scanned))),
    looping: loopingTurns(turns),
    ...uptakeOf(turns),
    ...countTopics(turns),
  };
}

/** An empty reply is not among the turns, so it adds to the total as well. */
const LOGGED_ERRORS: HabitRate = {
  name: "logged-error",
  title: "Logged errors",
  regression: "rise",
  of: "turns",
  arrays: ["loggedError", "emptyReplies"],
  count: (each, turns) => [
    sumOverTurns(each, "loggedError", turns),
    keptTurns(each, turns) + sumOverTurns(each, "emptyReplies", turns),
  ],
};

export const habits2: Habits = {
  version: "habits-2",
  count: countHabits,
  rates: [habits1.rates[0], LOGGED_ERRORS, ...INTEGRITY_CHECKS, ...TOPIC_RATES],
};
