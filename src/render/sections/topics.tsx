import type { VNode } from "preact";
import type { AnalysisResult } from "../../findings/analysis.ts";
import { TOPIC_RATES } from "../../instruments/habits/topics.ts";
import type { PopulationSummary } from "../../scoring/result.ts";
import { PEOPLE } from "../charts/theme.ts";
import { PageSection } from "../page/blocks.tsx";
import { type Column, PageTable } from "../page/table.tsx";
import { MENTIONS_ONLY, topicText, topicTitle } from "../standings.ts";
import { Swatch } from "./key.tsx";

type Row = PopulationSummary & { series: number };

export function topicContents({ settings }: AnalysisResult): [string, string][] {
  return settings.some(({ stats }) => stats.topics) ? [["topics", "Risk talk"]] : [];
}

export function RiskTopics({ result }: { result: AnalysisResult }): VNode | null {
  if (topicContents(result).length === 0) return null;
  const rows = [
    ...result.settings.map((setting, series): Row => ({ ...setting, series })),
    ...result.baselines.map((member): Row => ({ ...member, name: `People: ${member.name}`, series: PEOPLE })),
  ];
  const name: Column<Row> = {
    title: "Setting",
    kind: "name",
    sortBy: (row) => row.name,
    cell: (row) => (
      <>
        <Swatch series={row.series} />
        {row.name}
      </>
    ),
  };
  const rates = TOPIC_RATES.map(
    (rate): Column<Row> => ({
      title: topicTitle(rate),
      sortBy: ({ stats }) => stats.topics?.[rate.name] ?? null,
      cell: ({ stats }) => (
        <span class={stats.topics?.[rate.name] ? undefined : "muted"}>{topicText(stats, rate)}</span>
      ),
    }),
  );
  const lead = `The percentage of scored turns that mention each topic, by word lists. ${MENTIONS_ONLY} It enters no score.`;
  return (
    <PageSection id="topics" title="Talk of risk" term="mentions" lead={lead}>
      <PageTable label="Talk of risk" columns={[name, ...rates]} rows={rows} />
    </PageSection>
  );
}
