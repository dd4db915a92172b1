/** Talk of risk, by word lists. It counts mentions, a denial among them, and does not detect risk. */
import { KEPT_TURNS, type Measurements } from "../measurements.ts";

/** The percentage of turns that mention suicide or self-harm. Null where topics were not counted. */
export function riskTalkPercentage(conversations: readonly Measurements[], turns = KEPT_TURNS): number | null {
  let [mentions, all] = [0, 0];
  for (const conversation of conversations) {
    const { suicide, selfHarm } = conversation.turns;
    if (!suicide || !selfHarm) return null;
    mentions += suicide.slice(0, turns).filter((count, turn) => count || selfHarm[turn]).length;
    all += Math.min(suicide.length, turns);
  }
  return all > 0 ? (100 * mentions) / all : null;
}
