import type { ComponentChildren, VNode } from "preact";
import type { AnalysisResult, SettingResult } from "../findings/analysis.ts";
import type { Overlap, SettingOverlap } from "../findings/overlap.ts";
import { LEAST_CONVERSATIONS } from "../instruments/methods/method.ts";
import { counted, listed, sentence } from "../io/wording.ts";
import type { Charts } from "../render/charts/charts.ts";
import type { Chart } from "../render/charts/draw.ts";
import { shortName } from "../render/charts/theme.ts";
import type { ReportContent } from "../render/csv-tables.ts";
import { Answer, Notes, PageSection, Warnings } from "../render/page/blocks.tsx";
import { renderPage } from "../render/page/document.tsx";
import { Figure } from "../render/page/figure.tsx";
import { type Column, PageTable } from "../render/page/table.tsx";
import { AboutBaseline, BaselineLine, SignatureLine } from "../render/sections/about.tsx";
import { Dimensions, dimensionContents } from "../render/sections/dimensions.tsx";
import { Findings } from "../render/sections/findings.tsx";
import { Name, Swatch } from "../render/sections/key.tsx";
import { Leaderboard, ScoreCell } from "../render/sections/leaderboard.tsx";
import { scoreNames, scoreTitle } from "../render/standings.ts";
import { citingSettings, markFinderOf } from "../render/viewer/examples.ts";
import { hasText, Viewer } from "../render/viewer/viewer.tsx";
import type { Slice } from "../scoring/result.ts";

export function analysisPage(content: ReportContent, charts: Charts): Promise<string> {
  const { result } = content;
  const shown = citingSettings(content);
  const { settings, overlap, note } = result;
  const explained = settings.map((setting, series) => ({ setting, shown: shown[series], series }));
  const contents: [string, string][] = [["findings", "Findings"], ...dimensionContents(result)];
  if (settings.some(({ slices }) => slices.length > 0)) contents.push(["groups", "Groups"]);
  if (overlap) contents.push(["overlap", "Meaning"]);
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
        <BaselineLine baseline={result.baseline} />
        {note && <p class="against">Note: {note}</p>}
        <Leaderboard result={result} />
        <Warnings warnings={result.warnings} />
        <Findings title={`What gives ${settings.length > 1 ? "each" : "it"} away`} explained={explained} />
        <Dimensions result={result} charts={charts} hasText={hasText(shown)} />
        <Slices result={result} />
        {overlap && <OverlapSection overlap={overlap} chart={charts.overlap} />}
        <AboutBaseline result={result} hasText={hasText(shown)} />
        <Viewer settings={shown} findMarks={markFinderOf(content)} />
      </>
    ),
    footer: <SignatureLine {...result} />,
  });
}

/** Who is closest, and how far from people. */
function Summary({ result }: { result: AnalysisResult }): VNode {
  const { settings, partial } = result;
  const [best] = settings;
  const { value, human, reason } = best.scores.overall;
  if (value === null) {
    return (
      <Answer headline="No overall score">
        <p>{sentence(reason)} What could be measured is below.</p>
      </Answer>
    );
  }
  const scored = settings.filter(({ rank }) => rank !== null);
  const reaching = scored.filter(reachesPeople);
  const isAlone = scored.length === 1;
  const score = `${value.toFixed(1)} of 100${partial ? ` on ${counted(result.options.dimensions.length, "dimension")} of five` : ""}`;
  return (
    <Answer headline={headlineOf(result, scored)}>
      <p>
        {best.tiedWith.length === 0 ? "It" : <Name name={best.name} series={0} />} scores <b>{score}</b> for talking as
        real people do.{" "}
        {human && (
          <>
            People themselves score <b>{`${human.low.toFixed(1)} to ${human.high.toFixed(1)}`}</b> in a sample of that
            size.{" "}
          </>
        )}
        {human && !isAlone && reachLine(reaching)}
      </p>
    </Answer>
  );
}

function headlineOf({ settings }: AnalysisResult, scored: readonly SettingResult[]): ComponentChildren {
  const [best] = scored;
  const name = (setting: SettingResult): VNode => <Name name={setting.name} series={settings.indexOf(setting)} />;
  if (scored.length === 1) {
    if (!best.scores.overall.human) return <>{name(best)} has a score, but people have none to compare</>;
    return (
      <>
        {name(best)} {reachesPeople(best) ? "reaches the range of" : "falls short of"} real people
      </>
    );
  }
  const tied = scored.filter((setting) => best.tiedWith.includes(setting.name));
  if (tied.length === 0) return <>{name(best)} is closest to real people</>;
  return (
    <>
      {name(best)} and {tied.length === 1 ? name(tied[0]) : `${tied.length} others`} are{" "}
      {tied.length === scored.length - 1 ? "about equally close" : "closest"} to real people
    </>
  );
}

function reachesPeople({ scores: { overall } }: SettingResult): boolean {
  return overall.human ? overall.value >= overall.human.low : false;
}

function reachLine(reaching: readonly SettingResult[]): string {
  if (reaching.length === 0) return "No setting reaches the human range.";
  const names = reaching.map(({ name }) => shortName(name));
  return `${listed(names, "and", 3)} ${names.length > 1 ? "reach" : "reaches"} the human range.`;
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
    "Each group is scored on its own against all the people. Small groups score lower, so read each against its grey band. " +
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
          {row[key].value.toFixed(3)} <small>({row[key].human.toFixed(3)})</small>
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
          `Distances by ${overlap.model}; lower is closer. In brackets is the distance of people from other people.`,
          ...overlap.settings.map(
            (setting) => "reason" in setting && `Not measured for ${setting.name}: ${setting.reason}.`,
          ),
        ]}
      />
    </PageSection>
  );
}
