import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { SingleBar } from "cli-progress";
import type { Listener } from "../io/listener.ts";
import type { dryRun } from "../label/dry-run.ts";
import { printable, printableLine } from "../render/printable.ts";

/** A bar that flashes up for an instant is noise. */
const QUIET_MILLISECONDS = 700;

let bar: SingleBar | undefined;

/** Notices and a progress bar on standard error; the bar only at a terminal. */
export const terminalListener: Listener = {
  onNotice: say,
  onProgress(task, done, total) {
    if (done >= total) return clearProgress();
    if (!process.stderr.isTTY || performance.now() < QUIET_MILLISECONDS) return;
    if (!bar) {
      const { SingleBar, Presets }: typeof import("cli-progress") = createRequire(import.meta.url)("cli-progress");
      const format = "{task} {bar} {percentage}%, {eta_formatted} left";
      bar = new SingleBar({ format, clearOnComplete: true, linewrap: true }, Presets.shades_classic);
      bar.start(total, done, { task });
    }
    bar.setTotal(total);
    bar.update(done, { task });
  },
};

export function clearProgress(): void {
  bar?.stop();
  bar = undefined;
}

/** A line for the person, on standard error. Later lines are indented, so that none passes for a message of its own. */
export function say(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message).replaceAll("\n", "\n  ")}\n`);
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) say(`warning: ${printableLine(warning)}`);
}

/** Prints a command's result on standard output: as JSON under `--json`, otherwise as `render` writes it. */
export function printResult(result: object, json: boolean | undefined, render: () => string): void {
  clearProgress();
  process.stdout.write(`${printable(json ? JSON.stringify(result, null, 2) : render())}\n`);
}

/** What every command has beside its job's options. */
export interface OutputFlags {
  json?: boolean;
  dryRun?: boolean;
}

export async function printDryRun(json: boolean | undefined, ...job: Parameters<typeof dryRun>): Promise<void> {
  const plan = await (await import("../label/dry-run.ts")).dryRun(...job);
  const { describePlan } = await import("../llm/usage.ts");
  printResult(plan, json, () => describePlan(plan));
}

/** A folder in `reports/` that does not exist yet, named for the local date and time. */
export function newReportFolder(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const folder = join("reports", `${local.slice(0, 10)}-${local.slice(11, 19).replaceAll(":", "")}`);
  for (let attempt = 1; ; attempt++) {
    const candidate = attempt === 1 ? folder : `${folder}-${attempt}`;
    if (!existsSync(candidate)) return candidate;
  }
}
