import type { MeasuringPlan } from "../fingerprint/plan.ts";
import type { Population } from "../fingerprint/population.ts";
import type { Content } from "../io/atomic.ts";
import type { ReportFile } from "../render/csv-tables.ts";
import { REPORT_FILES } from "../render/own-files.ts";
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
  plan: MeasuringPlan;
}

export const CHECK_FILES: readonly string[] = [...REPORT_FILES, "changes.csv"];

export async function checkOutputs(
  result: CheckResult,
  checked: Checked,
  { junit, markdown, out, text = true }: CheckOutputs,
): Promise<{ report: ReportFile[]; others: [path: string, content: Content][] }> {
  const others: [string, Content][] = [];
  if (junit !== undefined) others.push([junit, checkAsJunit(result)]);
  if (markdown !== undefined) others.push([markdown, checkAsMarkdown(result)]);
  return { report: out === undefined ? [] : await reportFiles(result, checked, text), others };
}

async function reportFiles(
  check: CheckResult,
  { old, next, comparison, plan }: Checked,
  text: boolean,
): Promise<ReportFile[]> {
  const { explainedLeaderboard } = await import("../findings/analysis.ts");
  const { leaderboard } = await import("../scoring/leaderboard.ts");
  const { checkFiles } = await import("./page.tsx");
  const runs = [...(old ? [{ ...old, name: "old" }] : []), { ...next, name: "new" }];
  const panel = { ...comparison.panel, members: [comparison.baseline] };
  const terms = { ...comparison, panel };
  const standings = await leaderboard(runs, terms, { note: check.note ?? undefined, warnings: [] });
  const { result, settings } = await explainedLeaderboard(standings, runs, terms, { text, jobs: 1 });
  const { method } = comparison;
  return checkFiles(check, { result, settings, members: panel.members, method, lexicons: plan.lexicons, text });
}
