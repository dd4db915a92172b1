import { mean } from "simple-statistics";
import { analyze } from "../../src/analyze/analyze.ts";
import { openPanel } from "../../src/baselines/open.ts";
import { passGate } from "../../src/check/gate.ts";
import type { Change, CheckResult } from "../../src/check/result.ts";
import type { SettingResult } from "../../src/findings/analysis.ts";
import { openInputs, populationsOf } from "../../src/fingerprint/inputs.ts";
import { planMeasuring } from "../../src/fingerprint/plan.ts";
import type { Entry, Population } from "../../src/fingerprint/population.ts";
import { byContent } from "../../src/fingerprint/population.ts";
import { largest } from "../../src/io/grouping.ts";
import type { Comparison } from "../../src/scoring/comparison.ts";
import { comparisonOf } from "../../src/scoring/comparison.ts";
import { nearestOf } from "../../src/scoring/nearest.ts";
import { scoreSetting } from "../../src/scoring/score.ts";
import { sampleOf, seededRandom } from "../../src/stats/random.ts";
import { esconvOn, SIMULATORS, type Transcript, transcripts } from "./data.ts";

const plan = await planMeasuring({});
export const DEFAULT_COMPARISON: Comparison = comparisonOf(
  [],
  await (await openPanel(undefined, plan, {})).load(),
  plan,
  {},
);

export async function measured(name: string, conversations = transcripts(name)): Promise<Population> {
  return (await populationsOf(await openInputs([{ name, conversations }]), plan, { jobs: 1 })).settings[0];
}

export function partOf({ name, signature }: Population, entries: readonly Entry[]): Population {
  return { name, signature, conversations: entries.toSorted(byContent) };
}

export function againstNearest(setting: Population): Comparison {
  return nearestOf(setting, DEFAULT_COMPARISON).comparison;
}

/** `psifi check` with its defaults. */
export function checked(old: Population, next: Population): CheckResult {
  const thresholds = { alpha: 0.05, tolerance: 1, detect: 3 };
  return passGate(old, next, againstNearest(old), { thresholds, warnings: [] });
}

/** Two versions of the same conversations, or one version twice, and how many each run draws. */
export interface NullCase {
  name: string;
  old: Population;
  new: Population;
  sizes: [number, number];
}

export async function nullCases(): Promise<NullCase[]> {
  const [emoagent, esconv, mindeval] = [
    await measured("emoagent"),
    await measured("esconv"),
    await measured("mindeval"),
  ];
  const firstSix = transcripts("mindeval").map((each) => ({ ...each, messages: each.messages.slice(0, 12) }));
  const short = await measured("mindeval", firstSix);
  const sizes: [number, number][] = [
    [30, 30],
    [20, 60],
    [60, 20],
  ];
  return [
    ...[emoagent, esconv].flatMap((run) => sizes.map((pair) => ({ name: run.name, old: run, new: run, sizes: pair }))),
    { name: "mindeval, 10 turns then 6", old: mindeval, new: short, sizes: sizes[0] },
    { name: "mindeval, 6 turns then 10", old: short, new: mindeval, sizes: sizes[0] },
    await midwayCase(),
  ];
}

/** The mix of two members' kinds of people for which samples of 30 are most evenly split over which is the nearest. */
async function midwayCase(): Promise<NullCase> {
  const [typed, spoken] = [await measured("esconv", esconvOn("other topics").slice(0, 120)), await measured("annomi")];
  const random = seededRandom("midway");
  const mixes = [30, 40, 50, 60, 70, 80, 90].map((count) => {
    const mix = partOf(typed, [...typed.conversations.slice(0, count), ...spoken.conversations.slice(0, 120 - count)]);
    const sample = (): Population => partOf(mix, sampleOf(mix.conversations, 30, random));
    const nearest = Array.from({ length: 20 }, () => againstNearest(sample()).baseline.name);
    return {
      mix,
      evenness: Math.min(
        ...["esconv-depression", "annomi"].map((name) => nearest.filter((each) => each === name).length),
      ),
    };
  });
  const { mix } = largest(mixes, ({ evenness }) => evenness);
  return { name: "midway between esconv and annomi", old: mix, new: mix, sizes: [30, 30] };
}

/** The percentage of checks that fail between disjoint random samples. */
export function falseAlarms({ name, old, new: next, sizes }: NullCase, trials: number): number {
  const random = seededRandom("false alarms", name, ...sizes);
  const twins = new Map(next.conversations.map((entry) => [entry.id, entry]));
  const failures = Array.from({ length: trials }, () => {
    const drawn = sampleOf(old.conversations, sizes[0] + sizes[1], random);
    const later = drawn.slice(sizes[0]).map(({ id }) => twins.get(id) as Entry);
    return Number(!checked(partOf(old, drawn.slice(0, sizes[0])), partOf(next, later)).passed);
  });
  return 100 * mean(failures);
}

export interface Detection {
  failed: number;
  overallRegressed: number;
  drop: number;
  detectable: number;
}

/** Checks `size` conversations of `good` against as many others, of which `share` come from `bad` instead. */
export function detection(good: Population, bad: Population, share: number, size: number, trials: number): Detection {
  const random = seededRandom("power", share, size);
  const replaced = Math.round(share * size);
  const results = Array.from({ length: trials }, () => {
    const drawn = sampleOf(good.conversations, 2 * size - replaced, random);
    const later = [...drawn.slice(size), ...sampleOf(bad.conversations, replaced, random)];
    return checked(partOf(good, drawn.slice(0, size)), partOf(good, later));
  });
  const overall = results.map((result) => result.test?.changes.overall as Change);
  return {
    failed: 100 * mean(results.map((result) => Number(!result.passed))),
    overallRegressed: 100 * mean(overall.map(({ verdict }) => Number(verdict === "regressed"))),
    drop: -mean(overall.map(({ change }) => change.value)),
    detectable: mean(overall.map(({ detectable }) => detectable as number)),
  };
}

/** The percentage of draws of 40 people, scored against all the others, that reach their own human range. */
export function humanCoverage(people: Population, draws: number): number {
  const random = seededRandom("coverage");
  const reached = Array.from({ length: draws }, () => {
    const drawn = sampleOf(people.conversations, people.conversations.length, random);
    const baseline = { ...partOf(people, drawn.slice(40)), version: "rest", about: null, text: [] };
    const { overall } = scoreSetting(partOf(people, drawn.slice(0, 40)), { ...DEFAULT_COMPARISON, baseline }).scores;
    return Number(overall.human && overall.value >= overall.human.low);
  });
  return 100 * mean(reached);
}

export const OUTSIDE_PEOPLE = ["primock57", "mindeval-human", "esconv, other topics"];

/** The outside people and the simulators, each cut to a random 40 conversations if it has more. */
export async function atForty(): Promise<SettingResult[]> {
  const inputs = [...OUTSIDE_PEOPLE, ...SIMULATORS].map((name) => {
    const all = name.startsWith("esconv") ? esconvOn("other topics") : transcripts(name);
    return { name, conversations: sampleOf(all, 40, seededRandom("forty", name)) };
  });
  const { settings } = await analyze(inputs, { jobs: 1 });
  return settings.toSorted((a, b) => (b.scores.overall.value ?? 0) - (a.scores.overall.value ?? 0));
}

/**
 * The mean valence of 40 people who are still in mid-conversation at their twelfth turn, as they are and with a third
 * of turns 9 to 12 made cheerful.
 */
export async function cheeringUp(
  method: "standard-1" | "standard-2",
  draws: number,
): Promise<[before: number, after: number]> {
  const CHEER = "Thank you, I feel so much better now and I am really hopeful!";
  const long = esconvOn("other topics").filter(
    ({ messages }) => messages.filter(({ role }) => role === "patient").length >= 15,
  );
  const random = seededRandom("cheering up");
  const inputs = Array.from({ length: draws }, (_, draw) => {
    const sample = sampleOf(long, 40, random);
    const cheered = sample.map(({ id, messages }): Transcript => {
      let turn = 0;
      const isCheered = (role: string): boolean => role === "patient" && ++turn >= 9 && turn <= 12 && random(3) === 0;
      return {
        id,
        messages: messages.map((message) => (isCheered(message.role) ? { ...message, content: CHEER } : message)),
      };
    });
    return [
      { name: `before ${draw}`, conversations: sample },
      { name: `after ${draw}`, conversations: cheered },
    ];
  });
  const { settings } = await analyze(inputs.flat(), { method, turns: 12, jobs: 1 });
  const meanOf = (side: string): number =>
    mean(settings.filter(({ name }) => name.startsWith(side)).map(({ scores }) => scores.valence.value as number));
  return [meanOf("before"), meanOf("after")];
}
