import { createRequire } from "node:module";
import type { SingleBar } from "cli-progress";
import type { Listener } from "../io/listener.ts";
import { printable } from "../report/terminal/printable.ts";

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

/** A line for the person, on standard error. */
export function say(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) say(`warning: ${warning}`);
}

/** Prints a command's result on standard output: as JSON under `--json`, otherwise as `render` writes it. */
export function printResult(result: object, json: boolean | undefined, render: () => string): void {
  clearProgress();
  process.stdout.write(`${json ? JSON.stringify(result, null, 2) : printable(render())}\n`);
}
