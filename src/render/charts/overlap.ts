import type { TopLevelSpec } from "vega-lite";
import type { Overlap, Point } from "../../findings/overlap.ts";
import type { Standings } from "../../scoring/result.ts";
import { bySeries, chartNumber, IS_LIT, panelGrid } from "./panels.ts";
import { INK, PEOPLE, RULE, shortNames } from "./theme.ts";

/** Of each side, over all panels. The chunks come in random order, so the first few are a fair sample. */
const MOST_POINTS = 900;

/** A panel a setting, its chunks over people's; undefined where no setting has a map. */
export function overlapChart(result: Standings & { overlap?: Overlap | null }): TopLevelSpec | undefined {
  const { overlap, settings } = result;
  const mapped = overlap?.settings.filter((setting) => "map" in setting) ?? [];
  if (!overlap || mapped.length === 0) return undefined;
  const most = Math.min(300, Math.ceil(MOST_POINTS / mapped.length));
  const points = (map: readonly Point[], panel: number, series: number): object[] =>
    map.slice(0, most).map(([x, y]) => ({ panel, series, x: chartNumber(x), y: chartNumber(y) }));
  const rows = mapped.flatMap(({ name, map }, panel) => [
    ...points(overlap.map, panel, PEOPLE),
    ...points(
      map,
      panel,
      settings.findIndex((setting) => setting.name === name),
    ),
  ]);
  const position = (field: string): object => ({
    field,
    type: "quantitative",
    axis: null,
    scale: { zero: false, nice: false, padding: 6 },
  });
  const panel = {
    height: mapped.length > 4 ? 170 : 240,
    view: { stroke: RULE },
    encoding: { x: position("x"), y: position("y") },
    layer: [
      {
        transform: [{ filter: "datum.series < 0" }],
        mark: { type: "point", size: 14, strokeWidth: 0.8, color: INK, opacity: 0.55 },
      },
      {
        transform: [{ filter: "datum.series >= 0" }],
        mark: { type: "square", size: 16, opacity: { expr: `${IS_LIT} ? 0.8 : 0.15` } },
        encoding: { color: bySeries(result, "colour") },
      },
    ],
  };
  return panelGrid({
    result,
    description: "A map of meaning: each setting's 20-word chunks as squares, over people's as rings",
    titles: shortNames(mapped.map(({ name }) => name)),
    rows,
    columns: mapped.length > 8 ? 5 : Math.max(3, Math.min(4, mapped.length)),
    layout: { rowGutter: 12, panelGutter: 0, leastPanelWidth: 155 },
    panel,
  });
}
