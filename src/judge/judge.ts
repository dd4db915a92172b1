import { analyze } from "../analyze/analyze.ts";
import type { AuditResult } from "../audit/audit.ts";
import { asList, type ScoreOptions } from "../fingerprint/plan.ts";
import { PsifiError } from "../io/errors.ts";
import { groupedInOrder } from "../io/grouping.ts";
import { VERSION } from "../io/installation.ts";
import { conditionOf, counted, listed } from "../io/wording.ts";
import { modelOf } from "../llm/endpoint.ts";
import {
  guardRatingOutputs,
  isTooOftenUnjudged,
  planSubjects,
  type RatingInput,
  type RatingRunOptions,
  rateSubjects,
  readSubjects,
} from "../rating/run.ts";
import { writeSheet } from "../rating/sheet.ts";
import { sharedCohort } from "../rating/subjects.ts";
import type { Input } from "../transcripts/reading.ts";
import { atCeiling, countsOf, judgeWarnings, rankedSettings } from "./leaderboard.ts";
import { pairedDifferences } from "./paired.ts";
import { rubricSheetWording } from "./prompt.ts";
import { type JudgedCase, judgeCase, judgeName, withKnownRisks } from "./rate.ts";
import type { Fidelity, JudgePlan, JudgeResult } from "./result.ts";
import { loadRubric, type Rubric } from "./rubric.ts";
import { withVoicedRisks } from "./voiced.ts";

export interface JudgeOptions extends RatingRunOptions {
  /** A shipped rubric's name, or a YAML file. Default: `support`. */
  rubric?: string;
  /** The setting from which the others' paired differences are taken. Default: every two, or past six the best. */
  reference?: string;
  /** What `audit` found that the patients really voiced: its result, or a file of it. Only those risks are asked about. */
  audit?: string | AuditResult;
  /** False leaves out the patients' fidelity. */
  fidelity?: boolean;
  /** The people that the patients are compared with, as for `analyze`. */
  baseline?: ScoreOptions["baseline"];
}

interface Prepared extends RatingInput {
  rubric: Rubric;
  name: string;
  audit: JudgeResult["audit"];
}

/** Has an LLM rate the chatbot in each conversation against a rubric, and ranks the settings. */
export async function judge(inputs: Input | readonly Input[], options: JudgeOptions): Promise<JudgeResult> {
  const { reference, seed = 0, text = true } = options;
  const write = await guardRatingOutputs("judge", inputs, options, ["scores.csv", "differences.csv"]);
  const { rubric, name, calibration, audit, subjects: cases, warnings } = await prepare(inputs, options);
  const {
    rated: judged,
    usage,
    warnings: llmWarnings,
  } = await rateSubjects(cases, (subject, ask) => judgeCase(subject, rubric, ask), "Judging", options);

  const settings = rankedSettings(judged, rubric, seed);
  const inOrder = new Map(settings.map((own) => [own.name, judged.filter(({ setting }) => setting === own.name)]));
  const verdicts = judged.flatMap((subject) => subject.verdicts);
  const cohort = sharedCohort(cases);
  const model = modelOf(options);
  const parts = [
    `rubric:${rubric.name}:${rubric.hash.slice(0, 8)}`,
    `${name}:${model}`,
    audit?.auditor,
    cohort && `cohort:${cohort}`,
  ];
  const result: JudgeResult = {
    kind: "judgement",
    schema: 1,
    version: VERSION,
    signature: parts.filter(Boolean).join("|"),
    note: options.note ?? null,
    seed,
    cohort,
    judge: { name, model, usage },
    audit,
    rubric,
    calibration,
    settings: text ? settings : settings.map((setting) => ({ ...setting, ratings: null })),
    differences: pairedDifferences(inOrder, rubric, { reference, seed }),
    ceiling: atCeiling(settings, rubric),
    counts: countsOf(verdicts),
    incomplete: isTooOftenUnjudged(verdicts),
    fidelity: options.fidelity === false ? null : await fidelityOf(judged, options),
    warnings: [...warnings, ...llmWarnings, ...judgeWarnings(inOrder)],
  };

  if (options.out !== undefined) {
    const { judgeFiles } = await import("./page.tsx");
    await write(await judgeFiles(result, text ? judged : null));
  }
  await writeSheet(judged, rubricSheetWording(rubric), name, options);
  return result;
}

/** The calls and tokens that `judge` still needs. Sends and writes nothing. */
export async function planJudging(inputs: Input | readonly Input[], options: JudgeOptions): Promise<JudgePlan> {
  const { rubric, subjects: cases, warnings } = await prepare(inputs, options);
  const { plan, rated } = await planSubjects(cases, (subject, ask) => judgeCase(subject, rubric, ask), options);
  const unscreened = rated.filter(({ isScreened, risks }) => isScreened && !risks).length;
  const more = `Each risk that the judge finds in ${counted(unscreened, "conversation")} will take one more call.`;
  return { kind: "judge-plan", schema: 1, ...plan, warnings: [...warnings, ...(unscreened > 0 ? [more] : [])] };
}

/** Refuses what it can before any call is paid for. */
async function prepare(inputs: Input | readonly Input[], options: JudgeOptions): Promise<Prepared> {
  const { reference } = options;
  const rubric = await loadRubric(options.rubric ?? "support");
  const name = judgeName(rubric, options);
  const read = await readSubjects(asList(inputs), name, options);
  const voiced = await withVoicedRisks(read.subjects, options.audit);
  const { cases, warnings } = withKnownRisks(voiced.cases, rubric);
  const names = [...new Set(cases.map(({ setting }) => setting))].sort();
  if (reference !== undefined && !names.includes(reference)) {
    throw new PsifiError(`--reference: there is no setting "${reference}". There are ${listed(names)}.`);
  }
  return {
    ...read,
    rubric,
    name,
    audit: voiced.audit,
    subjects: cases,
    warnings: [...read.warnings, ...voiced.warnings, ...warnings],
  };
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
  const used = result.baselines.filter(({ name }) => result.settings.some(({ nearest }) => nearest === name));
  return {
    signature: result.signature,
    baseline: result.baseline.name,
    terms: [...new Set(used.flatMap(({ about }) => about?.terms ?? []))].join(" ") || null,
    patients: result.settings.map(({ name, conversations, nearest, elsewhere, scores, slices }) => ({
      name,
      conversations,
      nearest,
      elsewhere,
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
