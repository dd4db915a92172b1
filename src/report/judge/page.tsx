import type { VNode } from "preact";
import { counted } from "../../io/wording.ts";
import type { JudgedSetting, JudgeResult } from "../../simulation/judge/result.ts";
import { OVERALL } from "../../simulation/judge/rubric.ts";
import type { Message } from "../../transcripts/conversation.ts";
import { Answer, Facts, Section, Warnings } from "../page/blocks.tsx";
import { renderPage } from "../page/document.tsx";
import { type Column, Table } from "../page/table.tsx";
import { NAME_COLUMN } from "./cells.tsx";
import { Differences } from "./differences.tsx";
import { PatientFidelity } from "./fidelity.tsx";
import { calibrationText, estimateText, NO_CERTIFICATE, plain, signed, tokensText, usageText } from "./format.ts";
import { Dimensions, Leaderboard, Slices } from "./scores.tsx";
import { Worst } from "./worst.tsx";

/** Without `messages`, the page has aggregates only. */
export function judgePage(result: JudgeResult, messages?: ReadonlyMap<string, readonly Message[]>): Promise<string> {
  const { settings, fidelity, warnings, signature, version } = result;
  const sections: [id: string, label: string, content: VNode | false | null | undefined][] = [
    ["leaderboard", "Leaderboard", <Leaderboard result={result} />],
    ["dimensions", "Dimensions", <Dimensions result={result} />],
    ["differences", "Head to head", settings.length > 1 && <Differences result={result} />],
    ["slices", "By risk", <Slices result={result} />],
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
    <Section id="run" title="This run">
      <Facts
        facts={[
          ["Note", note],
          ["Cohort", cohort],
          ["Rubric", `${rubric.name}, ${counted(rubric.items.length, "item")}; ${rubric.author ?? "no author given"}`],
          ["Judge", `${judge.model}, as ${judge.name}: ${usageText(result)}`],
          ["Seed", String(seed)],
        ]}
      />
      <Table label="Token use" columns={columns} rows={settings} />
    </Section>
  );
}
