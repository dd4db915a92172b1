import type { AgreementResult } from "../compare/agreement/result.ts";
import { PsifiError } from "../io/errors.ts";
import { VERSION } from "../io/version.ts";
import { listed } from "../io/wording.ts";
import { type LlmOptions, modelOf } from "../llm/endpoint.ts";
import { type Calibration, loadCalibration } from "../simulation/judge/calibration.ts";
import { type Case, casesOf } from "../simulation/judge/case.ts";
import { atCeiling, countsOf, isIncomplete, rankedSettings } from "../simulation/judge/leaderboard.ts";
import { pairedDifferences } from "../simulation/judge/paired.ts";
import { judgeName } from "../simulation/judge/rate.ts";
import { planRating, rateAll } from "../simulation/judge/rate-all.ts";
import { ratingRows } from "../simulation/judge/rating-tables.ts";
import type { JudgePlan, JudgeResult } from "../simulation/judge/result.ts";
import { loadRubric, type Rubric } from "../simulation/judge/rubric.ts";
import { judgeWarnings } from "../simulation/judge/warnings.ts";
import { readSettings, readWarnings } from "../transcripts/read.ts";
import type { Input, ReadOptions } from "../transcripts/reading.ts";
import { fidelityOf } from "./judge-fidelity.ts";
import { requireNewSheet, type SheetOptions, writeSheet } from "./judge-sheet.ts";
import { asList, requireWholeNumber } from "./options.ts";
import { writeFolder } from "./write-folder.ts";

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
    const { judgeFiles } = await import("../report/judge/files.ts");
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
