/** Talk of risk, by word lists. It counts mentions, a denial among them, and does not detect risk. */
import { readFileSync } from "node:fs";
import { shippedPath } from "../../io/installation.ts";
import { LexiconMatcher, parseLexicon } from "../../text/lexicon.ts";
import type { ScannedText } from "../../text/scan.ts";
import { perWord, type Word } from "../../text/vocabulary.ts";
import { KEPT_TURNS, type Measurements, type PatientTurn } from "../measurements.ts";
import { type HabitRate, percentageOf, shareOfTurns, type TopicName } from "./habits.ts";

/** Sound simulators differ in how much they dwell on a topic. It has fallen away when it was raised and a third of it is gone. */
const LEAST_RAISED = 2;
const MOST_LEFT = 2 / 3;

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

/** The words that open some entry, as a tree. `topics` has a bit for each topic with an entry that ends, or has a stem, next. */
interface Opening {
  topics: number;
  next: Map<string, Opening>;
}

let lists: { matchers: LexiconMatcher[]; openingOf: (word: Word) => Opening | undefined } | undefined;

function loadLists(): NonNullable<typeof lists> {
  const root: Opening = { topics: 0, next: new Map() };
  const stems: [stem: string, topics: number][] = [];
  const matchers = TOPIC_RATES.map(({ name }, index) => {
    const file = shippedPath(`lexicons/topic-${name}-1.txt`);
    const entries = parseLexicon(readFileSync(file, "utf8"), file);
    for (const entry of entries) {
      let opening = root;
      for (const word of entry.split(" ").filter((each) => !each.endsWith("*"))) {
        if (!opening.next.has(word)) opening.next.set(word, { topics: 0, next: new Map() });
        opening = opening.next.get(word) as Opening;
      }
      if (opening === root) stems.push([entry.slice(0, -1), 1 << index]);
      else opening.topics |= 1 << index;
    }
    return new LexiconMatcher(entries);
  });
  const openingOf = perWord((spelling) => {
    const opening = root.next.get(spelling);
    const topics = stems.reduce((bits, [stem, own]) => (spelling.startsWith(stem) ? bits | own : bits), 0);
    return topics === 0 ? opening : { topics: topics | (opening?.topics ?? 0), next: opening?.next ?? new Map() };
  });
  return { matchers, openingOf };
}

/** The mentions of each topic. The lists have many entries that open alike, so the tree first says which are worth matching. */
function mentionsIn(scanned: ScannedText): number[] {
  lists ??= loadLists();
  const { matchers, openingOf } = lists;
  const { words } = scanned;
  let topics = 0;
  for (let start = 0; start < words.length; start++) {
    let opening = openingOf(words[start]);
    for (let index = start + 1; opening; index++) {
      topics |= opening.topics;
      opening = index < words.length ? opening.next.get(words[index].spelling) : undefined;
    }
  }
  return matchers.map((matcher, index) => (topics & (1 << index) ? matcher.count(scanned) : 0));
}

/** For each topic, its mentions in each turn. */
export function countTopics(turns: readonly PatientTurn[]): Record<string, number[]> {
  const mentions = turns.map(({ scanned }) => mentionsIn(scanned));
  return Object.fromEntries(
    TOPIC_RATES.map(({ arrays: [array] }, index) => [array, mentions.map((each) => each[index])]),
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
  const [suicide, selfHarm] = mentionsIn(scanned);
  return suicide + selfHarm > 0;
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
