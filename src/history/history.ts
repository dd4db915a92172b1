import { asList, requireValidOptions } from "../fingerprint/plan.ts";
import { PsifiError } from "../io/errors.ts";
import { groupedBy } from "../io/grouping.ts";
import { VERSION } from "../io/installation.ts";
import { guardOutputs } from "../render/outputs.ts";
import type { Input } from "../transcripts/reading.ts";
import type { HistoryResult, HistoryStep } from "./result.ts";
import { type RunOptions, scoreRuns } from "./runs.ts";
import { type StepOptions, stepBetween } from "./steps.ts";

export interface HistoryOptions extends RunOptions, StepOptions {
  /** A folder for `history.html` and `history.json`. Without it, nothing is written. */
  out?: string;
}

const FILES = ["history.html", "history.json"];

/** Follows one simulator through its versions, oldest first. Each is transcripts, a snapshot or a stored result. */
export async function history(inputs: Input | readonly Input[], options: HistoryOptions = {}): Promise<HistoryResult> {
  const write = await guardOutputs("history", inputs, options, { inFolder: FILES });
  const { out, alpha = 0.05, tolerance = 1, ...scoring } = options;
  requireValidOptions(options);
  if (!(alpha >= 0.001 && alpha <= 0.5 && tolerance >= 0 && tolerance < 100)) {
    throw new PsifiError("--alpha must be from 0.001 to 0.5, and --tolerance from 0 to under 100.");
  }
  const { runs, warnings } = await scoreRuns(asList(inputs), scoring);

  const steps: HistoryStep[] = [];
  for (const [index, run] of runs.slice(1).entries()) {
    steps.push(await stepBetween(runs[index], run, { ...options, warnings }));
    options.onProgress?.("Comparing", steps.length, runs.length - 1);
  }
  const totals: HistoryStep[] = [];
  for (const [first, ...rest] of groupedBy(runs, ({ version }) => version.line).values()) {
    if (rest.length === 1) totals.push(steps[runs.indexOf(first)]);
    else if (rest.length > 1) totals.push(await stepBetween(first, rest[rest.length - 1], { ...options, warnings }));
  }
  if (runs.length === 1)
    warnings.push("There is one run, so nothing is compared. Give each version as an input of its own, oldest first.");

  const result: HistoryResult = {
    kind: "history",
    schema: 1,
    version: VERSION,
    note: options.note ?? null,
    versions: runs.map(({ version }) => version),
    steps,
    totals,
    warnings: [...new Set(warnings)],
  };
  if (out !== undefined) {
    const { renderHistoryPage } = await import("./page.tsx");
    await write([
      [FILES[0], await renderHistoryPage(result)],
      [FILES[1], `${JSON.stringify(result, null, 2)}\n`],
    ]);
  }
  return result;
}
