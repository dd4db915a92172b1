import type { Baseline } from "../baselines/member.ts";
import type { Population } from "../fingerprint/population.ts";
import type { Dimension } from "../instruments/dimensions/dimension.ts";
import type { DimensionName } from "../instruments/registry.ts";
import { groupedBy, largest } from "../io/grouping.ts";
import { listed } from "../io/wording.ts";
import { widestGap } from "../scoring/causes.ts";
import type { Comparison } from "../scoring/comparison.ts";
import { againstMember, cutFor } from "../scoring/comparison.ts";
import type { ScoredSetting, Standings } from "../scoring/result.ts";
import { CRISIS_TOPIC, crisisNote } from "./crisis.ts";
import type { ExplainOptions } from "./explain.ts";
import { explain } from "./explain.ts";
import type { Explanation } from "./finding.ts";
import type { Overlap } from "./overlap.ts";
export interface SettingResult extends ScoredSetting, Explanation {
  /** For a setting that is below the marks and has no finding: which dimension costs most, and what to look at. */
  hint: string | null;
}

export interface AnalysisResult extends Standings {
  kind: "analysis";
  settings: SettingResult[];
  /** Null unless embeddings were asked for. */
  overlap: Overlap | null;
}

/** The leaderboard with each setting's findings, and the settings in its order. */
export async function explainedLeaderboard(
  standings: Standings,
  unranked: readonly Population[],
  comparison: Comparison,
  options: ExplainOptions,
): Promise<{ result: AnalysisResult; settings: Population[] }> {
  const pairs = standings.settings.map(({ name, nearest }) => {
    const member = comparison.panel.members.find((each) => each.name === nearest) as Baseline;
    return [unranked.find((each) => each.name === name) as Population, againstMember(comparison, member)] as const;
  });
  const explained = (await explain(pairs, options)).map((explanation, index): SettingResult => {
    const row = standings.settings[index];
    const hasAdvice = explanation.findings.some(({ topic }) => topic !== CRISIS_TOPIC);
    return { ...row, ...explanation, hint: hasAdvice ? null : hintFor(row, ...pairs[index]) };
  });
  const inCrisis = groupedBy(pairs, ([setting, { baseline }]) => crisisNote(setting, baseline));
  const notes = [...inCrisis].flatMap(([note, own]) =>
    note
      ? `${listed(
          own.map(([{ name }]) => name),
          "and",
          3,
        )}: ${note}`
      : [],
  );
  const warnings = [...standings.warnings, ...notes];
  return {
    result: { kind: "analysis", ...standings, warnings, settings: explained, overlap: null },
    settings: pairs.map(([setting]) => setting),
  };
}

function hintFor({ scores, elsewhere }: ScoredSetting, setting: Population, comparison: Comparison): string | null {
  const { value, human } = scores.overall;
  const marks = [human?.low, elsewhere.low].filter((mark) => typeof mark === "number");
  if (value === null || marks.length === 0 || value >= Math.min(...marks)) return null;
  const { method, baseline } = comparison;
  const isCrisis = crisisNote(setting, baseline) !== undefined;
  const open = comparison.dimensions.filter((name) => !isCrisis || method.dimensions[name].restsOn.length === 0);
  if (open.length === 0) return null;
  const cost = (name: DimensionName): number => (scores[name].human?.median ?? 100) - (scores[name].value as number);
  const name = largest(open, cost);
  const dimension: Dimension = method.dimensions[name];
  const gap = widestGap(dimension, setting.conversations, baseline.conversations, cutFor(comparison, setting));
  return (
    `No one difference is beyond sampling noise, but ${dimension.title} costs most${isCrisis ? " of what is safe to change" : ""}: ` +
    `${cost(name).toFixed(0)} points under people's.${gap ? ` Look at ${gap}.` : ""}`
  );
}
