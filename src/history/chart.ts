import type { TopLevelSpec } from "vega-lite";
import type { ScoreName } from "../instruments/registry.ts";
import type { Layout } from "../render/browser/fit.ts";
import { BAND, INK, shortNames, styleOf } from "../render/charts/theme.ts";
import type { HistoryResult } from "./result.ts";

const WIDTH = 1000;
const SPACING = { column: 24, row: 24 };
const LAYOUT: Layout = { rowGutter: 8, panelGutter: 34, leastPanelWidth: 120 };

/** A point's look by the verdict on the step that led to it. The shape says it too, for print. */
const VERDICTS = ["regressed", "improved", "other"];
const COLOURS = [1, 2, 0].map((series) => styleOf(series).colour);
const SHAPES = ["triangle-down", "triangle-up", "circle"];

/** A panel for each of these scores, by version. Only versions that were measured alike are joined. */
export function historyChart(
  { versions, steps }: HistoryResult,
  scores: readonly (readonly [name: ScoreName, title: string])[],
): TopLevelSpec {
  const rows = scores.flatMap(([name], panel) =>
    versions.map(({ scores: own, line, elsewhere }, place) => {
      const { value, low, high, human } = own[name] ?? {};
      const verdict = steps[place - 1]?.changes[name]?.verdict ?? "";
      const others = name === "overall" ? elsewhere : null;
      return {
        panel,
        place,
        line,
        value,
        low,
        high,
        sameLow: human?.low,
        sameHigh: human?.high,
        otherLow: others?.low,
        otherHigh: others?.high,
        verdict: VERDICTS.includes(verdict) ? verdict : "other",
      };
    }),
  );
  const isAlone = scores.length === 1;
  const height = isAlone ? 240 : 140;
  const y = (field: string): object => ({
    field,
    type: "quantitative",
    title: null,
    // The headroom keeps a label at the top from pushing its panel's title up.
    scale: { zero: false, padding: 10, nice: false, range: [height, 8] },
    axis: { tickCount: 5 },
  });
  // Vega complains of a layer with nothing to draw.
  const between = (low: keyof (typeof rows)[number], high: string, mark: object): object[] =>
    rows.some((row) => row[low] != null) ? [{ mark, encoding: { y: y(low), y2: { field: high } } }] : [];
  const byVerdict = (range: string[]): object => ({
    field: "verdict",
    scale: { domain: VERDICTS, range },
    legend: null,
  });
  const isCrowded = isAlone && versions.some(({ name }) => name.length * versions.length > 36);
  const axis = { title: null, labelExpr: "names[datum.value]", labelAngle: isCrowded ? -30 : 0, labelOverlap: true };
  return {
    description: `${scores.map(([, title]) => title).join(", ")} by version, with intervals and the range of real people`,
    usermeta: { layout: LAYOUT },
    params: [
      {
        name: "names",
        value: isAlone ? shortNames(versions.map(({ name }) => name)) : versions.map((_, place) => place + 1),
      },
      { name: "titles", value: scores.map(([, title]) => title) },
    ],
    data: { values: rows },
    facet: { field: "panel", type: "ordinal", header: { title: null, labelExpr: "titles[datum.value]" } },
    columns: scores.length,
    spacing: SPACING,
    resolve: { scale: { y: "independent" } },
    spec: {
      width: Math.floor(WIDTH / scores.length - SPACING.column - LAYOUT.panelGutter),
      height,
      encoding: {
        x: {
          field: "place",
          type: "ordinal",
          axis,
          scale: { type: "band", padding: 0, domain: versions.map((_, place) => place) },
        },
      },
      layer: [
        ...between("sameLow", "sameHigh", { type: "rect", color: BAND }),
        ...between("otherLow", "otherHigh", { type: "rect", color: COLOURS[1], opacity: 0.18 }),
        ...between("low", "high", { type: "rule", color: INK, opacity: 0.6 }),
        {
          mark: { type: "line", color: COLOURS[2], strokeWidth: 1.7 },
          encoding: { y: y("value"), detail: { field: "line" } },
        },
        {
          mark: { type: "point", filled: true, opacity: 1, size: isAlone ? 90 : 55 },
          encoding: { y: y("value"), color: byVerdict(COLOURS), shape: byVerdict(SHAPES) },
        },
      ],
    },
  } as unknown as TopLevelSpec;
}
