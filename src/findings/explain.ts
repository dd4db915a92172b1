import type { Population } from "../fingerprint/population.ts";
import { LEAST_CONVERSATIONS, sharedTurns } from "../instruments/methods/method.ts";
import { groupedBy } from "../io/grouping.ts";
import { type Listener, mapWithProgress } from "../io/listener.ts";
import { listed } from "../io/wording.ts";
import type { Comparison } from "../scoring/comparison.ts";
import { againstMember } from "../scoring/comparison.ts";
import { countFindings } from "./counts.ts";
import { CRISIS_TOPIC, crisisNote, safeInCrisis } from "./crisis.ts";
import type { Explanation, Finding } from "./finding.ts";
import { incidentFindings } from "./incidents.ts";
import { People, SampledText } from "./text/text-findings.ts";

export interface ExplainOptions extends Listener {
  /** False keeps quoted phrases out of every finding. */
  text?: boolean;
  quoteBaseline?: boolean;
  jobs?: number;
}

/** What gives each setting away. Each comes with its comparison against its nearest population. */
export function explain(
  settings: readonly (readonly [Population, Comparison])[],
  options: ExplainOptions = {},
): Promise<Explanation[]> {
  const [[, first]] = settings;
  const panel = first.panel.members.map((member) => new People(againstMember(first, member)));
  const explainOne = ([setting, { baseline }]: readonly [Population, Comparison]): Promise<Explanation> => {
    const nearest = panel.filter(({ comparison }) => comparison.baseline === baseline);
    return explainSetting(setting, [...new Set([...nearest, ...panel])], options);
  };
  return mapWithProgress("Explaining", settings, explainOne, options);
}

/** The findings against the nearest people, who come first in `panel`. The others show how far each one holds. */
async function explainSetting(
  setting: Population,
  panel: readonly People[],
  options: ExplainOptions,
): Promise<Explanation> {
  const { baseline, turns: asked } = panel[0].comparison;
  const names = panel.map(({ comparison }) => comparison.baseline.name);
  const incidents = panel.map(({ comparison }) => incidentFindings(setting, comparison.baseline));
  const first = ranked(incidents[0].findings).map((finding) => placed(finding, incidents, names, 0));
  if ([setting, baseline].some(({ conversations }) => conversations.length < LEAST_CONVERSATIONS)) {
    const reason = `it needs ${LEAST_CONVERSATIONS} conversations on each side`;
    return { findings: first, skipped: [...incidents[0].skipped, { kind: "comparison", reason }] };
  }

  // psi-bench cuts each dimension elsewhere, and not always where both sides reach.
  const turns = sharedTurns(asked, [baseline.conversations, setting.conversations]);
  const isCrisis = crisisNote(setting, baseline) !== undefined;
  const text = new SampledText(setting, turns, panel, options.jobs);
  const withText = panel.find((people) => !people.textObstacle);
  const counted = new Map();
  const ofCounts = panel.map(({ comparison }) => countFindings(setting, comparison, turns, counted));
  const against: Explanation[] = [];
  for (const [member, people] of panel.entries()) {
    const parts = [ofCounts[member], await text.findingsAgainst(people, people === withText)];
    against.push({ findings: parts.flatMap((part) => part.findings), skipped: parts.flatMap((part) => part.skipped) });
  }

  // What needs a baseline's text is taken from whichever members have it.
  const borrowed = against
    .slice(1)
    .flatMap(({ findings }) => findings.filter(({ topic }) => topic === "copying" || topic === "wording"));
  const mayQuote = ({ kind }: Finding): boolean =>
    options.text !== false &&
    (kind !== "underused-phrases" || options.quoteBaseline === true || withText?.comparison.baseline.about !== null);
  const findings = [...against[0].findings, ...borrowed]
    .map((finding) => placed(finding, against, names, SIZE_BETWEEN_PEOPLE))
    .map((finding) => (mayQuote(finding) ? finding : unquoted(finding)))
    .map((finding) => (isCrisis ? safeInCrisis(finding) : finding));
  const groups = groupedBy(findings, ({ unlikeAnyPeople, topic }) =>
    topic === CRISIS_TOPIC ? 2 : unlikeAnyPeople ? 0 : 1,
  );
  const skipped = against[0].skipped.filter(({ kind }) =>
    against.every(
      (each) => !["phrases", "copied-text"].includes(kind) || each.skipped.some((other) => other.kind === kind),
    ),
  );
  return {
    findings: [...first, ...([0, 1, 2] as const).flatMap((group) => ranked(groups.get(group) ?? []))],
    skipped: [...incidents[0].skipped, ...skipped],
  };
}

/**
 * Real populations differ from one another too. Held against the other two, a member of `people` has findings of up to
 * this size (and speech has more non-fluencies still), so a smaller gap does not show that nobody talks so.
 */
const SIZE_BETWEEN_PEOPLE = 0.65;

/** Says which of the panel a finding holds against. Its kind tells its direction too. */
function placed(
  finding: Finding,
  against: readonly Explanation[],
  names: readonly string[],
  leastSize: number,
): Finding {
  const matches = against.map(({ findings }) => findings.filter(({ kind }) => kind === finding.kind));
  const differsFrom = names.filter((_, member) => matches[member].length > 0);
  const unlikeAnyPeople = names.length > 1 && matches.every((own) => own.some(({ size }) => size >= leastSize));
  if (names.length === 1 || unlikeAnyPeople) return { ...finding, differsFrom, unlikeAnyPeople };
  const degree = differsFrom.length === names.length ? ", but no more than real populations differ" : "";
  const message = finding.message.replace(
    finding.suggestion,
    (advice) => `This differs from ${listed(differsFrom)}${degree}. ${advice}`,
  );
  return { ...finding, differsFrom, message };
}

const HEADLINES = 3;

/** The largest finding of each kind, by size, except that the first three are on different topics. */
export function ranked(findings: readonly Finding[]): Finding[] {
  const distinct = firstOfEach(
    findings.toSorted((a, b) => b.size - a.size),
    "kind",
  );
  return [...new Set([...firstOfEach(distinct, "topic").slice(0, HEADLINES), ...distinct])];
}

function firstOfEach(findings: readonly Finding[], field: "kind" | "topic"): Finding[] {
  return findings.filter((finding) => finding === findings.find((other) => other[field] === finding[field]));
}

/** A finding without the short phrases that it quotes from several conversations. Its figures stay. */
function unquoted({ phrases, ...finding }: Finding): Finding {
  if (!phrases && finding.topic !== "sameness") return finding;
  return {
    ...finding,
    message: finding.message.replace(finding.suggestion, "").replace(/"[^"]*"/g, '"…"') + finding.suggestion,
  };
}
