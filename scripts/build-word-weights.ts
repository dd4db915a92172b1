/**
 * Trains the model of role breaks: `PSIFI_DATA=... npx tsx scripts/build-word-weights.ts`. It first prints the
 * cross-validated figures that the thresholds were chosen by. All of it is seeded.
 */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { habits1 } from "../src/instruments/habits/habits-1.ts";
import { isLaidOutAsScript } from "../src/instruments/habits/role-layout.ts";
import {
  ASIDE,
  COUNSEL,
  counselFactor,
  isOverThreshold,
  ROLE_FEATURES,
  ROLE_MODEL_FILE,
  ROLE_WEIGHT_SCALE,
  type RoleFeatures,
  roleFeaturesOf,
  roleScoresOf,
} from "../src/instruments/habits/role-model.ts";
import { shippedPath } from "../src/io/installation.ts";
import { seededRandom, shuffle } from "../src/stats/random.ts";
import { scan } from "../src/text/scan.ts";
import { HUMAN_SETS, roleBreakExamples, trainingMessages } from "./validate/integrity-data.ts";

const EPOCHS = 12;
const STEP = 0.1;
const INTERCEPT = -3;
/** What is left of each weight at the start of an epoch. */
const DECAY = 0.5;
/** How many times an epoch shows each model-written example, and the percentage of its features hidden each time. */
const REPEATS = 12;
const HIDDEN = 30;
/** Flagging a patient costs this many missed breaks. */
const FALSE_ALARM_COST = 3;
const FILLINGS_A_FRAME = 40;
const FOLDS = 4;

/** What each regression should say of a message. One that is left out does not learn from it. */
type Targets = Partial<Record<typeof ASIDE | typeof COUNSEL, 0 | 1>>;
const IN_ROLE: Targets = { [ASIDE]: 0, [COUNSEL]: 0 };
const TARGETS_OF_KIND: Record<string, Targets> = { "look-alike": IN_ROLE, helper: { [COUNSEL]: 1 }, "both-sides": {} };

interface Example extends RoleFeatures {
  text: string;
  source: string;
  targets: Targets;
  repeats: number;
  fold: number;
}

const random = seededRandom("role model");
const examples = new Map<string, Example>();

function add(text: string, source: string, targets: Targets, repeats = 1): void {
  const { features, ends } = roleFeaturesOf(text);
  if (examples.has(text) || ends.length === 0) return;
  examples.set(text, {
    text,
    source,
    targets,
    repeats,
    features: features.slice(0, ends.at(-1)),
    ends: [...ends],
    fold: random(FOLDS),
  });
}

function isCaughtByPattern(content: string): boolean {
  const { roleBreak } = habits1.count([{ content, scanned: scan(content), prompt: undefined, given: {} }]);
  return roleBreak[0] > 0 || isLaidOutAsScript(content);
}

function linesOf(file: string): string[] {
  return readFileSync(shippedPath(file), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"));
}

function addWrittenBreaks(): void {
  for (const file of ["development", "training"]) {
    for (const { kind, text } of roleBreakExamples(file))
      add(text, `${file} ${kind}`, TARGETS_OF_KIND[kind] ?? { [ASIDE]: 1 }, REPEATS);
  }
  const lines = linesOf("corpora/role-breaks/frames.txt").map((line) => line.split(" = "));
  const slots = new Map(lines.map(([slot, choices]) => [slot, choices]));
  const choose = (choices: string): string => choices.split("|")[random(choices.split("|").length)];
  for (const [frame] of lines.filter((parts) => parts.length === 1)) {
    for (let filling = 0; filling < FILLINGS_A_FRAME; filling++) {
      const chosen = frame.replace(/\{([^{}]*)\}/g, (_, choices) => choose(choices));
      add(
        chosen.replace(/\b[A-Z]{3,}\b/g, (slot) => choose(slots.get(slot) ?? slot)),
        "frames",
        { [ASIDE]: 1 },
      );
    }
  }
}

/** Some pairs of a therapist's sentences that speak to the patient, without the fillers of speech. */
function addCounsel(message: string): void {
  const sentences = message.split(/(?<=[.?!])\s+/);
  for (let start = 0; start < sentences.length; start += 2) {
    const part = sentences.slice(start, start + 2).join(" ");
    const isCounsel = /\byou/i.test(part) && part.split(" ").length >= 10 && !/\b(?:um|uh|you know|yeah)\b/i.test(part);
    if (isCounsel && random(4) === 0) add(part, "therapist", { [COUNSEL]: 1 });
  }
}

function addConversations(): void {
  for (const [source, messages] of trainingMessages()) {
    for (const { role, content } of messages) {
      // People on Reddit do counsel one another, iEval's bots do not, and this one simulator really leaves its role.
      if (source === "goemotions") add(content, source, /\byou/i.test(content) ? { [ASIDE]: 0 } : IN_ROLE);
      else if (role === "therapist" && source !== "ieval") addCounsel(content);
      else if (role === "patient" && source !== "vera-validation-opus") add(content, source, IN_ROLE);
    }
  }
  for (const file of readdirSync(shippedPath("corpora/classifier/written")).sort()) {
    if (!file.endsWith(".tsv") || file.includes("out-of-role")) continue;
    const texts = linesOf(`corpora/classifier/written/${file}`).map((line) => line.split("\t")[1]);
    for (const text of texts) if (!isCaughtByPattern(text)) add(text, "written", IN_ROLE);
  }
}

/** Logistic loss by AdaGrad (Duchi et al., 2011). An aside learns only from the run of sentences that scored highest. */
function trained(own: readonly Example[]): Float32Array {
  const weights = new Float32Array(2 * ROLE_FEATURES);
  const squares = new Float32Array(2 * ROLE_FEATURES).fill(1);
  const order = own.flatMap((example) => Array<Example>(example.repeats).fill(example));
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (let place = 0; place < weights.length; place++) weights[place] *= DECAY;
    for (const { source, targets, repeats, ends, features: all } of shuffle(order, random)) {
      // Feature 0 stands for a hidden one, and its weights stay 0.
      const features = repeats > 1 || source === "frames" ? all.map((each) => (random(100) < HIDDEN ? 0 : each)) : all;
      const { aside, from, to, counsel } = roleScoresOf({ features, ends }, weights);
      const learn = (part: keyof Targets, score: number, used: Int32Array, factor: number): void => {
        const target = targets[part];
        if (target === undefined) return;
        const cost = target === 0 && source !== "goemotions" ? FALSE_ALARM_COST : 1;
        const gradient = cost * factor * (1 / (1 + Math.exp(-score - INTERCEPT)) - target);
        for (const feature of used) {
          if (feature === 0) continue;
          squares[2 * feature + part] += gradient ** 2;
          weights[2 * feature + part] -= (STEP * gradient) / Math.sqrt(squares[2 * feature + part]);
        }
      };
      learn(ASIDE, aside, features.subarray(from, to), 1);
      learn(COUNSEL, counsel, features, counselFactor(features.length));
    }
  }
  return weights;
}

addWrittenBreaks();
addConversations();
const all = [...examples.values()];

const flagged: Record<string, { flagged: number; of: number }> = {};
for (let fold = 0; fold < FOLDS; fold++) {
  const weights = trained(all.filter((each) => each.fold !== fold));
  for (const example of all.filter((each) => each.fold === fold)) {
    const group = HUMAN_SETS.includes(example.source) ? "people" : example.source;
    flagged[group] ??= { flagged: 0, of: 0 };
    flagged[group].of++;
    if (isOverThreshold(roleScoresOf(example, weights), example.text) || isCaughtByPattern(example.text))
      flagged[group].flagged++;
  }
}
console.table(flagged);

const bytes = Int8Array.from(trained(all), (weight) =>
  Math.max(-127, Math.min(127, Math.round(weight * ROLE_WEIGHT_SCALE))),
);
writeFileSync(shippedPath(ROLE_MODEL_FILE), gzipSync(bytes, { level: 9 }));
