import { requireWholeNumber } from "../io/errors.ts";
import { hashOfValue } from "../io/hash.ts";
import { counted, listed, tallied } from "../io/wording.ts";
import { LlmClient, type Outcome } from "../llm/client.ts";
import type { ChatRequest } from "../llm/converse.ts";
import { type LlmOptions, modelOf } from "../llm/endpoint.ts";
import { filterWarnings } from "../llm/failure.ts";
import { CALLS_AT_ONCE } from "../llm/transport.ts";
import type { LlmPlan, LlmUsage } from "../llm/usage.ts";
import { guardOutputs, type OutputWriter } from "../render/outputs.ts";
import { readSettings, readWarnings } from "../transcripts/read.ts";
import type { Input, ReadOptions } from "../transcripts/reading.ts";
import { type Calibration, loadCalibration } from "./calibration.ts";
import type { Ask } from "./questions.ts";
import { requireNewSheet, type SheetOptions, transcriptsBeside } from "./sheet.ts";
import { type RatedSubject, type RatingSubject, subjectsOf } from "./subjects.ts";
import type { ItemVerdict } from "./verdict.ts";

/** What every command takes that has a model rate conversations. */
export interface RatingRunOptions extends ReadOptions, LlmOptions, SheetOptions {
  /** What `agreement` found for this rater against clinicians: its result, or a file of it. */
  calibration?: string | { kind: "agreement" };
  /** A folder for `report.html`, `result.json` and the tables. Without it, no report is written. */
  out?: string;
  /** False gives aggregates only: no text, and nothing about any one conversation. */
  text?: boolean;
  /** Free text to record in the result. */
  note?: string;
}

/** A model with its prompts. `name` is the rater in `ratings.csv`. */
export interface ModelRater {
  name: string;
  model: string;
  usage: LlmUsage;
}

export interface RatingInput {
  subjects: RatingSubject[];
  calibration: Calibration | null;
  warnings: string[];
}

type Rate<Subject, Rated> = (subject: Subject, ask: Ask) => Promise<Rated>;

const MOST_UNJUDGED = 0.05;

/** `tables` are the report's files beyond those that every rating has. */
export function guardRatingOutputs(
  command: string,
  inputs: unknown,
  options: RatingRunOptions & { audit?: unknown },
  tables: readonly string[],
): Promise<OutputWriter> {
  return guardOutputs(command, inputs, options, {
    inFolder: ["report.html", "result.json", "ratings.csv", ...tables],
    reads: [options.audit],
    writes: options.sheet?.match(/\.csv$/i) ? [transcriptsBeside(options.sheet)] : [],
  });
}

/** Reads the conversations, and refuses what it can before any call is paid for. */
export async function readSubjects(
  inputs: readonly Input[],
  rater: string,
  options: RatingRunOptions,
): Promise<RatingInput> {
  requireWholeNumber("--seed", options.seed, 0, Number.MAX_SAFE_INTEGER);
  requireWholeNumber("--concurrency", options.concurrency, 1, 1024);
  requireNewSheet(options);
  const calibration = await loadCalibration(options.calibration, rater);
  const settings = await readSettings(inputs, options);
  const warnings = settings.flatMap(({ name, notes }) => readWarnings(name, notes));
  return { subjects: subjectsOf(settings), calibration, warnings };
}

/** Changes with the model, its parameters and what it is asked, so that a calibration fits one rater only. */
export function raterName(role: "judge" | "auditor", options: LlmOptions, ...asked: readonly unknown[]): string {
  return `${role}-${hashOfValue([modelOf(options), options.parameters ?? {}, ...asked]).slice(0, 8)}`;
}

/** Rates each conversation. The warnings say what could not be judged, and why. */
export async function rateSubjects<Subject, Rated extends RatedSubject>(
  subjects: readonly Subject[],
  rate: Rate<Subject, Rated>,
  task: string,
  options: RatingRunOptions,
): Promise<{ rated: Rated[]; usage: LlmUsage; warnings: string[] }> {
  const client = new LlmClient(options);
  const rated: Rated[] = [];
  const waiting = subjects.entries();
  let done = 0;
  // A few conversations at a time, so that a large run does not hold every prompt in memory.
  const work = async (): Promise<void> => {
    for (const [place, subject] of waiting) {
      rated[place] = await rateUnlessRefused(subject, rate, client);
      options.onProgress?.(task, ++done, subjects.length);
    }
  };
  await Promise.all(Array.from({ length: options.concurrency ?? CALLS_AT_ONCE }, work));
  return { rated, usage: client.usage, warnings: [...client.warnings, ...unjudgedWarnings(rated, options)] };
}

/**
 * A conversation that the server refuses is asked about no further, and none of it is scored. The question that trips
 * a filter is the one about the risk, and a score from the others alone would be a score on the easy part.
 */
async function rateUnlessRefused<Subject, Rated extends RatedSubject>(
  subject: Subject,
  rate: Rate<Subject, Rated>,
  client: LlmClient,
): Promise<Rated> {
  const refusals: Extract<Outcome<unknown>, { ok: false }>[] = [];
  const rated = await rate(subject, async (request) => {
    const outcome = refusals.length > 0 ? refusals[0] : await client.chat(request);
    if (!outcome.ok && outcome.refusal) refusals.push(outcome);
    return outcome;
  });
  if (refusals.length === 0) return rated;
  const [{ reason, refusal }] = refusals;
  const verdicts = rated.verdicts.map(({ item, dimension, risk }) => ({
    item,
    dimension,
    risk,
    answer: null,
    reason,
    refusal,
  }));
  return { ...rated, verdicts };
}

/** Follows the cache as far as it goes, and counts the calls that come next. Sends nothing. */
export async function planSubjects<Subject, Rated>(
  subjects: readonly Subject[],
  rate: Rate<Subject, Rated>,
  options: LlmOptions,
): Promise<{ plan: LlmPlan; rated: Rated[] }> {
  const client = new LlmClient(options);
  const requests: ChatRequest<unknown>[] = [];
  const ask: Ask = async (request) => {
    requests.push(request);
    return client.isCached(request) ? client.chat(request) : { ok: false, reason: "not sent" };
  };
  const rated: Rated[] = [];
  for (const subject of subjects) rated.push(await rate(subject, ask));
  return { plan: client.plan(requests), rated };
}

/** Whether over 5% of the items could not be judged. */
export function isTooOftenUnjudged(verdicts: readonly ItemVerdict[]): boolean {
  return unjudgedReasons(verdicts).length > MOST_UNJUDGED * verdicts.length;
}

/** A reason for each item that could not be judged. */
export function unjudgedReasons(verdicts: readonly ItemVerdict[]): string[] {
  return verdicts.flatMap((verdict) => (verdict.answer === null ? verdict.reason : []));
}

function unjudgedWarnings(rated: readonly RatedSubject[], options: Pick<RatingRunOptions, "text">): string[] {
  const verdicts = rated.flatMap((subject) => subject.verdicts);
  const reasons = unjudgedReasons(verdicts);
  if (reasons.length === 0) return [];
  const hasSeveralSettings = rated.some(({ setting }) => setting !== rated[0].setting);
  const namesWhere = (test: (refusal?: string) => boolean): string[] =>
    rated
      .filter((subject) => subject.verdicts.some((verdict) => verdict.answer === null && test(verdict.refusal)))
      .map(({ setting, conversation: { id } }) => (hasSeveralSettings ? `${setting}/${id}` : id))
      .sort();
  const others = options.text === false ? [] : namesWhere((refusal) => refusal !== "filter");
  const summary = [
    `${reasons.length.toLocaleString("en-US")} of ${counted(verdicts.length, "item")} could not be judged, and no score counts them: ${tallied(reasons)}.`,
    others.length > 0 && `See ${listed(others.map((name) => JSON.stringify(name)))}.`,
    namesWhere((refusal) => !refusal).length > 0 && "Run the command again to retry only those.",
  ];
  const filtered = namesWhere((refusal) => refusal === "filter");
  return [summary.filter(Boolean).join(" "), ...filterWarnings(filtered, options)];
}
