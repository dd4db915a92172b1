import type { VNode } from "preact";
import { counted } from "../../io/wording.ts";
import type { PairedDifference } from "../../simulation/judge/paired.ts";
import type { JudgeResult } from "../../simulation/judge/result.ts";
import { Fold, Section } from "../page/blocks.tsx";
import { type Column, Table } from "../page/table.tsx";
import { ScoreCell } from "./cells.tsx";
import { allScores, headlineScores, type ScoreTitle, signed } from "./format.ts";

export function Differences({ result: { differences, rubric } }: { result: JudgeResult }): VNode {
  const ends = differences.flatMap(({ scores }) =>
    Object.values(scores).flatMap(({ value, low, high }) => [value, low, high]),
  );
  const reach = ends.reduce<number>((most, end) => Math.max(most, Math.abs(end ?? 0)), 5);
  const columnsFor = ({ scores }: PairedDifference): Column<ScoreTitle>[] => [
    { title: "Score", kind: "name", cell: ({ title }) => title },
    {
      title: "Difference",
      kind: "wide",
      cell: ({ name }) => (
        <ScoreCell score={scores[name]} scale={{ low: -reach, high: reach }} reference={0} format={signed} />
      ),
    },
    { title: "Rose", cell: ({ name }) => scores[name].rose },
    { title: "Fell", cell: ({ name }) => scores[name].fell },
    { title: "Same", cell: ({ name }) => scores[name].same },
  ];
  const lead =
    differences.length > 0
      ? "Two settings on the same vignettes, and on how many of them the score rose or fell. The intervals are not corrected for the number of comparisons."
      : "No two settings have a vignette in common. Conversations are paired by their profile.";
  return (
    <Section id="differences" title="Head to head" term="paired differences" lead={lead}>
      {differences.map((pair) => {
        const title = `${pair.to} minus ${pair.from}`;
        const isAlone = differences.length === 1;
        return (
          <>
            <h3>
              {title} <span class="term">{counted(pair.vignettes, "vignette")}</span>
            </h3>
            <Table
              label={title}
              columns={columnsFor(pair)}
              rows={isAlone ? allScores(rubric) : headlineScores(rubric)}
            />
            {!isAlone && (
              <Fold summary="Each dimension">
                <Table label={`${title}, by dimension`} columns={columnsFor(pair)} rows={rubric.dimensions} />
              </Fold>
            )}
          </>
        );
      })}
    </Section>
  );
}
