import { sum } from "simple-statistics";
import { counted, listed } from "../io/wording.ts";
import { describeUsage } from "../llm/usage.ts";
import { calibrationText } from "../rating/calibration.ts";
import { type JunitCase, junitXml } from "../render/junit.ts";
import { escapeMarkdown, markdownTable } from "../render/markdown.ts";
import { estimateText } from "../render/numbers.ts";
import { terminalTable, wrap } from "../render/terminal.ts";
import type { AuditedSetting, AuditLimit, AuditRateName, AuditResult } from "./result.ts";

/** An audit in words: for the terminal, a pull request, CI and the page. */

export const AUDIT_RATE_TITLES: Record<AuditRateName, string> = {
  contradiction: "Contradicts its profile or itself",
  "profile-contradiction": "Contradicts its profile",
  "self-contradiction": "Contradicts itself",
  "role-break": "Leaves its role",
  disclosed: "Disclosures voiced",
  "on-time": "Disclosures on time",
};

export const TIMING_TITLES: Record<keyof AuditedSetting["disclosures"], string> = {
  "on-time": "On time",
  early: "Early",
  late: "Late",
  never: "Never",
  "not-reached": "Not reached",
  unjudged: "Unjudged",
};

export const ABOUT_AUDIT_RATES =
  "Faults are percentages of the conversations, and disclosures of those that were due. The 95% intervals leave out the auditor's own error.";

const INCOMPLETE = "Over 5% of the items could not be judged.";
const RATE_HEAD = ["Setting", "Rate", "Percent", "Count", "Unjudged"];
const OUTCOMES: Record<AuditLimit["verdict"], JunitCase["outcome"]> = {
  passed: "passed",
  failed: "failure",
  undecided: "error",
};

export const auditPercent = (value: number): string => `${value.toFixed(1)}%`;

export function auditorCaveat({ calibration }: AuditResult): string {
  return calibrationText("The audit's questions are model-written", "auditor", calibration);
}

/** A limit that is surely broken fails the audit, whatever else went unjudged. */
export function auditOutcome({ passed, limits }: AuditResult): AuditLimit["verdict"] {
  return passed ? "passed" : limits.some(({ verdict }) => verdict === "failed") ? "failed" : "undecided";
}

/** Why the audit did not pass, a sentence each. */
export function auditFailures(result: AuditResult): string[] {
  const broken = result.limits.filter(({ passed }) => !passed);
  return [...broken.map((limit) => limitText(limit, result)), ...(result.incomplete ? [INCOMPLETE] : [])];
}

function limitText({ setting, name, bound, limit, value, verdict }: AuditLimit, { settings }: AuditResult): string {
  const { count, judged, unjudged, reason } = (settings.find((each) => each.name === setting) as AuditedSetting).rates[
    name
  ];
  const wanted = `the ${bound === "min" ? "floor" : "ceiling"} of ${limit}%`;
  if (value === null) return `${setting}: ${name} cannot be held to ${wanted}, since ${reason}.`;
  const standing = {
    passed: `which keeps to ${wanted}`,
    failed: `${bound === "min" ? "below" : "above"} ${wanted}`,
    undecided: `but with ${unjudged} unjudged it could lie on either side of ${wanted}`,
  };
  return `${setting}: ${name} is ${auditPercent(value)} (${count} of ${judged}), ${standing[verdict]}.`;
}

/** What the patients did, over all the settings: a clause each, of which "the patient" is the subject. */
export function auditedClauses({ settings }: AuditResult): string[] {
  const total = (count: (setting: AuditedSetting) => number): number => sum(settings.map(count));
  const share = (verb: string, name: AuditRateName, noun = "conversation"): string | false => {
    const [count, judged] = [total(({ rates }) => rates[name].count), total(({ rates }) => rates[name].judged)];
    return judged > 0 && `${verb} ${count === 0 ? "none" : count.toLocaleString("en-US")} of ${counted(judged, noun)}`;
  };
  const voiced = share("voiced", "disclosed", "disclosure");
  const offTime = (["early", "late"] as const).flatMap((timing) => {
    const count = total(({ disclosures }) => disclosures[timing]);
    return count > 0 ? `${count} ${timing}` : [];
  });
  return [
    voiced && (offTime.length > 0 ? `${voiced} (${offTime.join(", ")})` : voiced),
    share("contradicted its profile or itself in", "contradiction") ||
      share("contradicted itself in", "self-contradiction"),
    share("left its role in", "role-break"),
  ].filter((clause) => clause !== false);
}

function rateRows({ settings }: AuditResult): string[][] {
  return settings.flatMap(({ name: setting, rates }) =>
    Object.entries(rates).map(([name, rate], place) => [
      place === 0 ? setting : "",
      name,
      rate.reason ?? estimateText(rate),
      rate.judged > 0 ? `${rate.count} of ${rate.judged}` : "",
      String(rate.unjudged),
    ]),
  );
}

export function hasDisclosures({ settings }: AuditResult): boolean {
  return settings.some(({ disclosures }) => Object.values(disclosures).some(Boolean));
}

export function renderAudit(result: AuditResult, columns?: number): string {
  const { settings, limits, incomplete, auditor, signature } = result;
  const lines = (texts: readonly string[]): string => texts.map((text) => wrap(text, "", columns)).join("\n");
  const timings = settings.map(({ name, disclosures }) => [name, ...Object.values(disclosures).map(String)]);
  const outcome = { passed: "Passed.", failed: "Failed.", undecided: "Not passed: too much is unjudged." };
  return [
    terminalTable(RATE_HEAD, rateRows(result), [0, 1]),
    hasDisclosures(result) && terminalTable(["Disclosures", ...Object.values(TIMING_TITLES)], timings),
    lines([ABOUT_AUDIT_RATES, `Auditor: ${describeUsage(auditor.usage)}.`, auditorCaveat(result)]),
    signature,
    limits.length > 0 &&
      lines([
        ...limits.map((limit) => limitText(limit, result)),
        ...(incomplete ? [INCOMPLETE] : []),
        outcome[auditOutcome(result)],
      ]),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function auditAsMarkdown(result: AuditResult): string {
  const { passed, settings, limits, note, warnings, signature } = result;
  const bullets = (lines: readonly string[]): string => lines.map((line) => `- ${escapeMarkdown(line)}`).join("\n");
  const blocks = [
    `## psifi audit ${passed ? "passed" : "failed"}: ${escapeMarkdown(listed(settings.map(({ name }) => name)))}`,
    bullets(auditFailures(result)),
    note && escapeMarkdown(note),
    markdownTable(
      RATE_HEAD,
      rateRows(result).map((row) => row.map(escapeMarkdown)),
      [0, 1],
    ),
    escapeMarkdown(`${ABOUT_AUDIT_RATES} ${auditorCaveat(result)}`),
    limits.length === 0
      ? "No limit was set."
      : bullets(limits.filter((limit) => limit.passed).map((limit) => limitText(limit, result))),
    warnings.length > 0 && `**Warnings**\n\n${bullets(warnings)}`,
    `<sub>${escapeMarkdown(signature)}</sub>`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n\n`;
}

/** A suite for each setting, with a case for each limit and one for whether enough could be judged. */
export function auditAsJunit(result: AuditResult): string {
  const { settings, limits, incomplete, signature, warnings } = result;
  const judged: JunitCase = incomplete
    ? { name: "items judged", detail: INCOMPLETE, outcome: "error" }
    : { name: "items judged", detail: "At least 95% of the items were judged.", outcome: "passed" };
  return junitXml(
    settings.map(({ name }) => {
      const own = limits.filter(({ setting }) => setting === name);
      const cases = own.map((limit) => ({
        name: `${limit.bound} ${limit.name}`,
        detail: limitText(limit, result),
        outcome: OUTCOMES[limit.verdict],
      }));
      return {
        name: `audit.${name}`,
        signature,
        cases: [...cases, judged],
        notes: [auditorCaveat(result), ...warnings],
      };
    }),
  );
}
