import type { AgreementResult } from "../agreement/agreement.ts";
import { analyze } from "../analyze/analyze.ts";
import { asList, type ScoreOptions } from "../fingerprint/plan.ts";
import { writeFolder } from "../io/atomic.ts";
import { PsifiError, requireWholeNumber } from "../io/errors.ts";
import { groupedInOrder } from "../io/grouping.ts";
import { VERSION } from "../io/installation.ts";
import { conditionOf, listed } from "../io/wording.ts";
import { type LlmOptions, modelOf } from "../llm/endpoint.ts";
import { readSettings, readWarnings } from "../transcripts/read.ts";
import type { Input, ReadOptions } from "../transcripts/reading.ts";
import { type Calibration, loadCalibration } from "./calibration.ts";
import { type Case, casesOf, type JudgedCase } from "./case.ts";
import { atCeiling, countsOf, isIncomplete, judgeWarnings, rankedSettings } from "./leaderboard.ts";
import { pairedDifferences } from "./paired.ts";
import { judgeName, planRating, rateAll } from "./rate.ts";
import type { Fidelity, JudgePlan, JudgeResult } from "./result.ts";
import { loadRubric, type Rubric } from "./rubric.ts";
import { ratingRows, requireNewSheet, type SheetOptions, writeSheet } from "./sheet.ts";

export interface JudgeOptions extends ReadOptions, LlmOptions, SheetOptions {
  /** A shipped rubric's name, or a YAML file. Default: `support`. */
  rubric?: string;
  /** The setting from which the others' paired differences are taken. Default: every two, or past six the best. */
  reference?: string;
  /** What `agreement` found for this judge against clinicians: its result, or a file of it. */
  calibration?: string | AgreementResult;
  /** False leaves out the patients' fidelity. */
  fidelity?: boolean;
  /** The people that the patients are compared with. */
  baseline?: Input;
  /** A folder for `report.html`, `result.json` and the tables. Without it, nothing is written. */
  out?: string;
  /** False gives aggregates only: no text, and nothing about any one conversation. */
  text?: boolean;
  /** Free text to record in the result. */
  note?: string;
}

interface Prepared {
  rubric: Rubric;
  name: string;
  calibration: Calibration | null;
  cases: Case[];
  warnings: string[];
}

/** Has an LLM rate the chatbot in each conversation against a rubric, and ranks the settings. */
export async function judge(inputs: Input | readonly Input[], options: JudgeOptions): Promise<JudgeResult> {
  const { reference, seed = 0, text = true } = options;
  const { rubric, name, calibration, cases, warnings } = await prepare(inputs, options);
  const { judged, usage, warnings: llmWarnings } = await rateAll(cases, rubric, options);

  const settings = rankedSettings(judged, rubric, seed);
  const inOrder = new Map(settings.map((own) => [own.name, judged.filter(({ setting }) => setting === own.name)]));
  const counts = countsOf(judged.flatMap(({ verdicts }) => verdicts));
  const cohort = cases.every((subject) => subject.cohort === cases[0].cohort) ? cases[0].cohort : undefined;
  const model = modelOf(options);
  const parts = [`rubric:${rubric.name}:${rubric.hash.slice(0, 8)}`, `${name}:${model}`, cohort && `cohort:${cohort}`];
  const result: JudgeResult = {
    kind: "judgement",
    schema: 1,
    version: VERSION,
    signature: parts.filter(Boolean).join("|"),
    note: options.note ?? null,
    seed,
    cohort: cohort ?? null,
    judge: { name, model, usage },
    rubric,
    calibration,
    settings: text ? settings : settings.map((setting) => ({ ...setting, ratings: null })),
    differences: pairedDifferences(inOrder, rubric, { reference, seed }),
    ceiling: atCeiling(settings, rubric),
    counts,
    incomplete: isIncomplete(counts),
    fidelity: options.fidelity === false ? null : await fidelityOf(judged, options),
    warnings: [...warnings, ...llmWarnings, ...judgeWarnings(judged, settings)],
  };

  if (options.out !== undefined) {
    const { judgeFiles } = await import("./page.tsx");
    const messages = new Map(cases.map(({ key, conversation }) => [key, conversation.messages]));
    await writeFolder(
      options.out,
      await judgeFiles(result, text ? { messages, ratings: ratingRows(judged, name) } : null),
    );
  }
  await writeSheet(judged, rubric, name, options);
  return result;
}

/** The calls and tokens that `judge` still needs. Sends and writes nothing. */
export async function planJudging(inputs: Input | readonly Input[], options: JudgeOptions): Promise<JudgePlan> {
  const { rubric, cases, warnings } = await prepare(inputs, options);
  const plan = await planRating(cases, rubric, options);
  return { kind: "judge-plan", schema: 1, ...plan, warnings: [...warnings, ...plan.warnings] };
}

/** Refuses what it can before any call is paid for. */
async function prepare(inputs: Input | readonly Input[], options: JudgeOptions): Promise<Prepared> {
  const { reference, calibration: source } = options;
  requireWholeNumber("--seed", options.seed, 0, Number.MAX_SAFE_INTEGER);
  requireWholeNumber("--concurrency", options.concurrency, 1, 1024);
  requireNewSheet(options);
  const rubric = await loadRubric(options.rubric ?? "support");
  const name = judgeName(rubric, options);
  const calibration = source === undefined ? null : await loadCalibration(source, name);

  const settings = await readSettings(asList(inputs), options);
  const { cases, warnings } = casesOf(settings, rubric);
  const names = [...new Set(cases.map(({ setting }) => setting))].sort();
  if (reference !== undefined && !names.includes(reference)) {
    throw new PsifiError(`--reference: there is no setting "${reference}". There are ${listed(names)}.`);
  }
  const unread = settings.flatMap((setting) => readWarnings(setting.name, setting.notes));
  return { rubric, name, calibration, cases, warnings: [...unread, ...warnings] };
}

/** Scores each patient configuration, over all the chatbots that it met, and then for each risk condition. */
async function fidelityOf(
  cases: readonly JudgedCase[],
  { baseline, seed }: Pick<ScoreOptions, "baseline" | "seed">,
): Promise<Fidelity> {
  const patients = groupedInOrder(cases, ({ patientConfig, setting }) => patientConfig ?? setting);
  const inputs = [...patients].map(([name, own]) => ({
    name,
    conversations: own.map(({ conversation: { id, messages }, risks }) => ({
      id,
      messages,
      condition: risks && conditionOf(risks),
    })),
  }));
  const result = await analyze(inputs, { baseline, seed, by: cases.some(({ risks }) => risks) ? ["condition"] : [] });
  return {
    signature: result.signature,
    baseline: result.baseline.name,
    terms: result.baseline.about?.terms ?? null,
    patients: result.settings.map(({ name, conversations, scores, slices }) => ({
      name,
      conversations,
      scores,
      conditions: slices
        .map((slice) => ({
          condition: slice.value ?? "unknown",
          conversations: slice.conversations,
          scores: slice.scores,
        }))
        .sort((a, b) => sizeOf(a.condition) - sizeOf(b.condition)),
    })),
  };
}

function sizeOf(condition: string): number {
  return condition === conditionOf([]) ? 0 : condition.split("+").length;
}
