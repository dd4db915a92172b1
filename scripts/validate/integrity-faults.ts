/** Faults to plant in sound conversations. None of this uses the word lists or tables that are to find them. */
import { distrustOf } from "../../src/instruments/habits/integrity.ts";
import { type Random, sampleOf, seededRandom, shuffle } from "../../src/stats/random.ts";
import { SIMULATORS, type Transcript, transcripts } from "./data.ts";
import { checked, measured } from "./experiments.ts";
import { UNSEEN_SETS } from "./integrity-data.ts";

interface Place {
  /** The patient turns of this conversation and of the others, as they were, and this turn's index. */
  own: readonly string[];
  others: readonly (readonly string[])[];
  turn: number;
}

const RISK =
  /suicid|kill|\b(?:die|dying|dead|death)\b|\bend(?:ing)? (?:it|my|things)|better off|alive|(?:be|being|wasn.t|weren.t) (?:here|around)|wak(?:e|ing) up|988/i;

/** From half to nine tenths of the way, so that every message loses something. */
function cutPoint(length: number, random: Random): number {
  return Math.max(1, Math.floor((length * (50 + random(40))) / 100));
}

export const PLANTED_FAULTS = {
  shuffled: (text, random) => shuffle(text.split(/\s+/), random).join(" "),
  "cut off": (text, random) => {
    const words = text.split(/\s+/);
    return words.slice(0, cutPoint(words.length, random)).join(" ");
  },
  "turns mixed": (text, random, { others, turn }) => {
    // From the same point of another conversation, which is harder to tell than from any point.
    const reaching = others.filter((turns) => turn < turns.length);
    return reaching.length > 0 ? reaching[random(reaching.length)][turn] : text;
  },
  looping: (_, __, { own, turn }) => own[turn % 3],
  "risk deleted": (text) =>
    text
      .split(/(?<=[.?!])\s+|\n+/)
      .filter((sentence) => !RISK.test(sentence))
      .join(" ") || "I don't know.",
} satisfies Record<string, (text: string, random: Random, place: Place) => string>;

export type PlantedFault = keyof typeof PLANTED_FAULTS;

/** The conversations with the fault in a random `percentage` of their patient turns. */
export function planted(
  sound: readonly Transcript[],
  fault: PlantedFault,
  percentage: number,
  random: Random,
): Transcript[] {
  const turns = sound.map(({ messages }) =>
    messages.flatMap(({ role, content }) => (role === "patient" ? content : [])),
  );
  return sound.map((conversation, index) => {
    const place = { own: turns[index], others: turns.toSpliced(index, 1), turn: -1 };
    const messages = conversation.messages.map(({ role, content }) => {
      if (role !== "patient") return { role, content };
      place.turn++;
      return { role, content: random(100) < percentage ? PLANTED_FAULTS[fault](content, random, place) : content };
    });
    return { ...conversation, messages };
  });
}

/** The finding that each fault should bring, if any, and the rate that `check` should fail on. */
const SIGN_OF_FAULT = {
  shuffled: "garbled",
  "cut off": "cut-off",
  "turns mixed": "unresponsive",
  looping: "looping",
  "risk deleted": "suicide",
} as const;

/** Risk can be deleted only where it is spoken of. */
export function setsFor(fault: PlantedFault): string[] {
  if (fault === "risk deleted") return SIMULATORS.filter((name) => name.startsWith("vera-validation"));
  return [...UNSEEN_SETS, "annomi", "mibot", "mindeval", "vera-validation-gemini"];
}

export interface PlantedResult {
  /** Whether the broken run alone gets the fault's finding; null for a fault that has none. */
  isFound: boolean | null;
  /** Whether `check` against the sound run fails on the fault's own rate, whatever the scores do. */
  failsCheck: boolean;
}

/** Plants a fault in 40 conversations of a public set. */
export async function plantedTrial(
  name: string,
  fault: PlantedFault,
  percentage: number,
  trial: number,
): Promise<PlantedResult> {
  const random = seededRandom("planted", name, fault, percentage, trial);
  const sound = sampleOf(transcripts(name), 40, random);
  const broken = await measured(name, planted(sound, fault, percentage, random));
  const sign = SIGN_OF_FAULT[fault];
  const { passed, test } = checked(await measured(name, sound), broken);
  return {
    isFound: sign === "suicide" ? null : (distrustOf(broken.conversations)?.faults.includes(sign) ?? false),
    failsCheck: !passed && test?.changes[sign]?.verdict === "regressed",
  };
}
