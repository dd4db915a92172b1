import type { VNode } from "preact";
import { toCsv } from "../render/csv.ts";
import type { ReportFile } from "../render/csv-tables.ts";
import { estimateText, plain } from "../render/numbers.ts";
import { Warnings } from "../render/page/blocks.tsx";
import { renderPage } from "../render/page/document.tsx";
import { type Column, Gauge } from "../render/page/table.tsx";
import type { Range } from "../scoring/result.ts";
import type { Estimate } from "../stats/bootstrap.ts";
import { ratingRows } from "./sheet.ts";
import type { RatedSubject } from "./subjects.ts";

/** A section of the page. One without content is left out. */
export type RatingSection = [id: string, label: string, content: VNode | false | null | undefined];

interface RatingReport {
  title: string;
  result: { version: string; signature: string; warnings: readonly string[] };
  opening: VNode;
  /** How far the model can be trusted. */
  caveat: string;
  sections: readonly RatingSection[];
  rater: string;
  /** Null under `--no-text`. */
  rated: readonly RatedSubject[] | null;
}

/** The files that every rating's report has. */
export async function ratingFiles(report: RatingReport): Promise<ReportFile[]> {
  const { title, result, opening, caveat, sections, rater, rated } = report;
  const shown = sections.filter(([, , content]) => content);
  const page = await renderPage({
    title,
    kind: title.toLowerCase(),
    contents: shown.map(([id, label]) => [id, label]),
    body: (
      <>
        {opening}
        <Warnings warnings={[caveat, ...result.warnings]} />
        {shown.map(([, , content]) => content)}
      </>
    ),
    footer: (
      <p>
        psifi {result.version} <code>{result.signature}</code>
      </p>
    ),
  });
  return [
    ["report.html", page],
    ["result.json", `${JSON.stringify(result, null, 2)}\n`],
    ["ratings.csv", toCsv(rated ? ratingRows(rated, rater) : [])],
  ];
}

const PERCENT_SCALE: Range = { low: 0, high: 100 };

interface EstimateCellProps {
  score: Pick<Estimate, "value"> & Partial<Estimate>;
  scale?: Range;
  band?: Range | null;
  reference?: number;
  format?: (value: number) => string;
}

/** A figure with its interval and a gauge, or the reason why there is none. */
export function EstimateCell({
  score,
  scale = PERCENT_SCALE,
  band,
  reference,
  format = plain,
}: EstimateCellProps): VNode {
  const { value, low = null, high = null, reason } = score;
  if (value === null) return <small>{reason}</small>;
  const interval = low === null || high === null ? null : { low, high };
  return (
    <>
      <strong>{format(value)}</strong>{" "}
      <small title={reason}>{interval ? `${format(interval.low)} to ${format(interval.high)}` : "no interval"}</small>
      <Gauge
        {...{ scale, value, interval, band, reference }}
        description={estimateText({ value, low, high }, format)}
      />
    </>
  );
}

export const SETTING_COLUMN: Column<{ name: string }> = { title: "Setting", kind: "name", cell: ({ name }) => name };

export const CONVERSATIONS_COLUMN: Column<{ conversations: number }> = {
  title: "Conversations",
  cell: ({ conversations }) => conversations,
};
