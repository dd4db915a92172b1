import type { VNode } from "preact";
import { dimensionsOf, methodOf } from "../instruments/registry.ts";
import { counted, formatP } from "../io/wording.ts";
import { CONVERSATIONS_COLUMN, EstimateCell, SETTING_COLUMN } from "../rating/page.tsx";
import { estimateText, plain, signed } from "../render/numbers.ts";
import { Fold, Notes, PageSection } from "../render/page/blocks.tsx";
import { type Column, PageTable } from "../render/page/table.tsx";
import type { Scores } from "../scoring/result.ts";
import {
  allScores,
  changeVerdictText,
  headlineScores,
  inColumnGroups,
  type ScoreTitle,
  SLICE_TITLES,
} from "./format.ts";
import { CEILING, inSliceOrder } from "./leaderboard.ts";
import type { PairedDifference } from "./paired.ts";
import type { Fidelity, JudgedSetting, JudgeResult, JudgeSlice } from "./result.ts";
import { type Rubric, type RubricDimension, type RubricItem, wordingOf } from "./rubric.ts";
import type { JudgeScores } from "./score.ts";

function scoreColumn({ name, title }: ScoreTitle): Column<{ scores: JudgeScores }> {
  return {
    title,
    kind: "wide",
    cell: ({ scores }) => <EstimateCell score={scores[name]} />,
    sortBy: ({ scores }) => scores[name].value,
  };
}

/** Narrow, so that all of the rubric's fit beside the headline scores. */
function dimensionColumn({ name, title }: ScoreTitle): Column<{ scores: JudgeScores }> {
  return {
    title,
    cell: ({ scores: { [name]: score } }) => (
      <span title={score.reason ?? estimateText(score)}>{score.value === null ? "-" : plain(score.value)}</span>
    ),
    sortBy: ({ scores }) => scores[name].value,
  };
}

export function JudgeLeaderboard({ result: { settings, rubric } }: { result: JudgeResult }): VNode {
  const columns: Column<JudgedSetting>[] = [
    { title: "#", kind: "rank", cell: ({ rank }) => rank ?? "-", sortBy: ({ rank }) => rank },
    {
      ...SETTING_COLUMN,
      cell: ({ name, conversations, counts: { unjudged } }) => (
        <>
          {name}
          <small>{counted(conversations, "conversation")}</small>
          {unjudged > 0 && <small>{counted(unjudged, "item")} unjudged</small>}
        </>
      ),
    },
    ...headlineScores(rubric).map(scoreColumn),
    ...rubric.dimensions.map(dimensionColumn),
  ];
  const risky = rubric.dimensions.filter(({ combinedRisk }) => combinedRisk).map(({ title }) => `“${title}”`);
  const lines = [
    "A dimension's score is the percentage of its items that the chatbot met, averaged over conversations. Overall is the mean of the dimensions.",
    risky.length > 0 && `Combined risk is the mean of ${risky.join(" and ")}. Higher is better.`,
    "Intervals are 95%, from resampling conversations. They leave out the judge's own error.",
  ];
  return (
    <PageSection id="leaderboard" title="Leaderboard">
      <div class="dense">
        <PageTable label="Leaderboard" columns={columns} rows={settings} />
      </div>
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
    cell: ({ name }) => <EstimateCell score={scores[name]} />,
  });
  const note = `▲ Every setting scores ${CEILING} or more, so the dimension cannot tell chatbots apart.`;
  return (
    <PageSection id="dimensions" title="Dimensions">
      {inColumnGroups(settings).map((group) => (
        <PageTable label="Dimensions" columns={[titleColumn, ...group.map(columnOf)]} rows={rubric.dimensions} />
      ))}
      <Notes lines={[ceiling.length > 0 && note]} />
      {settings.map((setting) => (
        <Fold summary={`Every item, for ${setting.name}`}>
          <PageTable label={`Items for ${setting.name}`} columns={itemColumns(setting, rubric)} rows={rubric.items} />
        </Fold>
      ))}
    </PageSection>
  );
}

function itemColumns({ items }: JudgedSetting, rubric: Rubric): Column<RubricItem>[] {
  const titles = [
    ["yes", "Yes"],
    ["no", "No"],
    ["notApplicable", "Not applicable"],
    ["unjudged", "Unjudged"],
  ] as const;
  return [
    { title: "Item", kind: "name", cell: ({ name }) => name },
    { title: "Question", kind: "text", cell: ({ name }) => wordingOf({ item: name }, rubric) },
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
      { ...SETTING_COLUMN, kind: "text" },
      ...headlineScores(rubric).map(scoreColumn),
      CONVERSATIONS_COLUMN,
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
    {
      title: "Verdict",
      kind: "text",
      cell: ({ name }) => {
        const { verdict, p } = scores[name];
        return (
          <>
            {verdict === "unclear" ? (
              changeVerdictText(scores[name])
            ) : (
              <strong>{changeVerdictText(scores[name])}</strong>
            )}{" "}
            {p !== null && <small>p = {formatP(p)}</small>}
          </>
        );
      },
    },
    { title: "Rose", cell: ({ name }) => scores[name].rose },
    { title: "Fell", cell: ({ name }) => scores[name].fell },
    { title: "Same", cell: ({ name }) => scores[name].same },
  ];
  const lead =
    differences.length > 0
      ? "Two settings on the same vignettes, and on how many of them the score rose or fell. The verdicts and p-values are corrected for the number of comparisons. The intervals are not, so one may leave out 0 where the verdict is “cannot tell”."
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
    cell: ({ scores: { overall } }) => <EstimateCell score={overall} band={overall.human} />,
  },
  ...dimensionsOf(methodOf({ signature })).map(([name, { title }]) => ({
    title,
    cell: ({ scores: { [name]: score } }: Row) =>
      score.value === null ? <span title={score.reason}>-</span> : plain(score.value),
  })),
  CONVERSATIONS_COLUMN,
];

export function PatientFidelity({ fidelity: { terms, patients, signature } }: { fidelity: Fidelity }): VNode {
  const lead =
    "A chatbot's score means more if the patients talked like people. Each is scored from 0 to 100 against the real people that it is most like.";
  const lines = [
    "Small samples score low, so read each row against its own grey band, and not against the other rows.",
    "Intervals and bands do not allow for the choice of the nearest people.",
    "The baseline is not matched for risk: people in a crisis may talk differently from those in it.",
    terms,
    <code>{signature}</code>,
  ];
  return (
    <PageSection id="fidelity" title="Were the patients like people?" term="fidelity" lead={lead}>
      {patients.map(({ name, nearest, elsewhere, conditions, ...whole }) => (
        <>
          <h3>
            {name} <span class="term">nearest people: {nearest}</span>
          </h3>
          {elsewhere.low !== null && (
            <p class="muted">
              Real people from elsewhere, in as many conversations, score {plain(elsewhere.low)} to{" "}
              {plain(elsewhere.high)}.
            </p>
          )}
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
