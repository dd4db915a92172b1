import type { Population } from "../fingerprint/population.ts";
import type { Comparison } from "../scoring/comparison.ts";
import type { Extras } from "../scoring/leaderboard.ts";
import { leaderboard } from "../scoring/leaderboard.ts";
import type { ScoredSetting, Standings } from "../scoring/result.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { explain, unquoted } from "./explain.ts";
import type { Explanation } from "./finding.ts";
import type { Overlap } from "./overlap.ts";
export interface SettingResult extends ScoredSetting, Explanation {}

export interface AnalysisResult extends Standings {
  kind: "analysis";
  settings: SettingResult[];
  /** Null unless embeddings were asked for. */
  overlap: Overlap | null;
}

/** The leaderboard with each setting's findings, and the settings in its order. */
export async function explainedLeaderboard(
  unranked: readonly Population[],
  comparison: Comparison,
  baselineText: readonly Conversation[] | undefined,
  extras: Extras & { text: boolean },
): Promise<{ result: AnalysisResult; settings: Population[] }> {
  const standings = await leaderboard(unranked, comparison, extras);
  const settings = standings.settings.map(({ name }) => unranked.find((each) => each.name === name) as Population);
  const explanations = await explain(settings, comparison, baselineText, extras);
  const explained = explanations.map(({ findings, skipped }, index) => ({
    ...standings.settings[index],
    findings: extras.text ? findings : findings.map(unquoted),
    skipped,
  }));
  return { result: { kind: "analysis", ...standings, settings: explained, overlap: null }, settings };
}
