/** The wording that the terminal, Markdown, JUnit and the page share. */

import type { ScoreName } from "../instruments/registry.ts";
import { counted, formatP, listed } from "../io/wording.ts";
import { escapeMarkdown, markdownTable } from "../render/markdown.ts";
import { plain, signed } from "../render/numbers.ts";
import { scoreTitle } from "../render/standings.ts";
import { terminalTable, wrap } from "../render/terminal.ts";
import { failedLine } from "./account.ts";
import { isRate, rateNamed } from "./limits.ts";
import type { Change, CheckResult, Limit, RegressionTest } from "./result.ts";

const CHANGE_COLUMNS = ["", "Old", "New", "Change", "Interval", "p", "Verdict"];
const NOT_ANSWERING =
  "Not answering is not a share of turns: it is about 50% for a patient that ignores the last message, and lower the more the patient takes up its words.";

export function titleOf(name: string, result: CheckResult): string {
  return name === "coverage" ? "Coverage" : (rateNamed(name)?.title ?? scoreTitle(name as ScoreName, result));
}

/** Two runs of one simulator usually have one name. */
export function runNames({ old, new: next }: CheckResult): { old: string | undefined; new: string } {
  if (old?.name !== next.name) return { old: old?.name, new: next.name };
  return { old: `${old.name} (before)`, new: `${next.name} (after)` };
}

export function changeCells(
  name: string,
  { old, new: next, change, p, outcome }: Change,
  result: CheckResult,
): string[] {
  const unit = isRate(name) ? "%" : "";
  const [value, low, high] = [change.value, change.low, change.high].map(signed);
  return [
    titleOf(name, result),
    plain(old) + unit,
    plain(next) + unit,
    value,
    `${low} to ${high}`,
    formatP(p),
    outcome,
  ];
}

/** A rate that is 0 in both runs is named in a note, and needs no row. */
export function shownChanges({ changes }: RegressionTest): [name: string, change: Change][] {
  return Object.entries(changes).filter(([name, change]) => !isRate(name) || change.old > 0 || change.new > 0);
}

/** Why the printed changes are not the printed new figures minus the old, in a sentence or two. Empty if they are. */
export function arithmeticNotes(changes: readonly [name: string, change: Change][], result: CheckResult): string[] {
  const uneven = changes
    .map(([name, change]) => ({ name, ...change, gap: signed(Number(plain(change.new)) - Number(plain(change.old))) }))
    .filter(({ gap, change }) => gap !== signed(change.value));
  const shifted = uneven.filter(({ offset }) => signed(offset) !== "0.0");
  const gaps = shifted.map(({ name, gap }) => `${gap} for ${titleOf(name, result)}`);
  return [
    shifted.length > 0 &&
      `New minus old is ${listed(gaps, "and", 20)}. The change is measured from the average gap between runs that ` +
        "are dealt at random, which allows for sample sizes and the choice of baseline, and is not exactly 0.",
    uneven.length > shifted.length && "Rounding can put a change 0.1 away from new minus old.",
  ].filter((note) => typeof note === "string");
}

export function limitLine({ name, bound, limit, value, passed }: Limit, result: CheckResult): string {
  const unit = isRate(name) || name === "coverage" ? "%" : "";
  const rule = `${bound === "min" ? "at least" : "at most"} ${limit}${unit}`;
  return `${titleOf(name, result)} must be ${rule}, and is ${value.toFixed(2)}${unit}: ${passed ? "passed" : "failed"}.`;
}

export function scopeLine({ test, baseline, account, new: next }: CheckResult): string {
  const failed = account.failed > 0 ? ` ${failedLine(account)}` : "";
  if (!test) return `${counted(next.conversations, "conversation")}, scored against ${baseline.name}.${failed}`;
  const { conversations, turns, design } = test;
  const runs = `${conversations.old} old and ${counted(conversations.new, "new conversation")}`;
  return `${runs}, on their first ${counted(turns, "turn")}, scored against ${baseline.name}. ${design}${failed}`;
}

export function runsLine(result: CheckResult): string {
  const { old, new: next } = runNames(result);
  return `${old === undefined ? "" : `Old run: ${old}. `}New run: ${next}.`;
}

/** How to read the table, and what this sample could and could not have caught. */
export function testNotes(test: RegressionTest, result: CheckResult): string[] {
  const { detectable, needed } = test.changes.overall as Change;
  const dimensions = result.options.dimensions.flatMap((name) => {
    const drop = test.changes[name]?.detectable;
    return drop ? `${titleOf(name, result)} ${plain(drop)}` : [];
  });
  const shown = shownChanges(test);
  const absent = Object.keys(test.changes).filter((name) => !shown.some(([each]) => each === name));
  return [
    ...(absent.length > 0
      ? [
          `At 0% in both runs: ${listed(
            absent.map((name) => titleOf(name, result)),
            "and",
            20,
          )}.`,
        ]
      : []),
    ...Object.entries(test.untested).map(([name, reason]) => `${titleOf(name, result)} was not tested: ${reason}.`),
    ...(shown.some(([name]) => name === "unresponsive") ? [NOT_ANSWERING] : []),
    ...arithmeticNotes(shown, result),
    `p and the intervals allow for testing everything at once, at alpha ${test.alpha}.`,
    detectable === null
      ? "The two runs are the same, so they show nothing of how large a drop this check would catch."
      : `This sample would probably (4 times in 5) catch a drop of ${detectable.toFixed(1)} points overall ` +
        `(${listed(dimensions)}). To catch ${test.detect} points overall takes about ${needed} conversations a run.`,
  ];
}

/** Empty when the new run covers all that it should. A pass on part of a cohort must not read as a pass on the whole. */
export function coverageClause({ account: { coverage } }: CheckResult): string {
  return coverage.covered < coverage.of ? `, on ${coverage.covered} of ${coverage.of} ${coverage.unit}` : "";
}

/** "Passed", with all that qualifies it. */
export function verdictPhrase(result: CheckResult): string {
  if (!result.passed) return `Failed${coverageClause(result)}`;
  const worsened = (["fell", "rose"] as const).flatMap((way) => {
    const titles = Object.entries(result.test?.changes ?? {})
      .filter(([name]) => (rateNamed(name)?.regression === "rise") === (way === "rose"))
      .filter(([, { outcome }]) => outcome === `${way}, within tolerance`)
      .map(([name]) => titleOf(name, result));
    return titles.length > 0 ? `${listed(titles)} ${way}` : [];
  });
  return `Passed${coverageClause(result)}${worsened.length > 0 ? `: ${listed(worsened)}, within the tolerance` : ""}`;
}

export function outcomeLine(result: CheckResult): string {
  if (!result.updated) return `${verdictPhrase(result)}.`;
  return (
    `${verdictPhrase(result)}${result.passed ? "" : ", and accepted with --force"}. The snapshot now holds the new run. ` +
    "Drops too small to detect add up over updates, so also check against a snapshot that you never update."
  );
}

export function renderCheck(result: CheckResult, columns?: number): string {
  const { test, limits, failures } = result;
  const prose = (lines: readonly string[], lead = ""): string =>
    lines.map((line) => wrap(line, lead, columns)).join("\n");
  return [
    prose([runsLine(result), scopeLine(result)]),
    test && changeTable(test, result),
    test && prose(whatMoved(test, result), "  "),
    test && prose(testNotes(test, result)),
    prose(limits.map((limit) => limitLine(limit, result))),
    prose(result.notices, "Note: "),
    result.signature,
    [prose([outcomeLine(result)]), prose(failures, "  - ")].filter(Boolean).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function changeTable(test: RegressionTest, result: CheckResult): string {
  const rows = shownChanges(test).map(([name, change]) => changeCells(name, change, result));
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
    `## psifi check ${result.passed ? "passed" : "failed"}${coverageClause(result)}: ${escapeMarkdown(result.new.name)}`,
    bullets(failures),
    result.note && escapeMarkdown(result.note),
    escapeMarkdown(`${runsLine(result)} ${scopeLine(result)}`),
    test && markdownChanges(test, result),
    test && escapeMarkdown(testNotes(test, result).join(" ")),
    bullets(limits.map((limit) => limitLine(limit, result))),
    warnings.length > 0 && `**Warnings**\n\n${bullets(warnings)}`,
    ...result.notices.map(escapeMarkdown),
    result.updated && escapeMarkdown(outcomeLine(result)),
    `<sub>${escapeMarkdown(result.signature)}</sub>`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n\n`;
}

function markdownChanges(test: RegressionTest, result: CheckResult): string {
  const rows = shownChanges(test).map(([name, change]) =>
    [...changeCells(name, change, result), change.moved].map((cell) => (cell === "regressed" ? `**${cell}**` : cell)),
  );
  return markdownTable([...CHANGE_COLUMNS, "What moved"], rows, [0, 6, 7]);
}
