import type { TopLevelSpec } from "vega-lite";
import type { Standings } from "../../scoring/result.ts";
import { allSeries, bySeries, chartNumber, IS_LIT, panelGrid, SERIES_NAME, seriesRows } from "./panels.ts";
import { INK, PAPER } from "./theme.ts";

/** Box plots of MTLD; undefined where no setting has one. */
export function diversityChart(result: Standings): TopLevelSpec | undefined {
  if (!result.settings.some(({ stats }) => stats.mtld.box)) return undefined;
  const rows = allSeries(result).flatMap(({ stats: { mtld }, ...whose }) => {
    if (!mtld.box) return [];
    const box = Object.fromEntries(Object.entries(mtld.box).map(([name, value]) => [name, chartNumber(value)]));
    return { panel: 0, ...whose, n: mtld.conversations, ...box };
  });
  const { y, height, gutter } = seriesRows(result);
  const axis = { title: null, tickCount: 6, labelSeparation: 6 };
  const x = (field: string): object => ({ field, type: "quantitative", scale: { zero: false }, axis });
  const color = bySeries(result, "colour");
  const opacity = { expr: `${IS_LIT} ? 1 : 0.2` };
  const tooltip = {
    expr: `${SERIES_NAME} + ': median ' + format(datum.median, '.1f') + ' (' + datum.n + ' conversations)'`,
  };
  const layer = [
    { mark: { type: "rule", strokeWidth: 1.5, opacity }, encoding: { y, x: x("low"), x2: { field: "high" }, color } },
    {
      mark: { type: "bar", height: 12, cursor: "pointer", opacity, tooltip },
      encoding: { y, x: x("q1"), x2: { field: "q3" }, color },
    },
    {
      transform: [{ filter: "datum.series < 0" }],
      mark: { type: "rule", color: INK, strokeDash: [3, 3] },
      encoding: { x: x("median") },
    },
    { mark: { type: "tick", color: PAPER, size: 12, thickness: 2, opacity: 1 }, encoding: { y, x: x("median") } },
  ];
  return panelGrid({
    result,
    description: "Box plots of the conversations' MTLD",
    titles: [["MTLD of a conversation", "higher is more varied"]],
    rows,
    columns: 1,
    layout: { rowGutter: gutter + 8, panelGutter: 0, leastPanelWidth: 0 },
    panel: { height, layer },
  });
}
