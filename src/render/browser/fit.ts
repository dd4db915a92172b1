import type { TopLevelSpec } from "vega-lite";

/** How a faceted chart may be laid out again, from its `usermeta`. */
export interface Layout {
  /** What the axis at the left takes: once a row, or once a panel. */
  rowGutter: number;
  panelGutter: number;
  leastPanelWidth: number;
}

type Faceted = TopLevelSpec & { columns: number; spacing: { column: number }; spec: { width: number } };

/** The spec at a given width: panels wrap into fewer columns rather than shrink, and then each has its x axis. */
export function fitted(spec: TopLevelSpec, width: number): TopLevelSpec {
  const layout = spec.usermeta?.layout as Layout | undefined;
  if (!layout)
    return "facet" in spec
      ? spec
      : ({ ...spec, width, autosize: { type: "fit-x", contains: "padding" } } as TopLevelSpec);
  const { columns: most, spacing, spec: panel } = spec as Faceted;
  const panelWidth = (columns: number): number =>
    Math.floor((width - layout.rowGutter + spacing.column) / columns - spacing.column - layout.panelGutter);
  let columns = most;
  while (columns > 1 && panelWidth(columns) < layout.leastPanelWidth) columns = Math.ceil(columns / 2);
  const resolve = columns < most ? { ...spec.resolve, axis: { x: "independent" } } : spec.resolve;
  return { ...spec, columns, resolve, spec: { ...panel, width: panelWidth(columns) } } as TopLevelSpec;
}
