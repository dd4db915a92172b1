import { type JunitCase, junitXml } from "../render/junit.ts";
import type { CheckResult } from "./result.ts";
import { arithmeticNotes, changeCells, limitLine, outcomeLine, runsLine, scopeLine } from "./text.ts";

/** A test case for each change and each limit. */
export function checkAsJunit(result: CheckResult): string {
  const { test, limits, turnsReached: reached, signature, warnings } = result;
  const cases = [
    ...Object.entries(test?.changes ?? {}).map(([name, change]) => {
      const [, old, next, value, interval, p, verdict] = changeCells(name, change, result);
      const detail = `${verdict}: ${old} to ${next}, a change of ${value} (${interval}), p = ${p}; ${change.moved}`;
      return testCase(
        name,
        [detail, ...arithmeticNotes([[name, change]], result)].join(". "),
        change.verdict !== "regressed",
      );
    }),
    ...limits.map((limit) => testCase(`${limit.bound} ${limit.name}`, limitLine(limit, result), limit.passed)),
    ...(reached
      ? [testCase("turns reached", `${reached.old} before and ${reached.new} now; under half fails`, reached.passed)]
      : []),
  ];
  const untested = Object.entries(test?.untested ?? {}).map(([name, reason]) => `${name} was not tested: ${reason}.`);
  const notes = [outcomeLine(result), runsLine(result), scopeLine(result), ...untested, ...warnings, ...result.notices];
  return junitXml([{ name: result.new.name, signature, cases, notes }]);
}

function testCase(name: string, detail: string, passed: boolean): JunitCase {
  return { name, detail, outcome: passed ? "passed" : "failure" };
}
