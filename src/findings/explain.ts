import type { Population } from "../fingerprint/population.ts";
import { LEAST_CONVERSATIONS, sharedTurns } from "../instruments/methods/method.ts";
import { type Listener, mapWithProgress } from "../io/listener.ts";
import type { Comparison } from "../scoring/comparison.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { countFindings } from "./counts.ts";
import type { Explanation, Finding } from "./finding.ts";
import { incidentFindings } from "./incidents.ts";
import { People, textFindings } from "./text/text-findings.ts";

/** What gives each setting away. `baselineText` is absent for a fingerprint, and until `psifi corpus get` is run. */
export async function explain(
  settings: readonly Population[],
  comparison: Comparison,
  baselineText: readonly Conversation[] | undefined,
  listener: Listener = {},
): Promise<Explanation[]> {
  const people = new People(comparison, baselineText);
  const explainOne = (setting: Population): Explanation => {
    const incidents = incidentFindings(setting, comparison.baseline);
    if ([setting, comparison.baseline].some(({ conversations }) => conversations.length < LEAST_CONVERSATIONS)) {
      const reason = `it needs ${LEAST_CONVERSATIONS} conversations on each side`;
      return { ...incidents, skipped: [...incidents.skipped, { kind: "comparison", reason }] };
    }

    // psi-bench cuts each dimension elsewhere, and not always where both sides reach.
    const turns = sharedTurns(comparison.turns, [comparison.baseline.conversations, setting.conversations]);
    const parts = [countFindings(setting, comparison, turns), textFindings(setting, people, turns, comparison.seed)];
    return {
      findings: [...ranked(incidents.findings), ...ranked(parts.flatMap((part) => part.findings))],
      skipped: [incidents, ...parts].flatMap((part) => part.skipped),
    };
  };
  return mapWithProgress("Explaining", settings, explainOne, listener);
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
export function unquoted({ phrases, ...finding }: Finding): Finding {
  if (!phrases && finding.topic !== "sameness") return finding;
  return {
    ...finding,
    message: finding.message.replace(finding.suggestion, "").replace(/"[^"]*"/g, '"…"') + finding.suggestion,
  };
}
