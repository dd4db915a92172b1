import { printable } from "../render/printable.ts";
import type { CheckResult } from "./result.ts";
import { changeCells, limitLine, scopeLine } from "./text.ts";

interface TestCase {
  name: string;
  detail: string;
  passed: boolean;
}

/** A test case for each change and each limit. */
export function checkAsJunit(result: CheckResult): string {
  const cases: TestCase[] = [
    ...Object.entries(result.test?.changes ?? {}).map(([name, change]) => {
      const [, old, next, value, interval, p, verdict] = changeCells(name, change, result);
      const detail = `${verdict}: ${old} to ${next}, a change of ${value} (${interval}), p = ${p}; ${change.moved}`;
      return { name, detail, passed: change.verdict !== "regressed" };
    }),
    ...result.limits.map((limit) => ({
      name: `${limit.bound} ${limit.name}`,
      detail: limitLine(limit, result),
      passed: limit.passed,
    })),
    ...(result.turnsReached ? [turnsCase(result.turnsReached)] : []),
  ];
  const suite = xml(`psifi.${result.new.name}`);
  const counts = `tests="${cases.length}" failures="${cases.filter(({ passed }) => !passed).length}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="psifi" ${counts}>`,
    `  <testsuite name="${suite}" ${counts}>`,
    `    <properties><property name="signature" value="${xml(result.signature)}"/></properties>`,
    ...cases.map(({ name, detail, passed }) => {
      const body = passed
        ? `<system-out>${xml(detail)}</system-out>`
        : `<failure message="${xml(detail)}">${xml(detail)}</failure>`;
      return `    <testcase classname="${suite}" name="${name}">${body}</testcase>`;
    }),
    `    <system-out>${xml([scopeLine(result), ...result.warnings].join("\n"))}</system-out>`,
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n");
}

function turnsCase({ old, new: next, passed }: NonNullable<CheckResult["turnsReached"]>): TestCase {
  return { name: "turns reached", detail: `${old} before and ${next} now; under half fails`, passed };
}

/** XML cannot hold control characters or lone surrogates, even as references. */
function xml(text: string): string {
  const legal = printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");
  return legal.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
