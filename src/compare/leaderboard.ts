import { compareText, type Population } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { type Listener, mapWithProgress } from "../io/listener.ts";
import { humanBand } from "./band.ts";
import { type Comparison, cutFor } from "./comparison.ts";
import { isWithheld } from "./obstacles.ts";
import { rank } from "./rank.ts";
import type { AnalysisResult, SettingResult } from "./result.ts";
import { type Scored, scoreSetting } from "./score.ts";
import { slicesOf } from "./slices.ts";
import { provenanceOf, summarise, summariseBaseline } from "./summary.ts";
import { scoreWarnings } from "./warnings.ts";

export interface Extras extends Listener {
  by?: readonly string[];
  note?: string;
  warnings: readonly string[];
}

/** Scores and ranks the settings. Findings and semantic overlap are left for the caller to add. */
export async function leaderboard(
  settings: readonly Population[],
  comparison: Comparison,
  extras: Extras,
): Promise<AnalysisResult> {
  const { method, baseline } = comparison;
  const scored = new Map(
    await mapWithProgress(
      "Scoring",
      settings,
      (setting) => [setting, scoreSetting(setting, comparison)] as const,
      extras,
    ),
  );
  const { rankings, warnings: rankWarnings } = rank(scored, comparison);

  const rows = settings.map((setting): SettingResult => {
    const { name, ...summary } = summarise(setting, comparison, cutFor(comparison, setting));
    const { stats, ...counts } = summary;
    return {
      name,
      ...(rankings.get(setting) ?? { rank: null, matched: null, tiedWith: [] }),
      ...counts,
      scores: (scored.get(setting) as Scored).scores,
      stats,
      slices: (extras.by ?? []).flatMap((field) => slicesOf(setting, field, comparison)),
      findings: [],
      skipped: [],
    };
  });
  rows.sort((a, b) => (a.rank ?? rows.length + 1) - (b.rank ?? rows.length + 1) || compareText(a.name, b.name));

  const warnings = [
    ...extras.warnings,
    ...settings.toSorted((a, b) => compareText(a.name, b.name)).flatMap(populationWarnings),
    ...scoreWarnings(rows),
    ...rankWarnings,
    ...(method.caveat ? [method.caveat] : []),
  ];
  const people = summariseBaseline(comparison, cutFor(comparison));
  const band = humanBand(
    baseline.conversations,
    people.stats,
    rows.map((row) => row.stats),
  );
  return {
    kind: "analysis",
    ...provenanceOf(settings, comparison, extras.note, warnings),
    incomplete: settings.some((setting) => isWithheld(setting, comparison)),
    tokens: method.tokens,
    baseline: { ...people, band },
    settings: rows,
    overlap: null,
  };
}
