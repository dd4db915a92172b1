import type { TopLevelSpec } from "vega-lite";
import type { Standings } from "../../scoring/result.ts";
import type { Tab } from "../page/figure.tsx";
import { rhythmPercentage } from "../standings.ts";
import { byTurnChart, hasSeveralTurns, progressionChart, type TurnPanel } from "./by-turn.ts";
import { diversityChart } from "./diversity.ts";
import { type Chart, drawEach } from "./draw.ts";
import { overlapChart } from "./overlap.ts";
import { type BarPanel, barChart } from "./panels.ts";

/** A chart is shown in the section whose name it starts with. */
const CHARTS = {
  nep: (result) => progressionChart(result, "nep"),
  valence: (result) => progressionChart(result, "valence"),
  emotion: (result) => progressionChart(result, "emotion"),
  diversity: diversityChart,
  "length-by-turn": lengthByTurnChart,
  length: lengthChart,
  "length-rhythm": rhythmChart,
  markers: markersChart,
  overlap: overlapChart,
} satisfies Record<string, (result: Standings) => TopLevelSpec | undefined>;

export type ChartName = keyof typeof CHARTS;

/** A chart is absent where there is nothing to draw. */
export type Charts = Partial<Record<ChartName, Chart>>;

export async function drawCharts(result: Standings, jobs: number | undefined): Promise<Charts> {
  const specs = Object.entries(CHARTS).map(([name, specOf]) => [name, specOf(result)]);
  const charts = await drawEach(Object.fromEntries(specs), jobs);
  return Object.fromEntries(charts.map((chart) => [chart.name, chart]));
}

const MEASURES = [
  ["wordsPerMessage", "Words per message"],
  ["wordsPerSentence", "Words per sentence"],
] as const;

function lengthByTurnChart(result: Standings): TopLevelSpec | undefined {
  if (!hasSeveralTurns(result)) return undefined;
  const panels = MEASURES.map(
    ([measure, title]): TurnPanel => ({
      title: `${title}, by turn`,
      value: (turn) => turn[measure],
      band: (turn) => turn[measure],
    }),
  );
  return byTurnChart(result, {
    description: "Mean words per message and per sentence, by turn",
    panels,
    isPercentage: false,
  });
}

function lengthChart(result: Standings): TopLevelSpec {
  const panels = MEASURES.map(
    ([measure, title]): BarPanel => ({ title: `${title}, overall`, value: (stats) => stats[measure] }),
  );
  return barChart(result, "Mean words per message and per sentence", panels);
}

function rhythmChart(result: Standings): TopLevelSpec | undefined {
  if (result.settings.every(({ stats }) => rhythmPercentage(stats) === null)) return undefined;
  const title = ["Rhythm", "typical step in length"];
  return barChart(result, "The typical change in length from one reply to the next", [
    { title, value: rhythmPercentage, unit: "%" },
  ]);
}

const GROUPS = [
  ["combined", "Combined"],
  ["absolutist", "Absolutist"],
  ["depressive", "Depressive"],
  ["nonfluency", "Non-fluency"],
] as const;

export const MARKER_TABS: Tab[] = GROUPS.map(([, label], index) => ({ label, panels: [2 * index, 2 * index + 1] }));

function markersChart(result: Standings): TopLevelSpec {
  const panels = GROUPS.flatMap(([group, title]): BarPanel[] => [
    { title: [`${title}: rate`, `per 1,000 ${result.tokens}`], value: ({ markers }) => markers[group].rate },
    { title: [`${title}: prevalence`, "% of messages"], value: ({ markers }) => markers[group].prevalence, unit: "%" },
  ]);
  return barChart(result, "The rate and prevalence of each kind of marker", panels);
}
