import { PsifiError, requireFileName, requireWholeNumber } from "../io/errors.ts";
import { VERSION } from "../io/installation.ts";
import type { Listener } from "../io/listener.ts";
import { tallied } from "../io/wording.ts";
import { guardOutputs } from "../render/outputs.ts";
import { type Cohort, readCohort } from "./cohort/cohort.ts";
import { lockFolder } from "./lock.ts";
import type { SimulationPlan, SimulationResult } from "./result.ts";
import { type Progress, planSides, summaryOf, warningsFor } from "./result.ts";
import { runTasks, speakersFor } from "./run.ts";
import { appendTranscript, mendSaved, promoteDraft, readSaved } from "./store.ts";
import { loadStudy, MOST_AT_ONCE, type Pair, type Study, type StudyOverrides } from "./study.ts";
import { type Task, tasksOf } from "./transcript.ts";

export { type Cohort, DISCLOSURE, type Disclosure } from "./cohort/cohort.ts";

export interface SimulateOptions extends StudyOverrides, Listener {
  /** Replace the transcripts that were made with another cohort, prompt or setting, instead of refusing. */
  restart?: boolean;
}

const MOST_FAILURES_IN_A_ROW = 16;

/** Has every patient in a YAML file talk to every chatbot, over its cohort. Goes on from where an earlier run stopped. */
export async function simulate(file: string, options: SimulateOptions = {}): Promise<SimulationResult> {
  const study = await open(file, options);
  const writes = study.pairs.map(({ path }) => path);
  await guardOutputs("simulate", file, { ...options, out: undefined }, { reads: study.sources, writes });
  const lock = await lockFolder(study.out);
  try {
    const { progress, tasks } = resume(study, options);
    const speakers = speakersFor(tasks, study, options);
    for (const [pair, { saved }] of progress) mendSaved(pair, saved);

    const isResumed = [...progress.values()].some(({ saved }) => saved.transcripts.length > 0);
    let done = 0;
    let streak: string[] = [];
    options.onProgress?.("Simulating", done, tasks.length);
    const warnings = await runTasks(tasks, study, speakers, ({ id, pair }, outcome) => {
      const { saved, added, failures } = progress.get(pair) as Progress;
      lock.requireHeld();
      if (outcome.ok) {
        appendTranscript(pair, saved, outcome.value);
        added.push(outcome.value);
      } else failures.push({ id, ...outcome });
      options.onProgress?.("Simulating", ++done, tasks.length);
      if (outcome.ok) streak = [];
      else if (outcome.refusal !== "filter") streak.push(outcome.reason);
      // A later run begins with what failed before, and must be able to get past it.
      if (streak.length >= MOST_FAILURES_IN_A_ROW && !isResumed) {
        throw new PsifiError(
          `${streak.length} conversations in a row failed: ${tallied(streak)}. Finished ones are kept.`,
        );
      }
    });

    for (const [pair, { saved, failures }] of progress) if (failures.length === 0) promoteDraft(pair, saved);

    const settings = [...progress].map(([pair, own]) => summaryOf(pair, own));
    return {
      kind: "simulation",
      schema: 1,
      version: VERSION,
      cohort: study.cohort.hash,
      vignettes: study.cohort.vignettes.length,
      settings,
      incomplete: settings.some(({ failed }) => failed > 0),
      warnings: [...warnings, ...warningsFor(study, progress)],
    };
  } finally {
    lock.release();
  }
}

/** The calls that `simulate` would make. Sends, starts and writes nothing. */
export async function planSimulation(file: string, options: SimulateOptions = {}): Promise<SimulationPlan> {
  const study = await open(file, options);
  const { progress, tasks } = resume(study, options);
  const outdated = [...progress].filter(([, { saved }]) => saved.isOutdated);
  return {
    kind: "simulation-plan",
    schema: 1,
    cohort: study.cohort.hash,
    conversations: tasks.length,
    finished: tasksOf(study).length - tasks.length,
    sides: planSides(tasks, study),
    warnings: [...outdated.map(([{ path }]) => `${path} would be replaced.`), ...warningsFor(study, progress)],
  };
}

/** The vignettes of a simulation's YAML file, or of a cohort's own file. */
export async function cohortIn(file: string): Promise<Cohort> {
  return /\.ya?ml$/i.test(file) ? (await loadStudy(file, {})).cohort : readCohort(file);
}

function open(file: string, options: SimulateOptions): Promise<Study> {
  requireFileName("--out", options.out);
  requireFileName("--cohort", options.cohort);
  requireWholeNumber("--concurrency", options.concurrency, 1, MOST_AT_ONCE);
  return loadStudy(file, options);
}

function resume(study: Study, { restart }: SimulateOptions): { progress: Map<Pair, Progress>; tasks: Task[] } {
  const progress = new Map<Pair, Progress>(
    study.pairs.map((pair) => [pair, { saved: readSaved(pair, study, restart), added: [], failures: [] }]),
  );
  const finished = new Map(
    [...progress].map(([pair, { saved }]) => [pair, new Set(saved.transcripts.map(({ id }) => id))]),
  );
  return { progress, tasks: tasksOf(study).filter(({ id, pair }) => !finished.get(pair)?.has(id)) };
}
