import type { TopLevelSpec } from "vega-lite";
import type { TurnStats } from "../../instruments/stats.ts";
import { largest } from "../../io/grouping.ts";
import type { Range, Standings, TurnBand } from "../../scoring/result.ts";
import type { LabelSet } from "../../transcripts/labels.ts";
import type { BarPanel } from "./panels.ts";
import { allSeries, barChart, bySeries, chartNumber, IS_LIT, membersOf, panelGrid, SERIES_NAME } from "./panels.ts";
import { BAND, KEY_WIDTH, PEOPLE, styleOf } from "./theme.ts";

export interface TurnPanel {
  title: string;
  value(turn: TurnStats): number | undefined;
  band(turn: TurnBand): Range | undefined;
}

const MOST_COLUMNS = 4;
/** A panel's own scale of percentages reaches at least this, so that one stray message is no peak. */
const LEAST_PERCENTAGE = 10;

interface ByTurn {
  description: string;
  panels: readonly TurnPanel[];
  isPercentage: boolean;
}

export function hasSeveralTurns({ baselines }: Standings): boolean {
  return baselines.some(({ band }) => band.length > 1);
}

/** A line a setting, turn by turn, under the human line and over its band. One turn makes no line, so it has bars. */
export function byTurnChart(result: Standings, { description, panels, isPercentage }: ByTurn): TopLevelSpec {
  if (!hasSeveralTurns(result)) {
    const bars = panels.map(
      ({ title, value }): BarPanel => ({
        title,
        value: ({ byTurn: [first] }) => value(first) ?? null,
        unit: isPercentage ? "%" : undefined,
      }),
    );
    return barChart(result, description, bars);
  }
  const bands = membersOf(result).map(({ band }) => band);
  const longest = largest(bands, ({ length }) => length);
  const rows = panels.flatMap(({ value: measure, band: rangeOf }, panel) =>
    // People come last, so that their line is on top.
    allSeries(result)
      .toReversed()
      .flatMap(({ stats, ...whose }) => {
        const band = whose.member === undefined ? undefined : bands[whose.member];
        const byTurn = stats.byTurn.slice(0, (band ?? longest).length);
        return byTurn.flatMap((figures, index) => {
          const value = measure(figures);
          if (value === undefined) return [];
          const range = band && rangeOf(band[index]);
          const ends = range && { low: chartNumber(range.low), high: chartNumber(range.high) };
          const { turn, conversations: n } = figures;
          return {
            panel,
            ...whose,
            turn,
            value: chartNumber(value),
            n,
            ...ends,
            lone: byTurn.length === 1 || undefined,
          };
        });
      }),
  );

  const isCrowded = result.settings.length > 6;
  const hasManyPanels = panels.length > MOST_COLUMNS;
  const height = (isCrowded ? 210 : 180) * (hasManyPanels ? 0.7 : 1);
  // Of many classes most are rare, and would lie flat on a scale that runs to 100%.
  const isShared = isPercentage && !hasManyPanels;
  const unit = isPercentage ? "%" : "";
  const y = {
    type: "quantitative",
    // The headroom keeps a point at the top from pushing its panel's title up.
    scale: { domain: isShared ? [0, 100] : undefined, range: [height, 8] },
    axis: { title: null, tickCount: 4, labelExpr: `datum.label + '${unit}'` },
  };
  // Vega-Lite's `unionWith` would say the same, but it warns in a chart of layers.
  const leastReach = {
    transform: [{ filter: "datum.series < 0 && datum.turn == 1" }],
    mark: { type: "point", size: 0 },
    encoding: { y: { datum: LEAST_PERCENTAGE, ...y } },
  };
  const panel = {
    height,
    encoding: { x: turnAxis(longest, isPercentage ? 3 : 5) },
    layer: [
      {
        transform: [{ filter: "datum.series < 0" }],
        mark: { type: "area", color: BAND, opacity: 0.8 },
        encoding: { y: { field: "low", ...y }, y2: { field: "high" } },
      },
      {
        mark: {
          type: "line",
          strokeJoin: "round",
          strokeWidth: { expr: `datum.series < 0 ? 3 : ${isCrowded ? "length(chosen) ? 2 : 1.2" : 1.7}` },
          strokeOpacity: { expr: `${IS_LIT} ? 1 : 0.1` },
        },
        encoding: {
          y: { field: "value", ...y },
          stroke: bySeries(result, "colour"),
          strokeDash: bySeries(result, "dash"),
        },
      },
      {
        // A shape on every fourth turn, staggered, tells the lines apart. The rest are there to be pointed at.
        // A faded line has none, so that it never takes the pointer from a highlighted one.
        transform: [
          { calculate: "datum.series >= 0 && (datum.lone || (datum.turn + datum.series) % 4 == 1)", as: "marked" },
          { filter: `(live || datum.marked) && ${IS_LIT}` },
          // Under the name "series", Vega-Lite would merge the legend with those that are off.
          { calculate: "datum.series", as: "key" },
        ],
        mark: {
          type: "point",
          filled: true,
          cursor: "pointer",
          opacity: 1,
          size: { expr: `datum.marked ? ${isCrowded ? 26 : 36} : 120` },
          fillOpacity: { expr: "datum.marked ? 1 : 0" },
          tooltip: {
            expr: `${SERIES_NAME} + ', turn ' + datum.turn + ': ' + format(datum.value, '.1f') + '${unit} (' + datum.n + ' conversations)'`,
          },
        },
        encoding: {
          y: { field: "value", ...y },
          fill: { ...bySeries(result, "colour"), field: "key", legend: legendOf(result) },
          shape: bySeries(result, "shape"),
        },
      },
      ...(isPercentage && !isShared ? [leastReach] : []),
    ],
  };
  return panelGrid({
    result,
    description,
    titles: panels.map(({ title }) => title),
    rows,
    columns: Math.min(MOST_COLUMNS, panels.length),
    layout: {
      rowGutter: isShared ? 56 : 16,
      panelGutter: isShared ? 0 : isPercentage ? 34 : 28,
      leastPanelWidth: isPercentage ? 110 : 260,
    },
    independent: isShared ? undefined : "y",
    panel,
  });
}

/** Under each turn is the number of conversations that a typical setting still has there. */
function turnAxis(band: readonly TurnBand[], ticks: number): object {
  const step = (band.length - 1) / (ticks - 1);
  const values = [...new Set(Array.from({ length: ticks }, (_, tick) => Math.floor(1 + tick * step)))];
  const reached = band.map(({ conversations }) => conversations);
  const labelExpr = `[datum.value == 1 ? 'turn 1' : datum.label, 'n=' + [${reached}][datum.value - 1]]`;
  return {
    field: "turn",
    type: "quantitative",
    scale: { domain: [1, band.length], nice: false },
    axis: { title: null, grid: false, values, format: "d", labelExpr, labelOverlap: false, labelLineHeight: 13 },
  };
}

function legendOf(result: Standings): object {
  const keys = [PEOPLE, ...result.settings.keys()].map((series) => styleOf(series).key);
  return {
    title: null,
    direction: "horizontal",
    columns: 5,
    clipHeight: 14,
    labelExpr: "names[datum.value + 1]",
    symbolType: { expr: `${JSON.stringify(keys)}[datum.value + 1]` },
    symbolSize: KEY_WIDTH ** 2,
    symbolStrokeWidth: 0,
  };
}

const TITLES: Record<string, string> = {
  problem: "Problem: stuck",
  transition: "Transition: reflecting",
  change: "Change: moving on",
  filler: "Filler: small talk",
};

/** A panel for each class that has a share, but for "none"; undefined where no setting has the label. */
export function progressionChart(result: Standings, kind: LabelSet): TopLevelSpec | undefined {
  const shares = result.settings.find(({ stats }) => stats[kind])?.stats[kind];
  if (!shares) return undefined;
  const panels = Object.keys(shares)
    .filter((label) => label !== "none")
    .map(
      (label): TurnPanel => ({
        title: TITLES[label] ?? label[0].toUpperCase() + label.slice(1),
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
