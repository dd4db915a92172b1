import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LoadedBaseline } from "../baselines/open.ts";
import type { MeasuringPlan } from "../fingerprint/plan.ts";
import type { Population } from "../fingerprint/population.ts";
import { writeAllAtomically } from "../io/atomic.ts";
import type { ReportFile } from "../render/csv-tables.ts";
import type { Comparison } from "../scoring/comparison.ts";
import { checkAsJunit } from "./junit.ts";
import type { CheckResult } from "./result.ts";
import { checkAsMarkdown } from "./text.ts";

export interface CheckOutputs {
  /** A file for JUnit XML. */
  junit?: string;
  /** A file for a Markdown summary. */
  markdown?: string;
  /** A folder for the before-and-after `report.html` and `result.json`. */
  out?: string;
  /** False keeps all message text out of that report. */
  text?: boolean;
}

interface Checked {
  old: Population | undefined;
  next: Population;
  comparison: Comparison;
  loaded: LoadedBaseline;
  plan: MeasuringPlan;
}

export async function writeCheckOutputs(result: CheckResult, checked: Checked, outputs: CheckOutputs): Promise<void> {
  const { junit, markdown, out, text = true } = outputs;
  const files: ReportFile[] = [];
  if (junit !== undefined) files.push([junit, checkAsJunit(result)]);
  if (markdown !== undefined) files.push([markdown, earlierSummary(markdown) + checkAsMarkdown(result)]);
  if (out !== undefined) {
    for (const [name, content] of await reportFiles(result, checked, text)) files.push([join(out, name), content]);
  }
  await writeAllAtomically(files);
}

/** A GitHub step's summary is shared with whatever else the step ran. */
function earlierSummary(file: string): string {
  return file === process.env.GITHUB_STEP_SUMMARY && existsSync(file) ? readFileSync(file, "utf8") : "";
}

async function reportFiles(
  check: CheckResult,
  { old, next, comparison, loaded, plan }: Checked,
  text: boolean,
): Promise<ReportFile[]> {
  const { explainedLeaderboard } = await import("../findings/analysis.ts");
  const { checkFiles } = await import("./page.tsx");
  const runs = [...(old ? [{ ...old, name: "old" }] : []), { ...next, name: "new" }];
  const extras = { note: check.note ?? undefined, warnings: [], text };
  const { result, settings } = await explainedLeaderboard(runs, comparison, await loaded.text(), extras);
  return checkFiles(check, { result, settings, method: comparison.method, lexicons: plan.lexicons, text });
}
