/** What habits-1 counts, with finer role breaks and stage directions, and then the integrity checks and the topics. */
import { keptTurns, type PatientTurn } from "../measurements.ts";
import { arraysFrom, type HabitRate, type Habits, sumOverTurns } from "./habits.ts";
import { FIRST_ARRAYS, habits1, habitsOfTurn } from "./habits-1.ts";
import { INTEGRITY_CHECKS } from "./integrity.ts";
import { loopingTurns } from "./looping.ts";
import { narrationOf } from "./narration.ts";
import { isLaidOutAsScript } from "./role-layout.ts";
import { soundsOutOfRole } from "./role-model.ts";
import { countTopics, TOPIC_RATES } from "./topics.ts";
import { addUptake, startUptake } from "./uptake.ts";
import { lastWordsOf } from "./word-hashes.ts";
import { isCutOff, isGarbled } from "./word-order.ts";

function countHabits(turns: readonly PatientTurn[]): Record<string, number[]> {
  const uptake = startUptake();
  const rows = turns.map((turn) => {
    const { content, emptyReplies = 0 } = turn;
    const heard = lastWordsOf(turn.prompt);
    addUptake(uptake, turn.scanned, heard);
    const row = habitsOfTurn(turn, heard);
    const { stageDirections, markdown } = narrationOf(turn);
    row.roleBreak ||= Number(isLaidOutAsScript(content) || (row.loggedError === 0 && soundsOutOfRole(content)));
    row.loggedError += emptyReplies;
    row.stageDirections = stageDirections;
    row.markdown = Number(markdown);
    return row;
  });
  return Object.assign(
    arraysFrom(rows, FIRST_ARRAYS),
    {
      emptyReplies: turns.map(({ emptyReplies = 0 }) => emptyReplies),
      garbled: turns.map(({ scanned }) => Number(isGarbled(scanned))),
      cutOff: turns.map(({ scanned }) => Number(isCutOff(scanned))),
      looping: loopingTurns(turns),
      uptake: uptake.taken,
      chanceUptake: uptake.byChance,
    },
    countTopics(turns),
  );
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
