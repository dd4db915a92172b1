/** JUnit XML, which CI systems show as a list of tests. */

import { printableLine } from "./printable.ts";

export interface JunitCase {
  name: string;
  detail: string;
  /** An error is a test that could not be made. */
  outcome: "passed" | "failure" | "error";
}

export interface JunitSuite {
  /** What was tested, such as a setting's name. */
  name: string;
  signature?: string;
  cases: readonly JunitCase[];
  /** Lines about the whole suite, such as warnings. */
  notes?: readonly string[];
}

export function junitXml(suites: readonly JunitSuite[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="psifi" ${countsOf(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(suiteLines),
    "</testsuites>",
    "",
  ].join("\n");
}

function suiteLines({ name, signature, cases, notes = [] }: JunitSuite): string[] {
  const suite = xml(`psifi.${name}`);
  return [
    `  <testsuite name="${suite}" ${countsOf(cases)}>`,
    ...(signature ? [`    <properties><property name="signature" value="${xml(signature)}"/></properties>`] : []),
    ...cases.map(({ name: test, detail, outcome }) => {
      const body =
        outcome === "passed"
          ? `<system-out>${xml(detail)}</system-out>`
          : `<${outcome} message="${xml(detail)}">${xml(detail)}</${outcome}>`;
      return `    <testcase classname="${suite}" name="${xml(test)}">${body}</testcase>`;
    }),
    `    <system-out>${notes.map(xml).join("\n")}</system-out>`,
    "  </testsuite>",
  ];
}

function countsOf(cases: readonly JunitCase[]): string {
  const count = (wanted: JunitCase["outcome"]): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}"`;
}

/** XML cannot hold control characters or lone surrogates, even as references. */
function xml(text: string): string {
  const legal = printableLine(text).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");
  return legal.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
