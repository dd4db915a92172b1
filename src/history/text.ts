import { methodOf, type ScoreName } from "../instruments/registry.ts";
import { groupedBy } from "../io/grouping.ts";
import { counted, listed, sentence } from "../io/wording.ts";
import { estimateText, plain, signed } from "../render/numbers.ts";
import { terminalTable, wrap } from "../render/terminal.ts";
import type { HistoryResult, HistoryStep, HistoryVersion } from "./result.ts";

/** The wording that the terminal and the page share, and the terminal's table. */

/** The dimensions that any version was scored on, with their titles. */
export function dimensionsIn({ versions }: HistoryResult): [name: ScoreName, title: string][] {
  const titled = versions.flatMap((version) =>
    Object.keys(version.scores).flatMap((name): [ScoreName, string][] =>
      name === "overall" ? [] : [[name as ScoreName, methodOf(version).dimensions[name].title]],
    ),
  );
  return [...new Map(titled)];
}

/** "regressed: overall -4.0 and length -9.1". */
export function stepVerdictText({ verdict, changes, reason, test }: HistoryStep): string {
  if (!verdict) return Object.keys(changes).length > 0 ? "not judged" : "not comparable";
  const moved = (["regressed", "improved"] as const).flatMap((way) => {
    const figures = Object.entries(changes).flatMap(([name, change]) =>
      change.verdict === way ? `${name} ${signed(change.value as number)}` : [],
    );
    return figures.length > 0 ? `${way}: ${listed(figures)}` : [];
  });
  return `${(reason ? [verdict] : moved).join("; ") || verdict}${test === "intervals" ? " *" : ""}`;
}

function overallChangeText({ changes }: HistoryStep): string {
  return changes.overall ? estimateText(changes.overall, signed) : "-";
}

/** The total of a line in a sentence or two. A drop that no single step showed is the reason for this command. */
export function totalText(total: HistoryStep, { versions, steps }: HistoryResult): string {
  const [start, end] = [total.from, total.to].map((name) => versions.findIndex((version) => version.name === name));
  const within = steps.slice(start, end);
  const isUnnoticed =
    total.verdict === "regressed" && within.every(({ verdict }) => verdict && verdict !== "regressed");
  return [
    `From ${total.from} to ${total.to}, overall changed by ${overallChangeText(total)}.`,
    sentence(total.reason ? `${stepVerdictText(total)}: ${total.reason}` : stepVerdictText(total)),
    ...(isUnnoticed
      ? [`None of the ${counted(within.length, "step")} regressed by itself: small drops added up.`]
      : []),
  ].join(" ");
}

export function findingChangeLines({ came, went }: HistoryStep): string[] {
  const parts = [came.length > 0 && `New: ${came.join("; ")}.`, went.length > 0 && `Gone: ${went.join("; ")}.`];
  return parts.filter((part) => part !== false);
}

/** What a reader must know of these steps, where it applies. */
export function historyNotes({ steps, totals, versions }: HistoryResult): string[] {
  const all = [...steps, ...totals];
  const sizes = versions.map(({ conversations }) => conversations);
  return [
    ...[...groupedBy(steps, ({ reason }) => reason)].flatMap(([reason, alike]) =>
      reason ? `From ${listed(alike.map(({ from, to }) => `${from} to ${to}`))}: ${reason}.` : [],
    ),
    all.some(({ test }) => test === "intervals") &&
      "* Judged from the two scores' intervals, since a stored result has no conversations to test. That misses more changes than check does, and leaves out role breaks and logged errors.",
    Math.max(...sizes) > Math.min(...sizes) &&
      "The versions differ in size, and small samples score low. Trust a tested change over the gap between two scores.",
    steps.length > 1 && "Each step is tested by itself, so among many steps one may be flagged by chance.",
    all.some(({ came, went }) => came.length + went.length > 0) &&
      "A finding near its threshold can come and go by chance.",
  ].filter((note) => typeof note === "string");
}

/** Where people land overall at this version's size. */
export function peopleMarksText({ scores, elsewhere, people }: HistoryVersion): string {
  const marks = [
    [`the same people (${people})`, scores.overall?.human] as const,
    ["people from elsewhere", elsewhere] as const,
  ];
  return listed(
    marks.flatMap(([who, range]) => (range ? `${who} score ${range.low.toFixed(0)} to ${range.high.toFixed(0)}` : [])),
  );
}

export function renderHistory(result: HistoryResult, columns?: number): string {
  const { versions, steps, totals } = result;
  const dimensions = dimensionsIn(result);
  const rows = versions.flatMap((version, index) => {
    const { name, conversations, scores, line } = version;
    const step = steps[index - 1];
    const values = dimensions
      .map(([dimension]) => scores[dimension]?.value)
      .map((value) => (value == null ? "-" : plain(value)));
    const change = step?.changes.overall?.value;
    const verdict = step ? (step.verdict ?? stepVerdictText(step)).replace("no detectable change", "within noise") : "";
    const row = [
      name,
      String(conversations),
      scores.overall ? estimateText(scores.overall) : "-",
      ...values,
      change == null ? "" : signed(change),
      `${verdict}${step?.test === "intervals" ? " *" : ""}`,
    ];
    return index > 0 && line !== versions[index - 1].line ? [row.map(() => ""), row] : [row];
  });
  const head = ["Version", "n", "Overall", ...dimensions.map(([, title]) => title), "Step", ""];
  const prose = (lines: readonly string[], lead = ""): string =>
    lines.map((line) => wrap(line, lead, columns)).join("\n");
  const details = versions.flatMap(({ name, note }, index) => {
    const step = steps[index - 1];
    const isReal = step?.verdict === "regressed" || step?.verdict === "improved";
    const text = [
      note && `"${note}".`,
      isReal && sentence(stepVerdictText(step)),
      ...(step ? findingChangeLines(step) : []),
    ]
      .filter(Boolean)
      .join(" ");
    return text ? `${name}: ${text}` : [];
  });
  const last = versions[versions.length - 1];
  return [
    terminalTable(head, rows, [0, head.length - 1]),
    peopleMarksText(last) && prose([`At the size of ${last.name}, ${peopleMarksText(last)}.`]),
    prose(details, "  "),
    prose(historyNotes(result)),
    prose(totals.map((total) => totalText(total, result))),
  ]
    .filter(Boolean)
    .join("\n\n");
}
