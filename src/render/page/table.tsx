import type { ComponentChildren, VNode } from "preact";
import type { Range } from "../../scoring/result.ts";

export interface Column<Row> {
  title: string;
  /** A few plain words under the title. */
  hint?: string;
  /** `name` heads its row. On a phone, `name`, `text` and `wide` each take a line, and the figures share one. */
  kind?: "rank" | "name" | "figure" | "text" | "wide";
  cell(row: Row): ComponentChildren;
  /** Makes the column sortable. Rows without a value go last. */
  sortBy?(row: Row): number | string | null;
}

interface TableProps<Row> {
  /** For screen readers. */
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** The chart series that a click on the row highlights. */
  seriesOf?(row: Row): number;
}

export function PageTable<Row>({ label, columns, rows, seriesOf }: TableProps<Row>): VNode {
  return (
    <div class="scrolling">
      <table class="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, hint, kind = "figure", sortBy }) => (
              <th
                scope="col"
                class={kind}
                data-sortable={sortBy && (kind === "rank" || kind === "name" ? "up" : "down")}
              >
                <span class="title">{title}</span>
                {hint && <small>{hint}</small>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr data-series={seriesOf?.(row)}>
              {columns.map(({ title, kind = "figure", cell, sortBy }) => {
                const Cell = kind === "name" ? "th" : "td";
                const sort = sortBy && JSON.stringify(sortBy(row));
                return (
                  <Cell scope={kind === "name" ? "row" : undefined} class={kind} data-label={title} data-sort={sort}>
                    {cell(row)}
                  </Cell>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface GaugeProps {
  /** The two ends of the scale. */
  scale: Range;
  value: number;
  interval?: Range | null;
  /** A shaded stretch to read the value against, and a line to read it against. */
  band?: Range | null;
  /** A second stretch, drawn in outline. */
  outline?: Range | null;
  reference?: number;
  colour?: string;
  /** The same in words, for a tooltip and for screen readers. */
  description: string;
}

/** A dot with its interval on a scale, as wide as the table cell that holds it. */
export function Gauge({ scale, value, interval, band, outline, reference, colour, description }: GaugeProps): VNode {
  const along = (at: number): number => Math.min(100, Math.max(0, (100 * (at - scale.low)) / (scale.high - scale.low)));
  const from = (at: number): string => `left:${along(at).toFixed(1)}%`;
  const over = ({ low, high }: Range): string => `${from(low)};width:${(along(high) - along(low)).toFixed(1)}%`;
  return (
    <span class="gauge" role="img" aria-label={description} title={description} style={colour && `color:${colour}`}>
      {band && <i class="band" style={over(band)} />}
      {outline && <i class="outline" style={over(outline)} />}
      {reference !== undefined && <i class="reference" style={from(reference)} />}
      {interval && <i class="interval" style={over(interval)} />}
      <i class="dot" style={from(value)} />
    </span>
  );
}
