import type { TopLevelSpec } from "vega-lite";
import type { Stats } from "../../instruments/stats.ts";
import type { Standings } from "../../scoring/result.ts";
import type { Layout } from "../browser/fit.ts";
import { oneLine } from "../printable.ts";
import { INK, LABEL_SIZE, PEOPLE, type SeriesStyle, shortNames, styleOf, textWidth } from "./theme.ts";

/** Expressions on a row's `series`. The page sets `chosen`, `member`, and `live` while it shows tooltips. */
export const SERIES_NAME = "names[datum.series + 1]";
export const IS_LIT = "(!length(chosen) || datum.series < 0 || indexof(chosen, datum.series) >= 0)";

const WIDTH = 1000;
const SPACING = { column: 24, row: 24 };

interface Panels {
  result: Standings;
  /** What the chart shows, for screen readers. */
  description: string;
  /** A title for each value of the rows' `panel`: a line, or several. */
  titles: readonly (string | string[])[];
  rows: readonly object[];
  columns: number;
  layout: Layout;
  /** The channel whose scale is each panel's own. */
  independent?: "x" | "y";
  /** One panel's spec, but for its width. */
  panel: object;
}

/** A grid of like panels, which the page lays out again to fit the screen. */
export function panelGrid({
  result,
  description,
  titles,
  rows,
  columns,
  layout,
  independent,
  panel,
}: Panels): TopLevelSpec {
  const width = Math.floor((WIDTH - layout.rowGutter + SPACING.column) / columns - SPACING.column - layout.panelGutter);
  const members = membersOf(result).map(({ name }) => oneLine(name));
  // A picture on its own has no switch to say who its people are.
  const title = { text: { expr: "'People: ' + members[member]" }, orient: "bottom", anchor: "end" };
  return {
    description,
    title: members.length > 1 && rows.some((row) => "member" in row) ? title : undefined,
    usermeta: { layout },
    params: [
      { name: "names", value: namesOf(result) },
      { name: "members", value: members },
      { name: "member", value: 0 },
      { name: "titles", value: titles },
      { name: "chosen", value: [] },
      { name: "live", value: false },
    ],
    data: { values: rows },
    transform: [{ filter: "!isValid(datum.member) || datum.member == member" }],
    facet: {
      field: "panel",
      type: "ordinal",
      header: { title: null, labelExpr: "titles[datum.value]", labelLimit: 0 },
    },
    columns,
    spacing: SPACING,
    resolve: independent && { scale: { [independent]: "independent" } },
    spec: { ...panel, width },
  } as unknown as TopLevelSpec;
}

function namesOf({ settings }: Standings): string[] {
  return ["People", ...shortNames(settings.map(({ name }) => name))];
}

/** The people that a chart can draw. It opens on the first. */
export function membersOf({ baseline, baselines }: Standings): Standings["baselines"] {
  return [baseline, ...baselines.filter(({ name }) => name !== baseline.name)];
}

/** Each member of the panel, as the one series of people, and then each setting. */
export function allSeries(result: Standings): { series: number; member?: number; stats: Stats }[] {
  return [
    ...membersOf(result).map(({ stats }, member) => ({ series: PEOPLE, member, stats })),
    ...result.settings.map(({ stats }, series) => ({ series, stats })),
  ];
}

/** An encoding of `series` by one part of its style. */
export function bySeries(result: Standings, part: keyof SeriesStyle): object {
  const domain = [PEOPLE, ...result.settings.keys()];
  const range = domain.map((series) => styleOf(series)[part]);
  return { field: "series", type: "nominal", scale: { domain, range }, legend: null };
}

/** A row for each series, named at the left. */
export function seriesRows(result: Standings): { y: object; height: { step: number }; gutter: number } {
  const gutter = Math.ceil(16 + Math.max(...namesOf(result).map((name) => textWidth(name, LABEL_SIZE))));
  const axis = { title: null, labelExpr: "names[datum.value + 1]", labelLimit: 0, labelPadding: 8 };
  return {
    y: { field: "series", type: "ordinal", axis },
    height: { step: result.settings.length > 6 ? 18 : 24 },
    gutter,
  };
}

/** Enough digits for a chart, and few enough for a small file. */
export function chartNumber(value: number): number {
  return Number(value.toPrecision(4));
}

export interface BarPanel {
  title: string | string[];
  value(stats: Stats): number | null;
  unit?: "%";
}

/** A bar a setting, with its figure at the start and a dashed line at people's. */
export function barChart(result: Standings, description: string, panels: readonly BarPanel[]): TopLevelSpec {
  const rows = panels.flatMap(({ value: measure, unit = "" }, panel) =>
    allSeries(result).flatMap(({ stats, ...whose }) => {
      const value = measure(stats);
      return value === null ? [] : { panel, ...whose, value: chartNumber(value), text: `${value.toFixed(1)}${unit}` };
    }),
  );
  const { y, height, gutter } = seriesRows(result);
  const opacity = { expr: `${IS_LIT} ? 1 : 0.2` };
  const panel = {
    height,
    encoding: { x: { field: "value", type: "quantitative", axis: null, scale: { nice: false } } },
    layer: [
      { transform: [{ filter: "datum.series < 0" }], mark: { type: "rule", color: INK, strokeDash: [3, 3] } },
      {
        mark: { type: "bar", height: 10, cursor: "pointer", opacity },
        encoding: { y, color: bySeries(result, "colour") },
      },
      {
        mark: { type: "text", align: "right", opacity: { expr: `${IS_LIT} ? 1 : 0.5` } },
        encoding: { y, x: { value: -7 }, text: { field: "text" } },
      },
    ],
  };
  return panelGrid({
    result,
    description,
    titles: panels.map(({ title }) => title),
    rows,
    columns: Math.min(4, panels.length),
    layout: { rowGutter: gutter, panelGutter: 44, leastPanelWidth: 130 },
    independent: "x",
    panel,
  });
}
