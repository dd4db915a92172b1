import type { TopLevelSpec } from "vega-lite";
import type { AnalysisResult } from "../../compare/result.ts";
import type { LabelKind, Nep, Valence } from "../../transcripts/labels.ts";
import { byTurnChart, type TurnPanel } from "./by-turn.ts";

const TITLES: Record<Nep | Valence, string> = {
  problem: "Problem: stuck",
  transition: "Transition: reflecting",
  change: "Change: moving on",
  filler: "Filler: small talk",
  negative: "Negative",
  neutral: "Neutral",
  positive: "Positive",
};

/** A panel for each class that the method scores; undefined where no setting has the label. */
export function progressionChart(result: AnalysisResult, kind: LabelKind): TopLevelSpec | undefined {
  const shares = result.settings.find(({ stats }) => stats[kind])?.stats[kind];
  if (!shares) return undefined;
  const panels = (Object.keys(shares) as (Nep | Valence)[]).map(
    (label): TurnPanel => ({
      title: TITLES[label],
      value: (turn) => turn[kind]?.[label],
      band: (turn) => turn[kind]?.[label],
    }),
  );
  return byTurnChart(result, {
    description: `Percentage of messages in each ${kind} class, by turn`,
    panels,
    isPercentage: true,
  });
}
