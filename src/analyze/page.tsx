import type { ComponentChildren, VNode } from "preact";
import type { AnalysisResult, SettingResult } from "../findings/analysis.ts";
import type { Overlap, SettingOverlap } from "../findings/overlap.ts";
import { LEAST_CONVERSATIONS } from "../instruments/methods/method.ts";
import { counted, listed, sentence } from "../io/wording.ts";
import type { Charts } from "../render/charts/charts.ts";
import type { Chart } from "../render/charts/draw.ts";
import type { ReportContent } from "../render/csv-tables.ts";
import { fixed, pText, signed } from "../render/numbers.ts";
import { Answer, Fold, Notes, PageSection, Warnings } from "../render/page/blocks.tsx";
import { renderPage } from "../render/page/document.tsx";
import { Figure } from "../render/page/figure.tsx";
import { type Column, Gauge, PageTable } from "../render/page/table.tsx";
import { AboutBaseline, BaselineLine, SignatureLine } from "../render/sections/about.tsx";
import { Dimensions, dimensionContents } from "../render/sections/dimensions.tsx";
import { Findings } from "../render/sections/findings.tsx";
import { Name, Swatch } from "../render/sections/key.tsx";
import { Leaderboard, ScoreCell } from "../render/sections/leaderboard.tsx";
import { RiskTopics, topicContents } from "../render/sections/topics.tsx";
import {
  bestLine,
  leadersOf,
  NOT_TRUSTED,
  pairVerdict,
  pairwiseNote,
  reachLine,
  scoreNames,
  scoreTitle,
  shortfalls,
  standingOf,
} from "../render/standings.ts";
import { citingSettings, markFinderOf } from "../render/viewer/examples.ts";
import { hasText, Viewer } from "../render/viewer/viewer.tsx";
import type { PairwiseDifference, Slice } from "../scoring/result.ts";

export async function analysisPage(content: ReportContent, drawing: Promise<Charts>): Promise<string> {
  const { result } = content;
  const shown = citingSettings(content);
  const { settings, overlap, note } = result;
  const explained = settings.map((setting, series) => ({ setting, shown: shown[series], series }));
  const contents: [string, string][] = [
    ["findings", "Findings"],
    ...dimensionContents(result),
    ...topicContents(result),
  ];
  if (settings.some(({ slices }) => slices.length > 0)) contents.push(["groups", "Groups"]);
  if (overlap) contents.push(["overlap", "Meaning"]);
  // Called here, so that the marking of its text is done while the charts are drawn.
  const viewer = Viewer({ settings: shown, findMarks: markFinderOf(content) });
  const charts = await drawing;
  return renderPage({
    title: `psifi: ${listed(
      settings.map(({ name }) => name),
      "and",
      3,
    )}`,
    kind: "Simulated patients against real people",
    contents: [...contents, ["baseline", "Baseline"]],
    body: (
      <>
        <Summary result={result} />
        <BaselineLine result={result} />
        {note && <p class="against">Note: {note}</p>}
        <Leaderboard result={result} />
        <Pairwise result={result} />
        <Warnings warnings={result.warnings} />
        <Findings
          title={`What gives ${settings.length > 1 ? "each" : "it"} away`}
          result={result}
          explained={explained}
        />
        <Dimensions result={result} charts={charts} hasText={hasText(shown)} />
        <RiskTopics result={result} />
        <Slices result={result} />
        {overlap && <OverlapSection overlap={overlap} chart={charts.overlap} />}
        <AboutBaseline result={result} hasText={hasText(shown)} />
        {viewer}
      </>
    ),
    footer: <SignatureLine {...result} />,
  });
}

/** Who is closest, and how far from people. */
function Summary({ result }: { result: AnalysisResult }): VNode {
  const { settings, partial, options } = result;
  const [best] = settings;
  if (best.scores.overall.value === null) {
    return (
      <Answer headline="No overall score">
        <p>{sentence(best.scores.overall.reason)} What could be measured is below.</p>
      </Answer>
    );
  }
  const name = (setting: SettingResult): VNode => <Name name={setting.name} series={settings.indexOf(setting)} />;
  const scored = settings.filter(({ rank }) => rank !== null);
  const leaders = leadersOf(result);
  const untrusted = settings.filter((setting) => setting.untrusted && setting !== best);
  return (
    <Answer headline={headlineOf(scored, leaders, name)} tone={best.untrusted ? "bad" : undefined}>
      <p>
        {leaders.length > 2 && `${bestLine(result)} `}
        {leaders.length === 1 || leaders.length > 2 ? "It" : name(best)} {standingOf(best)}{" "}
        {partial && `That is on ${counted(options.dimensions.length, "dimension")} of five. `}
        {reachLine(result)}
      </p>
      {untrusted.map((setting) => (
        <p>
          {name(setting)} {standingOf(setting)}
        </p>
      ))}
    </Answer>
  );
}

function headlineOf(
  scored: readonly SettingResult[],
  [best, ...tied]: readonly SettingResult[],
  name: (setting: SettingResult) => VNode,
): ComponentChildren {
  if (!best)
    return scored.length > 1 ? (
      "No setting's scores can be trusted"
    ) : (
      <>
        {name(scored[0])} is {NOT_TRUSTED}
      </>
    );
  if (scored.length === 1) {
    const { same, elsewhere } = shortfalls(best);
    if (same === undefined && elsewhere === undefined)
      return <>{name(best)} has a score, but people have none to compare</>;
    if (same === 0) return <>{name(best)} reaches the range of real people</>;
    return (
      <>
        {name(best)} {elsewhere === 0 ? "scores as real people from elsewhere do" : "falls short of real people"}
      </>
    );
  }
  if (tied.length === 0) return <>{name(best)} is closest to real people</>;
  return (
    <>
      {name(best)} and {tied.length === 1 ? name(tied[0]) : `${tied.length} others`} are{" "}
      {tied.length === scored.length - 1 ? "about equally close" : "closest"} to real people
    </>
  );
}

function Pairwise({ result }: { result: AnalysisResult }): VNode | null {
  const { pairwise, settings } = result;
  if (pairwise.length === 0) return null;
  const reach = 1.05 * Math.max(1, ...pairwise.map(({ high }) => high));
  const scale = { low: Math.min(-reach / 10, ...pairwise.map(({ low }) => 1.05 * low)), high: reach };
  const side = (key: "first" | "second", title: string): Column<PairwiseDifference> => ({
    title,
    kind: key === "first" ? "name" : "text",
    sortBy: (pair) => pair[key],
    cell: (pair) => (
      <>
        <Swatch series={settings.findIndex(({ name }) => name === pair[key])} />
        {pair[key]}
      </>
    ),
  });
  const columns: Column<PairwiseDifference>[] = [
    side("first", "First"),
    side("second", "Second"),
    {
      title: "Difference",
      hint: "with its interval; the line is zero",
      kind: "wide",
      sortBy: ({ difference }) => difference,
      cell: (pair) => {
        const interval = `${signed(pair.low)} to ${signed(pair.high)}`;
        return (
          <>
            {signed(pair.difference)} <small>({interval})</small>
            <Gauge scale={scale} value={pair.difference} interval={pair} reference={0} description={interval} />
          </>
        );
      },
    },
    { title: "p", hint: "adjusted", sortBy: ({ p }) => p, cell: ({ p }) => pText(p) },
    {
      title: "Verdict",
      cell: (pair) => <span class={pair.differs ? undefined : "muted"}>{pairVerdict(pair, result)}</span>,
    },
  ];
  const differing = pairwise.filter(({ differs }) => differs).length;
  return (
    <div id="pairwise">
      <Fold summary={`Head to head: ${differing} of ${counted(pairwise.length, "pair")} beyond sampling noise`}>
        <PageTable label="Differences between settings" columns={columns} rows={pairwise} />
        <Notes lines={[pairwiseNote(result)]} />
      </Fold>
    </div>
  );
}

type Row = Slice & { setting: string; series: number };

/** A table for each `--by` field. */
function Slices({ result }: { result: AnalysisResult }): VNode | null {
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
    "Each group is scored on its own against the people that its whole setting is nearest to. Small groups score lower, so read each against its grey band. " +
    `A group of under ${LEAST_CONVERSATIONS} conversations has no score.`;
  return (
    <PageSection id="groups" title="By group" lead={lead}>
      {[...new Set(rows.map(({ field }) => field))].map((field) => (
        <PageTable
          label={`Scores by ${field}`}
          columns={[group(field), ...scores]}
          rows={rows.filter((row) => row.field === field)}
        />
      ))}
    </PageSection>
  );
}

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
          {fixed(row[key].value, 3)} <small>({fixed(row[key].human, 3)})</small>
        </>
      ),
    }),
  ),
];

function OverlapSection({ overlap, chart }: { overlap: Overlap; chart: Chart | undefined }): VNode {
  const measured = overlap.settings.filter((setting) => "map" in setting);
  const lead =
    "Whether the patients talk about the same things as people, in 20-word chunks placed by meaning. " +
    "A difference of topic counts too. It does not enter the scores.";
  return (
    <PageSection id="overlap" title="Meaning" term="semantic overlap" lead={lead}>
      {chart && (
        <Figure chart={chart}>
          Rings are people's chunks and squares the setting's. Near means alike; the directions mean nothing.
        </Figure>
      )}
      {measured.length > 0 && <PageTable label="Semantic distances" columns={COLUMNS} rows={measured} />}
      <Notes
        lines={[
          `Distances from ${overlap.baseline}, by ${overlap.model}; lower is closer. In brackets is the distance of people from other people.`,
          ...overlap.settings.map(
            (setting) => "reason" in setting && `Not measured for ${setting.name}: ${setting.reason}.`,
          ),
        ]}
      />
    </PageSection>
  );
}
