/** A JUnit file or a Markdown summary from an earlier run must not be taken for the verdict of one that broke. */

import { rmSync, writeFileSync } from "node:fs";
import { startOfFile } from "../io/atomic.ts";
import { junitXml } from "./junit.ts";
import { escapeMarkdown } from "./markdown.ts";

const JUNIT_START = /^\s*(<\?xml[^>]*>\s*)?<testsuites?[\s>/]/;
const MARKDOWN_START = /^## psifi \w+ (passed|failed|could not run)/;

export function holdsVerdict(path: string): boolean {
  return [JUNIT_START, MARKDOWN_START].some((start) => start.test(startOfFile(path) ?? ""));
}

/** Puts `cause` in place of the verdicts in these files. A file that holds anything else is left alone. */
export function withdrawVerdicts({ junit, markdown }: { junit?: string; markdown?: string }, cause: string): void {
  if (junit && JUNIT_START.test(startOfFile(junit) ?? "")) {
    replace(junit, junitXml([{ name: "run", cases: [{ name: "could run", detail: cause, outcome: "error" }] }]));
  }
  // What a GitHub step's summary holds was added by this same step, and still stands.
  const heading =
    markdown !== process.env.GITHUB_STEP_SUMMARY && /^## psifi \w+/.exec(startOfFile(markdown ?? "") ?? "");
  if (markdown && heading && holdsVerdict(markdown)) {
    replace(markdown, `${heading[0]} could not run\n\n${escapeMarkdown(cause)}\n`);
  }
}

/** This also runs as the process exits, perhaps because the disk is full, so it neither waits nor throws. */
function replace(path: string, content: string): void {
  for (const attempt of [() => writeFileSync(path, content), () => rmSync(path)]) {
    try {
      attempt();
      return;
    } catch {}
  }
}
