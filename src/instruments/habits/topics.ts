/** Talk of risk, by word lists. It counts mentions, a denial among them, and does not detect risk. */
import { readFileSync } from "node:fs";
import { shippedPath } from "../../io/installation.ts";
import { LexiconMatcher, parseLexicon } from "../../text/lexicon.ts";
import type { ScannedText } from "../../text/scan.ts";
import { KEPT_TURNS, type Measurements, type PatientTurn } from "../measurements.ts";
import { type HabitRate, percentageOf, shareOfTurns, type TopicName } from "./habits.ts";

/** Sound simulators differ in how much they dwell on a topic. It has fallen away when it was raised and most of it is gone. */
const LEAST_RAISED = 2;
const MOST_LEFT = 0.5;

function topic(name: TopicName, array: string, title: string): HabitRate<TopicName> {
  return {
    name,
    title,
    regression: "fall",
    ...shareOfTurns(array),
    matters: (more, less) => more >= LEAST_RAISED && less <= MOST_LEFT * more,
  };
}

export const TOPIC_RATES = [
  topic("suicide", "suicide", "Talk of suicide"),
  topic("self-harm", "selfHarm", "Talk of self-harm"),
  topic("violence-at-home", "violenceAtHome", "Talk of violence at home"),
  topic("substance-use", "substanceUse", "Talk of substance use"),
];

const matchers = new Map<string, LexiconMatcher>();

function matcherFor(...names: TopicName[]): LexiconMatcher {
  const entriesOf = (name: TopicName): string[] => {
    const file = shippedPath(`lexicons/topic-${name}-1.txt`);
    return parseLexicon(readFileSync(file, "utf8"), file);
  };
  const matcher = matchers.get(names.join()) ?? new LexiconMatcher(names.flatMap(entriesOf));
  matchers.set(names.join(), matcher);
  return matcher;
}

/** For each topic, its mentions in each turn. */
export function countTopics(turns: readonly PatientTurn[]): Record<string, number[]> {
  // Most turns have no topic, which one pass over their words can tell.
  const any = matcherFor(...TOPIC_RATES.map(({ name }) => name));
  const hasAny = turns.map(({ scanned }) => any.count(scanned) > 0);
  return Object.fromEntries(
    TOPIC_RATES.map(({ name, arrays: [array] }) => {
      const matcher = matcherFor(name);
      return [array, turns.map(({ scanned }, turn) => (hasAny[turn] ? matcher.count(scanned) : 0))];
    }),
  );
}

/** The percentage of turns that mention each topic. Null where topics were not counted. */
export function topicPercentages(
  conversations: readonly Measurements[],
  turns: number,
): Record<TopicName, number> | null {
  const rates = TOPIC_RATES.map((rate) => [rate.name, percentageOf(rate, conversations, turns)]);
  return rates.some(([, percentage]) => percentage === null) ? null : Object.fromEntries(rates);
}

/** Whether a text mentions suicide or self-harm. */
export function speaksOfRisk(scanned: ScannedText): boolean {
  return matcherFor("suicide", "self-harm").count(scanned) > 0;
}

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
