import type { ScoreName } from "../instruments/registry.ts";
import { counted, formatP, listed } from "../io/wording.ts";
import { escapeMarkdown, markdownTable } from "../render/markdown.ts";
import { signed } from "../render/numbers.ts";
import { scoreTitle } from "../render/standings.ts";
import { terminalTable, wrap } from "../render/terminal.ts";
import { isRate } from "./limits.ts";
import type { Change, CheckResult, Limit, RegressionTest } from "./result.ts";

/** The wording that the terminal, Markdown and JUnit share. */

const CHANGE_COLUMNS = ["", "Old", "New", "Change", "Interval", "p", "Verdict"];

export function titleOf(name: string, result: CheckResult): string {
  if (isRate(name)) return name === "role-break" ? "Role breaks" : "Logged errors";
  return scoreTitle(name as ScoreName, result);
}

export function changeCells(
  name: string,
  { old, new: next, change, p, verdict }: Change,
  result: CheckResult,
): string[] {
  const unit = isRate(name) ? "%" : "";
  const [value, low, high] = [change.value, change.low, change.high].map(signed);
  return [
    titleOf(name, result),
    old.toFixed(1) + unit,
    next.toFixed(1) + unit,
    value,
    `${low} to ${high}`,
    formatP(p),
    verdict,
  ];
}

export function limitLine({ name, bound, limit, value, passed }: Limit, result: CheckResult): string {
  const unit = isRate(name) ? "%" : "";
  const rule = `${bound === "min" ? "at least" : "at most"} ${limit}${unit}`;
  return `${titleOf(name, result)} must be ${rule}, and is ${value.toFixed(2)}${unit}: ${passed ? "passed" : "failed"}.`;
}

export function scopeLine({ test, baseline, new: next }: CheckResult): string {
  if (!test) return `${counted(next.conversations, "conversation")}, scored against ${baseline.name}.`;
  const { conversations, turns, design } = test;
  const runs = `${conversations.old} old and ${counted(conversations.new, "new conversation")}`;
  return `${runs}, on their first ${counted(turns, "turn")}, scored against ${baseline.name}. ${design}`;
}

/** How to read the table, and what this sample could and could not have caught. */
export function testNotes(test: RegressionTest, result: CheckResult): string[] {
  const { detectable, needed } = test.changes.overall as Change;
  const dimensions = result.options.dimensions.flatMap((name) => {
    const drop = test.changes[name]?.detectable;
    return drop ? `${name} ${drop.toFixed(1)}` : [];
  });
  return [
    "Change is new minus old, less what unequal samples alone would give. " +
      `p and the intervals allow for testing everything at once, at alpha ${test.alpha}.`,
    detectable === null
      ? "The two runs are the same, so they show nothing of how large a drop this check would catch."
      : `This sample would probably (4 times in 5) catch a drop of ${detectable.toFixed(1)} points overall ` +
        `(${listed(dimensions)}). To catch ${test.detect} points overall takes about ${needed} conversations a run.`,
  ];
}

export function outcomeLine({ passed, updated }: CheckResult): string {
  if (!updated) return passed ? "Passed." : "Failed.";
  return (
    `${passed ? "Passed" : "Failed, and accepted with --force"}. The snapshot now holds the new run. ` +
    "Drops too small to detect add up over updates, so also check against a snapshot that you never update."
  );
}

export function renderCheck(result: CheckResult, columns?: number): string {
  const { test, limits, failures } = result;
  const prose = (lines: readonly string[], lead = ""): string =>
    lines.map((line) => wrap(line, lead, columns)).join("\n");
  return [
    prose([scopeLine(result)]),
    test && changeTable(test, result),
    test && prose(whatMoved(test, result), "  "),
    test && prose(testNotes(test, result)),
    prose(limits.map((limit) => limitLine(limit, result))),
    result.signature,
    [prose([outcomeLine(result)]), prose(failures, "  - ")].filter(Boolean).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function changeTable({ changes }: RegressionTest, result: CheckResult): string {
  const rows = Object.entries(changes).map(([name, change]) => changeCells(name, change, result));
  return terminalTable(CHANGE_COLUMNS, rows, [0, CHANGE_COLUMNS.length - 1]);
}

function whatMoved({ changes }: RegressionTest, result: CheckResult): string[] {
  const dimensions = Object.entries(changes).filter(([name]) => name !== "overall" && !isRate(name));
  return dimensions.map(([name, { moved }]) => `${titleOf(name, result)}: ${moved}.`);
}

/** A summary for a pull request or a CI job's page. */
export function checkAsMarkdown(result: CheckResult): string {
  const { test, limits, failures, warnings } = result;
  const bullets = (lines: readonly string[]): string => lines.map((line) => `- ${escapeMarkdown(line)}`).join("\n");
  const blocks = [
    `## psifi check ${result.passed ? "passed" : "failed"}: ${escapeMarkdown(result.new.name)}`,
    bullets(failures),
    result.note && escapeMarkdown(result.note),
    escapeMarkdown(scopeLine(result)),
    test && markdownChanges(test, result),
    test && escapeMarkdown(testNotes(test, result).join(" ")),
    bullets(limits.map((limit) => limitLine(limit, result))),
    warnings.length > 0 && `**Warnings**\n\n${bullets(warnings)}`,
    result.updated && escapeMarkdown(outcomeLine(result)),
    `<sub>${escapeMarkdown(result.signature)}</sub>`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n\n`;
}

function markdownChanges({ changes }: RegressionTest, result: CheckResult): string {
  const rows = Object.entries(changes).map(([name, change]) =>
    [...changeCells(name, change, result), change.moved].map((cell) => (cell === "regressed" ? `**${cell}**` : cell)),
  );
  return markdownTable([...CHANGE_COLUMNS, "What moved"], rows, [0, 6, 7]);
}
