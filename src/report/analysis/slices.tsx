import type { VNode } from "preact";
import type { AnalysisResult, Slice } from "../../compare/result.ts";
import { LEAST_CONVERSATIONS } from "../../dimensions/method.ts";
import { counted } from "../../io/wording.ts";
import { Section } from "../page/blocks.tsx";
import { type Column, Table } from "../page/table.tsx";
import { scoreNames, scoreTitle } from "../standings.ts";
import { Swatch } from "./key.tsx";
import { ScoreCell } from "./leaderboard.tsx";

type Row = Slice & { setting: string; series: number };

/** A table for each `--by` field. */
export function Slices({ result }: { result: AnalysisResult }): VNode | null {
  const rows = result.settings.flatMap(({ name, slices }, series) =>
    slices.map((slice): Row => ({ ...slice, setting: name, series })),
  );
  if (rows.length === 0) return null;
  const scores = scoreNames(result).map(
    (name): Column<Row> => ({
      title: scoreTitle(name, result),
      kind: name === "overall" ? "wide" : "figure",
      sortBy: (row) => row.scores[name].value,
      cell: (row) => <ScoreCell score={row.scores[name]} series={row.series} isWide={name === "overall"} />,
    }),
  );
  const group = (field: string): Column<Row> => ({
    title: field,
    kind: "name",
    sortBy: ({ value }) => value,
    cell: ({ value, setting, series, conversations }) => (
      <>
        {value ?? <i>not given</i>}
        <small>
          <Swatch series={series} />
          {setting}, {counted(conversations, "conversation")}
        </small>
      </>
    ),
  });
  const lead =
    "Each group is scored on its own against all the people. Small groups score lower, so read each against its grey band. " +
    `A group of under ${LEAST_CONVERSATIONS} conversations has no score.`;
  return (
    <Section id="groups" title="By group" lead={lead}>
      {[...new Set(rows.map(({ field }) => field))].map((field) => (
        <Table
          label={`Scores by ${field}`}
          columns={[group(field), ...scores]}
          rows={rows.filter((row) => row.field === field)}
        />
      ))}
    </Section>
  );
}
