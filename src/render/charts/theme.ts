import type { Config } from "vega-lite";
import { oneLine } from "../printable.ts";

/** The page's styles swap these for their dark counterparts, by value. */
export const INK = "#1c2127";
const MUTED = "#5f6873";
export const RULE = "#e2e4e7";
export const PAPER = "#ffffff";
export const BAND = "#d5dae0";

export const LABEL_SIZE = 11;
const FONT = "Inter, system-ui, Helvetica, Arial, sans-serif";

export const THEME: Config = {
  font: FONT,
  background: PAPER,
  padding: 4,
  view: { stroke: null },
  // Descriptions of every mark would double the time and the size; the figures are in the tables.
  aria: false,
  axis: {
    domain: false,
    ticks: false,
    gridColor: RULE,
    labelColor: MUTED,
    labelFontSize: LABEL_SIZE,
    labelPadding: 6,
    titleColor: MUTED,
    titleFontSize: LABEL_SIZE,
    titleFontWeight: 400,
  },
  title: { color: MUTED, fontSize: LABEL_SIZE, fontWeight: 400 },
  header: { labelColor: INK, labelFontSize: 12, labelFontWeight: 600, labelAnchor: "start", labelPadding: 8 },
  legend: {
    orient: "bottom",
    labelColor: INK,
    labelFontSize: LABEL_SIZE,
    labelLimit: 0,
    columnPadding: 16,
    rowPadding: 4,
  },
  text: { color: INK, fontSize: LABEL_SIZE },
};

/** A guess, for laying out text where there is no browser to measure it. */
export function textWidth(text: string, fontSize: number): number {
  let ems = 0;
  for (const character of text) ems += character > "\u2000" ? 1.05 : /[A-Z%@mw]/.test(character) ? 0.82 : 0.57;
  return ems * fontSize;
}

/** A series is a setting's place in the result. Charts never key on names, which may be anything. */
export const PEOPLE = -1;

export interface SeriesStyle {
  colour: string;
  dash: number[];
  /** SVG paths from about -1 to 1: the shape, and for a legend the shape on a stretch of the dashed line. */
  shape: string;
  key: string;
}

/** Okabe and Ito's colour-blind-safe palette, without its yellow and black, and four more that show on light and dark. */
const COLOURS = "#0a7bc1 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #8462d8 #8a8f1f #d6336c #a9714b".split(" ");
/** Where a colour is used again, the line has another dash and another shape. */
const DASHES = [
  [100, 0],
  [5, 3],
  [1.5, 2.5],
  [8, 3, 2, 3],
  [10, 4],
];
/** Regular polygons, as their corners and the angle of the first. Twelve corners pass for a circle. */
const SHAPES = [
  [12, 0],
  [4, 45],
  [3, -90],
  [4, 0],
  [3, 90],
  [3, 0],
  [3, 180],
];
export const KEY_WIDTH = 30;
const LONGEST_LABEL = 26;
const LABEL_HEAD = 10;

export function styleOf(series: number): SeriesStyle {
  if (series === PEOPLE) return { colour: INK, dash: DASHES[0], shape: "M0,0Z", key: stroke(0, KEY_WIDTH, 3) };
  const pick = <Item>(items: readonly Item[]): Item => items[series % items.length];
  const [dash, [corners, angle]] = [
    DASHES[(series + Math.floor(series / COLOURS.length)) % DASHES.length],
    pick(SHAPES),
  ];
  let key = polygon(corners, angle, 6.4 / KEY_WIDTH);
  for (let index = 0, along = 0; along < KEY_WIDTH; along += dash[index++ % dash.length]) {
    if (index % 2 === 0) key += stroke(along, Math.min(KEY_WIDTH, along + dash[index % dash.length]), 1.7);
  }
  return { colour: pick(COLOURS), dash, shape: polygon(corners, angle, 1), key };
}

function polygon(corners: number, angle: number, scale: number): string {
  // Fewer corners need a longer reach to look as large.
  const reach = scale * (0.9 + 1.5 / corners);
  const angles = Array.from({ length: corners }, (_, corner) => 2 * Math.PI * (angle / 360 + corner / corners));
  return path(angles.map((turn) => [reach * Math.cos(turn), reach * Math.sin(turn)]));
}

/** A stretch of the key's line, given in pixels. */
function stroke(from: number, to: number, thickness: number): string {
  const [left, right, half] = [(2 * from) / KEY_WIDTH - 1, (2 * to) / KEY_WIDTH - 1, thickness / KEY_WIDTH];
  return path([
    [left, -half],
    [right, -half],
    [right, half],
    [left, half],
  ]);
}

function path(points: readonly number[][]): string {
  return `M${points.map((point) => point.map((value) => Number(value.toFixed(3))).join()).join("L")}Z`;
}

/** Long names are cut in the middle or, where two would then read alike, around the place where they differ. */
export function shortNames(names: readonly string[]): string[] {
  const spelled = names.map((name) => [...oneLine(name)]);
  const cut = (name: string[], from = Infinity): string => {
    if (name.length <= LONGEST_LABEL) return name.join("");
    const kept = LONGEST_LABEL - LABEL_HEAD - 1;
    const start = Math.max(LABEL_HEAD, Math.min(from, name.length - kept));
    const rest = start + kept < name.length ? [...name.slice(start, start + kept - 1), "…"] : name.slice(start);
    return [...name.slice(0, LABEL_HEAD), start > LABEL_HEAD ? "…" : "", ...rest].join("");
  };
  const labels = spelled.map((name) => {
    const alike = spelled.filter((other) => other !== name && cut(other) === cut(name));
    const partings = alike.map((other) => name.findIndex((character, place) => character !== other[place]));
    return cut(name, Math.min(...partings) - 3);
  });
  return labels.map((label, index) =>
    labels.indexOf(label) === labels.lastIndexOf(label) ? label : `${label} (${index + 1})`,
  );
}

export function shortName(name: string): string {
  return shortNames([name])[0];
}
