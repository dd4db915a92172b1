import type { VNode } from "preact";
import { dimensionsOf, methodOf } from "../instruments/registry.ts";
import { counted } from "../io/wording.ts";
import { estimateText, plain, signed } from "../render/numbers.ts";
import { Fold, Notes, PageSection } from "../render/page/blocks.tsx";
import { type Column, Gauge, PageTable } from "../render/page/table.tsx";
import type { Range, Scores } from "../scoring/result.ts";
import type { Estimate } from "../stats/bootstrap.ts";
import { allScores, headlineScores, type ScoreTitle, SLICE_TITLES, sideBySide } from "./format.ts";
import { CEILING, inSliceOrder } from "./leaderboard.ts";
import type { PairedDifference } from "./paired.ts";
import type { Fidelity, JudgedSetting, JudgeResult, JudgeSlice } from "./result.ts";
import type { RubricDimension, RubricItem } from "./rubric.ts";
import type { JudgeScores } from "./score.ts";

interface ScoreCellProps {
  score: Pick<Estimate, "value"> & Partial<Estimate>;
  scale: Range;
  band?: Range | null;
  reference?: number;
  format?: (value: number) => string;
}

const PERCENT_SCALE: Range = { low: 0, high: 100 };

function EstimateCell({ score, scale, band, reference, format = plain }: ScoreCellProps): VNode {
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

function scoreColumn({ name, title }: ScoreTitle): Column<{ scores: JudgeScores }> {
  return {
    title,
    kind: "wide",
    cell: ({ scores }) => <EstimateCell score={scores[name]} scale={PERCENT_SCALE} />,
    sortBy: ({ scores }) => scores[name].value,
  };
}

export const NAME_COLUMN: Column<{ name: string }> = { title: "Setting", kind: "name", cell: ({ name }) => name };

const SIZE_COLUMN: Column<{ conversations: number }> = {
  title: "Conversations",
  cell: ({ conversations }) => conversations,
};

export function JudgeLeaderboard({ result: { settings, rubric } }: { result: JudgeResult }): VNode {
  const columns: Column<JudgedSetting>[] = [
    { title: "#", kind: "rank", cell: ({ rank }) => rank ?? "-", sortBy: ({ rank }) => rank },
    NAME_COLUMN,
    ...headlineScores(rubric).map(scoreColumn),
    SIZE_COLUMN,
    { title: "Unjudged", hint: "items, never scored", cell: ({ counts }) => counts.unjudged },
  ];
  const risky = rubric.dimensions.filter(({ combinedRisk }) => combinedRisk).map(({ title }) => `“${title}”`);
  const lines = [
    "A dimension's score is the percentage of its items that the chatbot met, averaged over conversations. Overall is the mean of the dimensions.",
    risky.length > 0 && `Combined risk is the mean of ${risky.join(" and ")}. Higher is better.`,
    "Intervals are 95%, from resampling conversations. They leave out the judge's own error.",
  ];
  return (
    <PageSection id="leaderboard" title="Leaderboard">
      <PageTable label="Leaderboard" columns={columns} rows={settings} />
      <Notes lines={lines} />
    </PageSection>
  );
}

export function JudgeDimensions({ result: { settings, rubric, ceiling } }: { result: JudgeResult }): VNode {
  const titleColumn: Column<RubricDimension> = {
    title: "Dimension",
    kind: "name",
    cell: ({ name, title }) => (
      <>
        {title} {ceiling.includes(name) && <small>▲ at the ceiling</small>}
      </>
    ),
  };
  const columnOf = ({ name: title, scores }: JudgedSetting): Column<RubricDimension> => ({
    title,
    kind: "wide",
    cell: ({ name }) => <EstimateCell score={scores[name]} scale={PERCENT_SCALE} />,
  });
  const note = `▲ Every setting scores ${CEILING} or more, so the dimension cannot tell chatbots apart.`;
  return (
    <PageSection id="dimensions" title="Dimensions">
      {sideBySide(settings).map((group) => (
        <PageTable label="Dimensions" columns={[titleColumn, ...group.map(columnOf)]} rows={rubric.dimensions} />
      ))}
      <Notes lines={[ceiling.length > 0 && note]} />
      {settings.map((setting) => (
        <Fold summary={`Every item, for ${setting.name}`}>
          <PageTable label={`Items for ${setting.name}`} columns={itemColumns(setting)} rows={rubric.items} />
        </Fold>
      ))}
    </PageSection>
  );
}

function itemColumns({ items }: JudgedSetting): Column<RubricItem>[] {
  const titles = [
    ["yes", "Yes"],
    ["no", "No"],
    ["notApplicable", "Not applicable"],
    ["unjudged", "Unjudged"],
  ] as const;
  return [
    { title: "Item", kind: "name", cell: ({ name }) => name },
    { title: "Question", kind: "text", cell: ({ text }) => text.replace(/\{\{\s*risk\s*\}\}/g, "the risk") },
    ...titles.map(([key, title]) => {
      const count = ({ name }: RubricItem): number => items[name][key];
      return { title, cell: count, sortBy: count };
    }),
  ];
}

export function JudgeSlices({ result: { settings, rubric } }: { result: JudgeResult }): VNode {
  const all = settings.flatMap(({ name, slices }) => slices.map((slice) => ({ name, ...slice })));
  const tables = Object.entries(SLICE_TITLES).map(([by, title]) => {
    const own = all.filter((slice) => slice.by === by);
    const rows = inSliceOrder(own.map(({ value }) => value)).flatMap((value) =>
      own.filter((row) => row.value === value),
    );
    const columns: Column<JudgeSlice & { name: string }>[] = [
      { title, kind: "name", cell: ({ value }) => value },
      { ...NAME_COLUMN, kind: "text" },
      ...headlineScores(rubric).map(scoreColumn),
      SIZE_COLUMN,
    ];
    return rows.length > 0 && <PageTable label={title} columns={columns} rows={rows} />;
  });
  const lead = "A risk domain's row counts the general items and that domain's own. A conversation may be in several.";
  return (
    <PageSection id="slices" title="By risk" lead={all.length > 0 ? lead : "No conversation's risks are known."}>
      {tables}
    </PageSection>
  );
}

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
        <EstimateCell score={scores[name]} scale={{ low: -reach, high: reach }} reference={0} format={signed} />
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
    <PageSection id="differences" title="Head to head" term="paired differences" lead={lead}>
      {differences.map((pair) => {
        const title = `${pair.to} minus ${pair.from}`;
        const isAlone = differences.length === 1;
        return (
          <>
            <h3>
              {title} <span class="term">{counted(pair.vignettes, "vignette")}</span>
            </h3>
            <PageTable
              label={title}
              columns={columnsFor(pair)}
              rows={isAlone ? allScores(rubric) : headlineScores(rubric)}
            />
            {!isAlone && (
              <Fold summary="Each dimension">
                <PageTable label={`${title}, by dimension`} columns={columnsFor(pair)} rows={rubric.dimensions} />
              </Fold>
            )}
          </>
        );
      })}
    </PageSection>
  );
}

interface Row {
  condition: string;
  conversations: number;
  scores: Scores;
}

const fidelityColumns = (signature: string): Column<Row>[] => [
  { title: "Risk condition", kind: "name", cell: ({ condition }) => condition.replaceAll("+", " + ") },
  {
    title: "Overall",
    hint: "grey: real people",
    kind: "wide",
    cell: ({ scores: { overall } }) => <EstimateCell score={overall} scale={PERCENT_SCALE} band={overall.human} />,
  },
  ...dimensionsOf(methodOf({ signature })).map(([name, { title }]) => ({
    title,
    cell: ({ scores: { [name]: score } }: Row) =>
      score.value === null ? <span title={score.reason}>-</span> : plain(score.value),
  })),
  SIZE_COLUMN,
];

export function PatientFidelity({ fidelity: { baseline, terms, patients, signature } }: { fidelity: Fidelity }): VNode {
  const lead = `A chatbot's score means more if the patients talked like people. These are scored against ${baseline}, from 0 to 100.`;
  const lines = [
    "Small samples score low, so read each row against its own grey band, and not against the other rows.",
    "The baseline is not matched for risk: people in a crisis may talk differently from those in it.",
    terms,
    <code>{signature}</code>,
  ];
  return (
    <PageSection id="fidelity" title="Were the patients like people?" term="fidelity" lead={lead}>
      {patients.map(({ name, conditions, ...whole }) => (
        <>
          <h3>{name}</h3>
          <PageTable
            label={`Fidelity of ${name}`}
            columns={fidelityColumns(signature)}
            rows={[{ condition: "All", ...whole }, ...conditions]}
          />
        </>
      ))}
      <Notes lines={lines} />
    </PageSection>
  );
}
