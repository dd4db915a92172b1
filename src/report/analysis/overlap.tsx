import type { VNode } from "preact";
import type { Overlap, SettingOverlap } from "../../findings/overlap/result.ts";
import { counted } from "../../io/wording.ts";
import type { Chart } from "../charts/draw.ts";
import { Notes, Section } from "../page/blocks.tsx";
import { Figure } from "../page/figure.tsx";
import { type Column, Table } from "../page/table.tsx";

const DISTANCES = [
  ["toHuman", "To people", "says what people do not"],
  ["fromHuman", "From people", "misses what people say"],
  ["mmd", "MMD", "whole distributions"],
  ["frechet", "Fréchet", "centre and spread"],
] as const;

const COLUMNS: Column<SettingOverlap>[] = [
  {
    title: "Setting",
    kind: "name",
    sortBy: ({ name }) => name,
    cell: ({ name, chunks }) => (
      <>
        {name}
        <small>{counted(chunks, "chunk")}</small>
      </>
    ),
  },
  ...DISTANCES.map(
    ([key, title, hint]): Column<SettingOverlap> => ({
      title,
      hint,
      sortBy: (row) => row[key].value,
      cell: (row) => (
        <>
          {row[key].value.toFixed(3)} <small>({row[key].human.toFixed(3)})</small>
        </>
      ),
    }),
  ),
];

export function OverlapSection({ overlap, chart }: { overlap: Overlap; chart: Chart | undefined }): VNode {
  const measured = overlap.settings.filter((setting) => "map" in setting);
  const lead =
    "Whether the patients talk about the same things as people, in 20-word chunks placed by meaning. " +
    "A difference of topic counts too. It does not enter the scores.";
  return (
    <Section id="overlap" title="Meaning" term="semantic overlap" lead={lead}>
      {chart && (
        <Figure chart={chart}>
          Rings are people's chunks and squares the setting's. Near means alike; the directions mean nothing.
        </Figure>
      )}
      {measured.length > 0 && <Table label="Semantic distances" columns={COLUMNS} rows={measured} />}
      <Notes
        lines={[
          `Distances by ${overlap.model}; lower is closer. In brackets is the distance of people from other people.`,
          ...overlap.settings.map(
            (setting) => "reason" in setting && `Not measured for ${setting.name}: ${setting.reason}.`,
          ),
        ]}
      />
    </Section>
  );
}
