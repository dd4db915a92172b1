import type { VNode } from "preact";
import { listed } from "../io/wording.ts";
import { type Charts, drawCharts } from "../render/charts/charts.ts";
import { csvTable, dataFiles, type ReportContent, type ReportFile } from "../render/csv-tables.ts";
import { Answer, Fold, Notes, PageSection, Warnings } from "../render/page/blocks.tsx";
import { renderPage } from "../render/page/document.tsx";
import { type Column, Gauge, PageTable } from "../render/page/table.tsx";
import { withPeopleCut } from "../render/people-cut.ts";
import { AboutBaseline, BaselineLine, SignatureLine } from "../render/sections/about.tsx";
import { Dimensions, dimensionContents } from "../render/sections/dimensions.tsx";
import { Findings } from "../render/sections/findings.tsx";
import { Name } from "../render/sections/key.tsx";
import { Leaderboard } from "../render/sections/leaderboard.tsx";
import { RiskTopics, topicContents } from "../render/sections/topics.tsx";
import { markFinderOf } from "../render/viewer/examples.ts";
import { hasText, Viewer } from "../render/viewer/viewer.tsx";
import { isRate, rateNamed } from "./limits.ts";
import { Movements, readMovements } from "./page-movements.tsx";
import type { Change, ChangeOutcome, CheckResult, RegressionTest } from "./result.ts";
import {
  changeCells,
  limitLine,
  outcomeLine,
  runNames,
  scopeLine,
  shownChanges,
  testNotes,
  titleOf,
  verdictPhrase,
} from "./text.ts";

/** `given` is an analysis of the settings "old" (if there is one) and "new". */
export async function checkFiles(check: CheckResult, given: ReportContent): Promise<ReportFile[]> {
  const content = withoutOutsiders(oldThenNew(given));
  const result = withPeopleCut(content);
  const charts = await drawCharts(result, 1);
  return [
    ["report.html", await checkPage(check, { ...content, result }, charts)],
    ...(check.test ? [["changes.csv", changesCsv(check.test)] as const] : []),
    ...dataFiles(check, content, charts),
  ];
}

/** So that each run has the same colour in every report, whichever scored higher. */
function oldThenNew(content: ReportContent): ReportContent {
  const { result, settings } = content;
  if (settings[0].name === "old") return content;
  return { ...content, result: { ...result, settings: result.settings.toReversed() }, settings: settings.toReversed() };
}

/** A check holds to one population. Against it alone people from elsewhere can score so low that a bad run reaches them. */
function withoutOutsiders(content: ReportContent): ReportContent {
  const elsewhere = { low: null, high: null, sets: [], reason: "a check is against one population" };
  const settings = content.result.settings.map((setting) => ({ ...setting, elsewhere }));
  return { ...content, result: { ...content.result, settings } };
}

function changesCsv({ changes }: RegressionTest): string {
  const rows = Object.entries(changes).map(
    ([name, { old, new: next, change, p, verdict, detectable, moved, outcome, offset }]) => [
      name,
      old,
      next,
      change.value,
      change.low,
      change.high,
      p,
      verdict,
      detectable,
      moved,
      outcome,
      offset,
    ],
  );
  return csvTable(
    [
      "figure",
      "old",
      "new",
      "change",
      "change_low",
      "change_high",
      "p",
      "verdict",
      "detectable",
      "moved",
      "outcome",
      "offset",
    ],
    rows,
  );
}

/** `result` is an analysis of the old run, if there is one, and then the new. */
function checkPage(check: CheckResult, content: ReportContent, charts: Charts): Promise<string> {
  const { result } = content;
  const { shown, movements } = readMovements(check, content);
  const names = runNames(check);
  const { test, limits, old, note } = check;
  const series = result.settings.length - 1;
  const explained = [{ setting: result.settings[series], shown: shown[series], series }];
  const told = movements.flatMap(({ findings }) => findings);
  return renderPage({
    title: `psifi check ${check.passed ? "passed" : "failed"}: ${check.new.name}`,
    kind: old ? "Before and after" : "A run against fixed limits",
    contents: [
      ...(movements.length > 0 ? [["moved", "Evidence"] as const] : []),
      ["scores", "Scores"],
      ["findings", "Findings"],
      ...dimensionContents(result),
      ...topicContents(result),
      ["baseline", "Baseline"],
    ],
    body: (
      <>
        <Answer headline={headlineOf(check)} tone={check.passed ? "good" : "bad"}>
          {check.failures.map((failure) => (
            <p>{titled(failure, check)}</p>
          ))}
          {!check.passed && movements.some(({ change }) => change.verdict === "regressed") && (
            <p>
              <a href="#moved">See the evidence</a>
            </p>
          )}
          {check.updated && <p>{outcomeLine(check)}</p>}
        </Answer>
        <p class="against">
          {names.old && (
            <>
              Old run: <Name name={names.old} series={0} />.{" "}
            </>
          )}
          New run: <Name name={names.new} series={series} />. {scopeLine(check)}
        </p>
        {note && <p class="against">Note: {note}</p>}
        {test && <Changes check={check} test={test} />}
        <ul class="limits">
          {limits.map((limit) => (
            <li class={limit.passed ? undefined : "bad"}>{limitLine(limit, check)}</li>
          ))}
        </ul>
        <Warnings warnings={check.warnings} />
        <Notes lines={check.notices.map((notice) => `Note: ${notice}`)} />
        <Movements check={check} movements={movements} shown={shown} />
        <PageSection
          id="scores"
          title="How far from people"
          lead={old && "Each run on all its own conversations and turns, which may be more than were tested."}
        >
          <BaselineLine result={result} />
          <Leaderboard result={result} isRanked={false} />
        </PageSection>
        <Findings
          title={`What ${told.length > 0 ? "else " : ""}gives the new run away`}
          result={result}
          explained={explained}
          except={told}
        />
        <Dimensions result={result} charts={charts} hasText={hasText(shown)} readFirst={series} />
        <RiskTopics result={result} />
        <AboutBaseline result={result} hasText={hasText(shown)} />
        <Viewer settings={shown} findMarks={markFinderOf(content)} />
      </>
    ),
    footer: <SignatureLine {...check} />,
  });
}

function headlineOf(check: CheckResult): string {
  const changes = Object.entries(check.test?.changes ?? {});
  const withOutcome = (wanted: ChangeOutcome): string =>
    listed(changes.filter(([, { outcome }]) => outcome === wanted).map(([name]) => titleOf(name, check)));
  const verdict = verdictPhrase(check);
  if (withOutcome("regressed")) return `${verdict}: ${withOutcome("regressed")} regressed`;
  if (check.turnsReached?.passed === false) return `${verdict}: the conversations are cut short`;
  if (!check.passed)
    return check.limits.some(({ passed }) => !passed) ? `${verdict}: a fixed limit is broken` : verdict;
  if (!check.test) return `${verdict}: ${check.limits.length > 0 ? "within its limits" : "nothing was compared"}`;
  if (verdict.includes(":")) return verdict;
  const outcomes = ["improved", "fell, within tolerance", "rose, within tolerance", "rose"] as const;
  const outcome = outcomes.find(withOutcome);
  return `${verdict}: ${outcome ? `${withOutcome(outcome)} ${outcome}` : "no detectable change"}`;
}

/** A failure opens with its figure's name as options spell it. */
function titled(failure: string, check: CheckResult): string {
  return failure.replace(/^[a-z-]+/, (name) => titleOf(name, check));
}

const TONES = { regressed: "bad", improved: "good", "no detectable change": "muted" } as const;

type Row = Change & { name: string; cells: string[] };

/** Each tested figure, with its change drawn on one scale around zero. */
export function Changes({ check, test }: { check: CheckResult; test: RegressionTest }): VNode {
  const rows = shownChanges(test).map(
    ([name, change]): Row => ({ ...change, name, cells: changeCells(name, change, check) }),
  );
  const quiet = rows.filter(({ name, outcome }) => isRate(name) && outcome === "no detectable change");
  const reach = 1.05 * Math.max(1, ...rows.flatMap(({ change }) => [-change.low, change.high]));
  const columns: Column<Row>[] = [
    {
      title: "Score",
      kind: "name",
      cell: ({ cells: [title], moved }) => (
        <>
          {title}
          <small>{moved}</small>
        </>
      ),
    },
    { title: "Old", cell: ({ cells: [, old] }) => old },
    { title: "New", cell: ({ cells: [, , next] }) => next },
    {
      title: "Change",
      hint: "with its interval; the line is zero",
      kind: "wide",
      cell: ({ cells: [, , , value, interval], change, verdict, name }) => (
        <>
          <span class="reading">
            {value} <small>({interval})</small>
            {rateNamed(name)?.regression === "rise" && <small class="remark">lower is better</small>}
          </span>
          <Gauge
            scale={{ low: -reach, high: reach }}
            value={change.value}
            interval={change}
            reference={0}
            colour={`var(--${TONES[verdict]})`}
            description={interval}
          />
        </>
      ),
    },
    { title: "p", hint: "adjusted", cell: ({ cells: [, , , , , p] }) => p },
    {
      title: "Verdict",
      kind: "text",
      cell: ({ verdict, outcome }) => <span class={`verdict ${TONES[verdict]}`}>{outcome}</span>,
    },
  ];
  return (
    <div id="changes">
      <PageTable label="Changes" columns={columns} rows={rows.filter((row) => !quiet.includes(row))} />
      {quiet.length > 0 && (
        <Fold summary={`No detectable change: ${quiet.map(({ cells: [title] }) => title).join(" · ")}`}>
          <PageTable label="Rates with no detectable change" columns={columns} rows={quiet} />
        </Fold>
      )}
      <Notes lines={testNotes(test, check)} />
    </div>
  );
}
