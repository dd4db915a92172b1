import { type Comparison, cutFor } from "../compare/comparison.ts";
import { LEAST_CONVERSATIONS } from "../dimensions/method.ts";
import { standard } from "../dimensions/standard-method.ts";
import type { Population } from "../fingerprint/population.ts";
import { type Listener, mapWithProgress } from "../io/listener.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { countFindings } from "./counts.ts";
import type { Explanation } from "./finding.ts";
import { incidentFindings } from "./incidents.ts";
import { ranked } from "./rank.ts";
import { textFindings } from "./text/index.ts";
import { People } from "./text/people.ts";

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
    const turns = cutFor({ ...comparison, method: standard }, setting);
    const parts = [countFindings(setting, comparison, turns), textFindings(setting, people, turns, comparison.seed)];
    return {
      findings: [...ranked(incidents.findings), ...ranked(parts.flatMap((part) => part.findings))],
      skipped: [incidents, ...parts].flatMap((part) => part.skipped),
    };
  };
  return mapWithProgress("Explaining", settings, explainOne, listener);
}
