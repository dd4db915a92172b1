/** The wording that the terminal, Markdown and JUnit share. */
import type { Change, CheckResult, Limit, RegressionTest } from "../../compare/check-result.ts";
import { isRate } from "../../compare/regression/rates.ts";
import { SCORE_TITLES, type ScoreName } from "../../dimensions/dimension.ts";
import { counted, formatP, listed } from "../../io/wording.ts";

export const CHANGE_COLUMNS = ["", "Old", "New", "Change", "Interval", "p", "Verdict"];

export function titleOf(name: string, { partial }: CheckResult): string {
  if (isRate(name)) return name === "role-break" ? "Role breaks" : "Logged errors";
  return name === "overall" && partial ? "Partial mean" : SCORE_TITLES[name as ScoreName];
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

function signed(value: number): string {
  const size = Math.abs(value).toFixed(1);
  return size === "0.0" ? size : `${value < 0 ? "-" : "+"}${size}`;
}
