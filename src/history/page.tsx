import type { VNode } from "preact";
import { counted } from "../io/wording.ts";
import { drawEach } from "../render/charts/draw.ts";
import { plain, signed } from "../render/numbers.ts";
import { Answer, Facts, Notes, PageSection, Warnings } from "../render/page/blocks.tsx";
import { renderPage } from "../render/page/document.tsx";
import { Figure } from "../render/page/figure.tsx";
import { type Column, PageTable } from "../render/page/table.tsx";
import { Name } from "../render/sections/key.tsx";
import type { Estimate } from "../stats/bootstrap.ts";
import { historyChart } from "./chart.ts";
import type { HistoryResult, HistoryStep, HistoryVersion } from "./result.ts";
import { dimensionsIn, findingChangeLines, historyNotes, peopleMarksText, stepVerdictText, totalText } from "./text.ts";

const TONES = { regressed: "bad", improved: "good", "no detectable change": undefined } as const;
const HEADLINES = {
  regressed: "is worse than",
  improved: "is better than",
  "no detectable change": "cannot be told from",
};

export async function renderHistoryPage(result: HistoryResult): Promise<string> {
  const { versions, steps, totals, note, warnings } = result;
  const [overall, dimensions] = await drawEach(
    { overall: historyChart(result, [["overall", "Overall"]]), dimensions: historyChart(result, dimensionsIn(result)) },
    1,
  );
  const last = versions[versions.length - 1];
  const total = totals.find(({ to }) => to === last.name);
  const isInPart = total?.verdict !== total?.changes.overall?.verdict;
  const headline = total?.verdict ? (
    <>
      <Name name={total.to} series={0} /> {HEADLINES[total.verdict]} <Name name={total.from} series={0} />
      {isInPart && " in some respects"}
    </>
  ) : (
    `${counted(versions.length, "version")}, up to ${last.name}`
  );
  const lines = versions.filter(({ line }, index) => line !== versions[index - 1]?.line);
  const body = (
    <>
      <Answer headline={headline} tone={total?.verdict ? TONES[total.verdict] : undefined}>
        {totals.map((each) => (
          <p>{totalText(each, result)}</p>
        ))}
        {note && <p class="muted">{note}</p>}
      </Answer>
      <Warnings warnings={warnings} />
      <PageSection
        id="scores"
        title="Scores by version"
        lead="A score runs from 0 to 100, and is higher the more the patients talk like real people."
      >
        <Figure chart={overall}>
          Upright lines are 95% intervals. A triangle marks a step that moved this score by more than chance. The grey
          band is where the same people land
          {versions.some(({ elsewhere }) => elsewhere) && ", and the green one real people from elsewhere"}.
          {lines.length > 1 &&
            " The line breaks where the instruments changed: scores on its two sides cannot be compared."}
        </Figure>
        <Figure chart={dimensions}>
          The same for each dimension, on its own scale. Versions are numbered as in the table.
        </Figure>
        <PageTable label="Scores by version" columns={scoreColumns(result)} rows={versions} />
        <Notes lines={[peopleMarksText(last) && `At the size of ${last.name}, ${peopleMarksText(last)}.`]} />
      </PageSection>
      <PageSection
        id="steps"
        title="What changed at each step"
        lead="Each version against the one before it. A finding is something that gives the simulator away."
      >
        <PageTable
          label="Steps"
          columns={stepColumns(result)}
          rows={[...steps, ...totals.filter((each) => !steps.includes(each))]}
        />
        <Notes lines={historyNotes(result)} />
      </PageSection>
      <PageSection id="about" title="How it was measured">
        <Facts
          facts={lines.map(({ name, people, signature }) => [
            `From ${name}`,
            <>
              Against {people}. {signature.replaceAll("|", " | ")}
            </>,
          ])}
        />
      </PageSection>
    </>
  );
  return renderPage({
    title: `psifi history: ${counted(versions.length, "version")}, up to ${last.name}`,
    kind: "history",
    contents: [
      ["scores", "Scores"],
      ["steps", "Steps"],
      ["about", "Method"],
    ],
    body,
    footer: `Made by psifi ${result.version}. The page holds no message text.`,
  });
}

/** A figure over its interval. */
function Estimated({ estimate, format }: { estimate?: Estimate; format: (value: number) => string }): VNode {
  const { value = null, low = null, high = null, reason } = estimate ?? {};
  return (
    <span title={reason} style="white-space:nowrap">
      {value === null ? "–" : format(value)}
      <br />
      {low !== null && high !== null && (
        <small>{format === plain ? `${low.toFixed(0)}–${high.toFixed(0)}` : `${format(low)} to ${format(high)}`}</small>
      )}
    </span>
  );
}

function scoreColumns(result: HistoryResult): Column<HistoryVersion>[] {
  const scores = [["overall", "Overall"] as const, ...dimensionsIn(result)].map(
    ([name, title]): Column<HistoryVersion> => ({
      title,
      kind: name === "overall" ? "text" : "figure",
      cell: (version: HistoryVersion) => <Estimated estimate={version.scores[name]} format={plain} />,
    }),
  );
  return [
    { title: "#", kind: "rank", cell: (version) => result.versions.indexOf(version) + 1 },
    {
      title: "Version",
      kind: "name",
      cell: ({ name, source, conversations, note }) => (
        <>
          {name}{" "}
          <small>
            {counted(conversations, "conversation")}, {source}
          </small>
          {note && <small>“{note}”</small>}
        </>
      ),
    },
    ...scores,
  ];
}

function stepColumns({ versions, steps }: HistoryResult): Column<HistoryStep>[] {
  const noteOn = (step: HistoryStep): string | null =>
    steps.includes(step) ? versions[steps.indexOf(step) + 1].note : null;
  return [
    {
      title: "Step",
      kind: "name",
      cell: (step) => (
        <>
          {steps.includes(step) ? "" : "Total: "}
          {step.from} → {step.to} {noteOn(step) && <small>{noteOn(step)}</small>}
        </>
      ),
    },
    { title: "Overall", cell: ({ changes }) => <Estimated estimate={changes.overall} format={signed} /> },
    {
      title: "Verdict",
      kind: "text",
      cell: (step) => <span class={step.verdict ? TONES[step.verdict] : "muted"}>{stepVerdictText(step)}</span>,
    },
    { title: "Findings", kind: "text", cell: (step) => findingChangeLines(step).map((line) => <p>{line}</p>) },
  ];
}
