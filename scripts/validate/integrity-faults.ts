/** Faults to plant in sound conversations. None of this uses the word lists or tables that are to find them. */
import { openPanel } from "../../src/baselines/open.ts";
import { passGate } from "../../src/check/gate.ts";
import { openInputs, populationsOf } from "../../src/fingerprint/inputs.ts";
import { planMeasuring } from "../../src/fingerprint/plan.ts";
import type { Population } from "../../src/fingerprint/population.ts";
import type { IntegrityFault } from "../../src/instruments/habits/habits.ts";
import { distrustOf } from "../../src/instruments/habits/integrity.ts";
import { comparisonOf } from "../../src/scoring/comparison.ts";
import { nearestOf } from "../../src/scoring/nearest.ts";
import { type Random, sampleOf, seededRandom, shuffle } from "../../src/stats/random.ts";
import { SIMULATORS, type Transcript, transcripts } from "./data.ts";
import { UNLEARNED_SETS } from "./integrity-data.ts";

// No rate rests on labels, so the quicker labeler serves.
const plan = await planMeasuring({ labeler: "builtin-1" });
const comparison = comparisonOf([], await (await openPanel(undefined, plan, {})).load(), plan, {});

export async function countedRun(name: string, conversations = transcripts(name)): Promise<Population> {
  return (await populationsOf(await openInputs([{ name, conversations }]), plan, { jobs: 1 })).settings[0];
}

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
function planted(sound: readonly Transcript[], fault: PlantedFault, percentage: number, random: Random): Transcript[] {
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
  return [...UNLEARNED_SETS, "annomi", "mibot", "mindeval", "vera-validation-gemini"];
}

export interface PlantedResult {
  /** Whether the broken run alone gets the fault's finding; null for a fault that has none. */
  isFound: boolean | null;
  /** Any other integrity faults that it is said to have. */
  alsoFound: IntegrityFault[];
  /** Whether `check` against the sound run fails on the fault's own rate, whatever the scores do. */
  failsCheck: boolean;
}

/** Draws 40 conversations of a public set, and gives a function that plants a fault in them and looks for it. */
export async function plantingIn(
  name: string,
  trial: number,
): Promise<(fault: PlantedFault, percentage: number) => Promise<PlantedResult>> {
  const sound = sampleOf(transcripts(name), 40, seededRandom("sound", name, trial));
  const old = await countedRun(name, sound);
  const nearest = nearestOf(old, comparison).comparison;
  return async (fault, percentage) => {
    const random = seededRandom("planted", name, fault, percentage, trial);
    const broken = await countedRun(name, planted(sound, fault, percentage, random));
    const sign = SIGN_OF_FAULT[fault];
    const faults = distrustOf(broken.conversations)?.faults ?? [];
    const thresholds = { alpha: 0.05, tolerance: 1, detect: 3 };
    const { passed, test } = passGate(old, broken, nearest, { thresholds, warnings: [] });
    return {
      isFound: sign === "suicide" ? null : faults.includes(sign),
      alsoFound: faults.filter((each) => each !== sign),
      failsCheck: !passed && test?.changes[sign]?.verdict === "regressed",
    };
  };
}
