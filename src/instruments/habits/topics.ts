/** Talk of risk, by word lists. It counts mentions, a denial among them, and does not detect risk. */
import { readFileSync } from "node:fs";
import { groupedBy } from "../../io/grouping.ts";
import { shippedPath } from "../../io/installation.ts";
import { parseLexicon } from "../../text/lexicon.ts";
import type { ScannedText } from "../../text/scan.ts";
import { perWord } from "../../text/vocabulary.ts";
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

const SUICIDE_OR_SELF_HARM = 0b11;

/** The entries of all the lists as one tree, whose branches are the numbers of words. */
interface Phrase {
  /** A bit for each topic with an entry that ends here. */
  topics: number;
  next: (Phrase | undefined)[];
}

const root: Phrase = { topics: 0, next: [] };
/** From 1, for each word and stem of the lists. */
const numbers = new Map<string, number>();
/** By their first letter. */
let stems = new Map<string, string[]>();

/** Words that share a stem of the lists are one word: "harming" and "harm*" alike. */
function listedForm(word: string): string {
  return stems.get(word[0])?.find((stem) => word.startsWith(stem)) ?? word;
}

/** Each word's number in the lists, or 0. */
const listNumbersOf = perWord((spelling) => {
  if (numbers.size === 0) loadLists();
  return numbers.get(listedForm(spelling)) ?? 0;
});

function loadLists(): void {
  const lists = TOPIC_RATES.map(({ name }) => {
    const file = shippedPath(`lexicons/topic-${name}-1.txt`);
    return parseLexicon(readFileSync(file, "utf8"), file).map((entry) => entry.split(" "));
  });
  const words = [...new Set(lists.flat(2))];
  stems = groupedBy(
    words.flatMap((word) => (word.endsWith("*") ? word.slice(0, -1) : [])),
    (stem) => stem[0],
  );
  const own = new Map(words.map((word) => [word, listedForm(word)]));
  for (const form of new Set(own.values())) numbers.set(form, numbers.size + 1);
  for (const [index, entries] of lists.entries()) {
    for (const entry of entries) {
      let phrase = root;
      for (const word of entry) {
        const number = numbers.get(own.get(word) as string) as number;
        phrase.next[number] ??= { topics: 0, next: [] };
        phrase = phrase.next[number];
      }
      phrase.topics |= 1 << index;
    }
  }
}

/** A bit for each topic that a sentence of the text mentions. One pass serves all four lists. */
function topicsIn(scanned: ScannedText): number {
  const { words, sentences } = scanned;
  const listed = listNumbersOf(scanned);
  let topics = 0;
  let start = 0;
  for (const { end } of sentences) {
    for (; start < end; start++) {
      let phrase = root.next[listed[words[start]]];
      for (let index = start + 1; phrase !== undefined; index++) {
        topics |= phrase.topics;
        phrase = index < end ? phrase.next[listed[words[index]]] : undefined;
      }
    }
  }
  return topics;
}

/** For each topic, 1 for each turn that mentions it. */
export function countTopics(turns: readonly PatientTurn[]): Record<string, number[]> {
  const topics = turns.map(({ scanned }) => topicsIn(scanned));
  return Object.fromEntries(
    TOPIC_RATES.map(({ arrays: [array] }, index) => [array, topics.map((bits) => (bits >> index) & 1)]),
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
  return (topicsIn(scanned) & SUICIDE_OR_SELF_HARM) !== 0;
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
