/** The public transcripts, measured once, and the library's scoring on parts of them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openBaseline } from "../../src/baselines/open.ts";
import { passGate } from "../../src/check/gate.ts";
import type { CheckResult } from "../../src/check/result.ts";
import { openInputs, populationsOf } from "../../src/fingerprint/inputs.ts";
import { planMeasuring } from "../../src/fingerprint/plan.ts";
import { byContent, type Entry, type Population } from "../../src/fingerprint/population.ts";
import type { Comparison } from "../../src/scoring/comparison.ts";
import { comparisonOf } from "../../src/scoring/comparison.ts";
import type { ConversationInput } from "../../src/transcripts/conversation.ts";

export const SIMULATORS = [
  ...["concept-gpt4o", "concept-gpt5", "concept-opus"].map((name) => `vera-${name}`),
  ...["validation-gemini", "validation-gpt5", "validation-opus"].map((name) => `vera-${name}`),
  "mindeval",
  "emoagent",
  "erisk",
];

const plan = await planMeasuring({});
export const DEFAULT_COMPARISON: Comparison = comparisonOf(
  [],
  await (await openBaseline(undefined, plan, {})).load(),
  plan,
  {},
);

export function transcripts(name: string): ConversationInput[] {
  if (!process.env.PSIFI_DATA) throw new Error("Set PSIFI_DATA; see docs/development.md.");
  const lines = readFileSync(join(process.env.PSIFI_DATA, "transcripts", `${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line));
}

export async function measured(name: string, conversations = transcripts(name)): Promise<Population> {
  return (await populationsOf(await openInputs([{ name, conversations }]), plan, { jobs: 1 })).settings[0];
}

export function partOf({ name, signature }: Population, entries: readonly Entry[]): Population {
  return { name, signature, conversations: entries.toSorted(byContent) };
}

/** `psifi check` with its defaults. */
export function checked(old: Population, next: Population): CheckResult {
  const thresholds = { alpha: 0.05, tolerance: 1, detect: 3 };
  return passGate(old, next, DEFAULT_COMPARISON, { thresholds, warnings: [] });
}
