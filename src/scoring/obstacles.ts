import type { Baseline } from "../baselines/member.ts";
import type { Population } from "../fingerprint/population.ts";
import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import { DEFAULT_TURNS, LEAST_CONVERSATIONS } from "../instruments/methods/method.ts";
import type { DimensionName } from "../instruments/registry.ts";
import { dimensionNamesOf } from "../instruments/registry.ts";
import { counted } from "../io/wording.ts";
import { LABEL_KINDS, MOST_UNLABELLED } from "../transcripts/labels.ts";
import { type Comparison, cutFor } from "./comparison.ts";

export type Obstacles = Partial<Record<DimensionName, string>>;

export const NOT_ASKED = "left out by --dimensions";

/** Why each dimension cannot be scored for this setting, for those that cannot. */
export function obstaclesTo(setting: Population, comparison: Comparison): Obstacles {
  const { baseline, method } = comparison;
  const obstacleTo = (name: DimensionName): string | undefined => {
    if (!comparison.dimensions.includes(name)) return NOT_ASKED;
    const small = tooSmall(setting, "it") ?? tooSmall(baseline, "the baseline");
    if (small) return small;
    if (name === "diversity" && hasOneMtld(setting, comparison)) {
      return "only one conversation has an MTLD, which is too few for an interval";
    }
    const { restsOn } = method.dimensions[name];
    if (restsOn.includes("labeler") && setting.signature.labeler === "none" && !setting.file) {
      return "--labeler none gives no labels (--dimensions diversity,length,markers gives a partial overall)";
    }
    const part = restsOn.find((candidate) => setting.signature[candidate] !== baseline.signature[candidate]);
    if (part) return mismatch(part, setting, baseline);
    return restsOn.includes("labeler") ? withholding(setting, comparison) : undefined;
  };
  return Object.fromEntries(
    dimensionNamesOf(method)
      .map((name) => [name, obstacleTo(name)])
      .filter(([, reason]) => reason),
  );
}

/** Whether a score that was asked for is withheld because an LLM left too many turns unlabelled. */
export function isWithheld(setting: Population, comparison: Comparison): boolean {
  const asksForLabels = LABEL_KINDS.some((kind) => comparison.dimensions.includes(kind));
  return asksForLabels && withholding(setting, comparison) !== undefined;
}

/** An LLM gives a turn both labels or neither. */
export function isUnderlabelled({ signature, conversations }: Population, turns: number): boolean {
  if (!isLlmLabeler(signature.labeler)) return false;
  const labels = conversations.flatMap((conversation) => conversation.turns.nep?.slice(0, turns) ?? []);
  return labels.filter((label) => label === null).length > MOST_UNLABELLED * labels.length;
}

function tooSmall({ conversations }: Population, subject: string): string | undefined {
  if (conversations.length >= LEAST_CONVERSATIONS) return undefined;
  return `${subject} has ${counted(conversations.length, "conversation")}, and scoring needs ${LEAST_CONVERSATIONS}`;
}

function hasOneMtld(setting: Population, comparison: Comparison): boolean {
  const turns = cutFor(comparison, setting);
  const { mtldOf } = comparison.method.dimensions.diversity;
  return setting.conversations.filter((conversation) => mtldOf(conversation, turns) !== null).length === 1;
}

function withholding(setting: Population, comparison: Comparison): string | undefined {
  const turns = Math.min(cutFor(comparison, setting), comparison.turns ?? DEFAULT_TURNS);
  const side = [setting, comparison.baseline].find((population) => isUnderlabelled(population, turns));
  return side && `withheld, since the LLM left over 5% of the scored turns of "${side.name}" unlabelled`;
}

function mismatch(part: string, setting: Population, baseline: Baseline): string {
  const [ours, theirs] = [setting.signature[part], baseline.signature[part]];
  const what = part === "labeler" ? "labeler" : `${part} lexicon`;
  return `its ${what} is ${ours} and the baseline's is ${theirs}. ${remedy(part, setting, baseline)}`;
}

function remedy(part: string, setting: Population, baseline: Baseline): string {
  const rebuild = (stale: Population, model: Population): string =>
    `psifi fingerprint TRANSCRIPTS ${flagFor(part, model.signature[part])} --save ${stale.file}`;
  if (setting.file) return `Rebuild it: ${rebuild(setting, baseline)}`;
  if (baseline.file) return `Rebuild the baseline: ${rebuild(baseline, setting)}`;
  if (part === "labeler") return "Use --labeler builtin, or labelled transcripts of people as --baseline";
  return `The baseline must be measured again${"remedy" in baseline.text ? `, and ${baseline.text.remedy}` : ""}`;
}

/** The flag that measures with this part of a signature. */
export function flagFor(part: string, value: string): string {
  if (part !== "labeler") return `--lexicon ${part}=${value.startsWith("custom-") ? "FILE" : value}`;
  const model = /^llm:(.*):[^:]*$/.exec(value)?.[1];
  return model ? `--labeler llm --model ${model}` : `--labeler ${value}`;
}
