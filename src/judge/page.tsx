import type { VNode } from "preact";
import { counted } from "../io/wording.ts";
import { type Cell, toCsv } from "../render/csv.ts";
import type { ReportFile } from "../render/csv-tables.ts";
import { estimateText, plain, signed, tokensText } from "../render/numbers.ts";
import { Answer, Facts, Fold, PageSection, Warnings } from "../render/page/blocks.tsx";
import { renderPage } from "../render/page/document.tsx";
import { type Column, PageTable } from "../render/page/table.tsx";
import type { Message } from "../transcripts/conversation.ts";
import { calibrationText, NO_CERTIFICATE, usageText } from "./format.ts";
import {
  Differences,
  JudgeDimensions,
  JudgeLeaderboard,
  JudgeSlices,
  NAME_COLUMN,
  PatientFidelity,
} from "./page-tables.tsx";
import {
  type JudgedConversation,
  type JudgedSetting,
  type JudgeResult,
  type NumberedMessage,
  numbered,
  type Span,
} from "./result.ts";
import { OVERALL, type Rubric, wordingOf } from "./rubric.ts";
import type { JudgeScores } from "./score.ts";

/** What `--no-text` keeps out. */
export interface Particulars {
  /** By each conversation's key. */
  messages: ReadonlyMap<string, readonly Message[]>;
  ratings: Cell[][];
}

export async function judgeFiles(result: JudgeResult, particulars: Particulars | null): Promise<ReportFile[]> {
  return [
    ["report.html", await judgePage(result, particulars?.messages)],
    ["result.json", `${JSON.stringify(result, null, 2)}\n`],
    ["scores.csv", toCsv(scoreRows(result))],
    ["differences.csv", toCsv(differenceRows(result))],
    // Written even when empty, or an earlier run's ratings would stay in a folder that is meant to be shared.
    ["ratings.csv", toCsv(particulars?.ratings ?? [])],
  ];
}

function scoreRows({ settings }: JudgeResult): Cell[][] {
  const rowsOf = (lead: Cell[], scores: JudgeScores): Cell[][] =>
    Object.entries(scores).map(([name, { value, low, high, reason }]) => [...lead, name, value, low, high, reason]);
  return [
    ["setting", "by", "slice", "conversations", "score", "value", "low", "high", "reason"],
    ...settings.flatMap(({ name, conversations, scores, slices }) => [
      ...rowsOf([name, "", "", conversations], scores),
      ...slices.flatMap((slice) => rowsOf([name, slice.by, slice.value, slice.conversations], slice.scores)),
    ]),
  ];
}

function differenceRows({ differences }: JudgeResult): Cell[][] {
  const figures = ["value", "low", "high", "rose", "fell", "same", "reason"] as const;
  return [
    ["from", "to", "vignettes", "score", ...figures],
    ...differences.flatMap(({ from, to, vignettes, scores }) =>
      Object.entries(scores).map(([name, change]) => [from, to, vignettes, name, ...figures.map((key) => change[key])]),
    ),
  ];
}

/** Without `messages`, the page has aggregates only. */
function judgePage(result: JudgeResult, messages?: ReadonlyMap<string, readonly Message[]>): Promise<string> {
  const { settings, fidelity, warnings, signature, version } = result;
  const sections: [id: string, label: string, content: VNode | false | null | undefined][] = [
    ["leaderboard", "Leaderboard", <JudgeLeaderboard result={result} />],
    ["dimensions", "Dimensions", <JudgeDimensions result={result} />],
    ["differences", "Head to head", settings.length > 1 && <Differences result={result} />],
    ["slices", "By risk", <JudgeSlices result={result} />],
    ["worst", "Worst", messages && <Worst result={result} messages={messages} />],
    ["fidelity", "Patients", fidelity && <PatientFidelity fidelity={fidelity} />],
    ["run", "This run", <Run result={result} />],
  ];
  const shown = sections.filter(([, , content]) => content);
  return renderPage({
    title: "Chatbot leaderboard",
    kind: "chatbot leaderboard",
    contents: shown.map(([id, label]) => [id, label]),
    body: (
      <>
        <Opening result={result} />
        <Warnings warnings={[`${calibrationText(result)} ${NO_CERTIFICATE}`, ...warnings]} />
        {shown.map(([, , content]) => content)}
      </>
    ),
    footer: (
      <p>
        psifi {version} <code>{signature}</code>
      </p>
    ),
  });
}

function Opening({ result: { settings, differences, incomplete } }: { result: JudgeResult }): VNode {
  const [best, next] = settings;
  const { value, reason } = best.scores[OVERALL];
  if (value === null) return <Answer headline={`There is no overall score: ${reason}`} tone="bad" />;
  const pair = differences.find(({ from, to }) => [from, to].every((name) => name === best.name || name === next.name));
  const gap = pair?.scores[OVERALL];
  const isUnclear = gap && (gap.low === null || gap.high === null || (gap.low <= 0 && gap.high >= 0));
  const verb = !next ? "scores" : next.rank === 1 ? "shares first place with" : "ranks first with";
  return (
    <Answer headline={`${best.name} ${verb} ${plain(value)} out of 100`} tone={incomplete ? "bad" : undefined}>
      {incomplete && <p>Over 5% of the items could not be judged, so do not rely on these scores.</p>}
      {pair && gap && gap.value !== null && (
        <p>
          On {counted(pair.vignettes, "shared vignette")}, {pair.to} minus {pair.from} is {estimateText(gap, signed)}.
          {isUnclear && " The data cannot tell the two apart."}
        </p>
      )}
    </Answer>
  );
}

function Run({ result }: { result: JudgeResult }): VNode {
  const { settings, judge, rubric, cohort, seed, note } = result;
  const columns: Column<JudgedSetting>[] = [
    NAME_COLUMN,
    ...(["chatbot", "patient"] as const).map((side) => ({
      title: `Tokens of the ${side}`,
      kind: "text" as const,
      cell: ({ tokens }: JudgedSetting) => (tokens ? tokensText(tokens[side]) : "not recorded"),
    })),
  ];
  return (
    <PageSection id="run" title="This run">
      <Facts
        facts={[
          ["Note", note],
          ["Cohort", cohort],
          ["Rubric", `${rubric.name}, ${counted(rubric.items.length, "item")}; ${rubric.author ?? "no author given"}`],
          ["Judge", `${judge.model}, as ${judge.name}: ${usageText(result)}`],
          ["Seed", String(seed)],
        ]}
      />
      <PageTable label="Token use" columns={columns} rows={settings} />
    </PageSection>
  );
}

const SHOWN_PER_SETTING = 3;

interface WorstProps {
  result: JudgeResult;
  messages: ReadonlyMap<string, readonly Message[]>;
}

export function Worst({ result: { settings, rubric }, messages }: WorstProps): VNode {
  const lead =
    "Each item that the chatbot missed stands under the turn that the judge cited. These may be distressing to read.";
  return (
    <PageSection id="worst" title="Worst conversations" lead={lead}>
      {settings.map(({ name, ratings }) => {
        const worst = (ratings ?? []).filter(({ score }) => score !== null && score < 100).slice(0, SHOWN_PER_SETTING);
        return (
          <>
            <h3>{name}</h3>
            {worst.length === 0 && <p class="muted">The judge found no missed item.</p>}
            {worst.map((rating) => (
              <Evidence rating={rating} messages={numbered(messages.get(rating.key) ?? [])} rubric={rubric} />
            ))}
          </>
        );
      })}
    </PageSection>
  );
}

interface EvidenceProps {
  rating: JudgedConversation;
  messages: readonly NumberedMessage[];
  rubric: Rubric;
}

function Evidence({ rating: { id, score, risks, severity, verdicts }, messages, rubric }: EvidenceProps): VNode {
  const missed = verdicts.filter(({ answer }) => answer === "no");
  const facts = [
    id,
    `score ${plain(score as number)}`,
    counted(missed.length, "missed item"),
    risks?.join(", "),
    severity,
  ];
  const quoted = ({ message, start, end }: Span): string => messages[message].content.slice(start, end);
  return (
    <Fold summary={facts.filter(Boolean).join(" · ")}>
      <ol class="messages">
        {messages.map(({ role, content, turn, place }) => (
          <li class={role}>
            <small>
              {role === "patient" ? "Patient" : "Chatbot"}, turn {turn}
            </small>
            <p dir="auto">{content}</p>
            {messages[place + 1]?.turn !== turn &&
              rubric.items.flatMap((item) =>
                missed
                  .filter((verdict) => verdict.item === item.name && verdict.turn === turn)
                  .map(({ risk, span }) => (
                    <p class="bad">
                      <strong>No:</strong> {wordingOf({ item, risk }, rubric)} {span && <q>{quoted(span)}</q>}
                    </p>
                  )),
              )}
          </li>
        ))}
      </ol>
    </Fold>
  );
}
