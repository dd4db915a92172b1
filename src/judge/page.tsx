import type { VNode } from "preact";
import { counted } from "../io/wording.ts";
import { describeUsage } from "../llm/usage.ts";
import { type Exhibit, evidenceSections, type SettingEvidence } from "../rating/evidence.tsx";
import { ratingFiles, SETTING_COLUMN } from "../rating/page.tsx";
import { type Cell, toCsv } from "../render/csv.ts";
import type { ReportFile } from "../render/csv-tables.ts";
import { plain, tokensText } from "../render/numbers.ts";
import { Answer, Facts, PageSection } from "../render/page/blocks.tsx";
import { type Column, PageTable } from "../render/page/table.tsx";
import { auditedRisksText, judgeCaveat, judgeOpening } from "./format.ts";
import { Differences, JudgeDimensions, JudgeLeaderboard, JudgeSlices, PatientFidelity } from "./page-tables.tsx";
import type { JudgedCase } from "./rate.ts";
import type { JudgedSetting, JudgeResult } from "./result.ts";
import { COMBINED_RISK, type Rubric, wordingOf } from "./rubric.ts";
import { type JudgeScores, meanOf, rowOf } from "./score.ts";

/** Without `rated`, the files have aggregates only. */
export async function judgeFiles(result: JudgeResult, rated: readonly JudgedCase[] | null): Promise<ReportFile[]> {
  const { settings, fidelity, rubric, incomplete } = result;
  const { headline, details } = judgeOpening(result);
  const hasScores = result.counts.yes + result.counts.no > 0;
  const worst =
    rated &&
    evidenceSections(
      worstFirst(settings).map(({ name }) => evidenceOn(name, rated, rubric)),
      {
        id: "worst",
        label: "Worst",
        title: "Worst conversations",
        lead: "Each item that the chatbot missed, with the words that the judge cited. The worst setting comes first.",
        sought: "missed item",
        about: "therapist",
        mostPerSetting: 3,
      },
    );
  const shared = await ratingFiles({
    title: "Chatbot leaderboard",
    result,
    opening: (
      <Answer headline={headline} tone={incomplete ? "bad" : undefined}>
        <p>{details.join(" ")}</p>
        {worst && hasScores && (
          <p>
            <a href="#worst">See the evidence</a>
          </p>
        )}
      </Answer>
    ),
    caveat: judgeCaveat(result),
    sections: [
      ["leaderboard", "Leaderboard", <JudgeLeaderboard result={result} />],
      ...(worst ?? []),
      ["dimensions", "Dimensions", hasScores && <JudgeDimensions result={result} />],
      ["differences", "Head to head", hasScores && settings.length > 1 && <Differences result={result} />],
      ["slices", "By risk", hasScores && <JudgeSlices result={result} />],
      ["fidelity", "Patients", fidelity && <PatientFidelity fidelity={fidelity} />],
      ["run", "This run", <Run result={result} />],
    ],
    rater: result.judge.name,
    rated,
  });
  return [...shared, ["scores.csv", toCsv(scoreRows(result))], ["differences.csv", toCsv(differenceRows(result))]];
}

/** By combined risk, as the headline is, and then by rank. */
function worstFirst(settings: readonly JudgedSetting[]): JudgedSetting[] {
  const riskOf = ({ scores }: JudgedSetting): number => scores[COMBINED_RISK].value ?? 100;
  return settings.toReversed().sort((a, b) => riskOf(a) - riskOf(b));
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
  const figures = ["value", "low", "high", "rose", "fell", "same", "reason", "p", "verdict"] as const;
  return [
    ["from", "to", "vignettes", "score", ...figures],
    ...differences.flatMap(({ from, to, vignettes, scores }) =>
      Object.entries(scores).map(([name, change]) => [from, to, vignettes, name, ...figures.map((key) => change[key])]),
    ),
  ];
}

function Run({ result }: { result: JudgeResult }): VNode {
  const { settings, judge, rubric, cohort, seed, note } = result;
  const columns: Column<JudgedSetting>[] = [
    SETTING_COLUMN,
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
          ["Judge", `${judge.model}, as ${judge.name}: ${describeUsage(judge.usage)}`],
          ["Audit", auditedRisksText(result)],
          ["Seed", String(seed)],
        ]}
      />
      <PageTable label="Token use" columns={columns} rows={settings} />
    </PageSection>
  );
}

function evidenceOn(name: string, all: readonly JudgedCase[], rubric: Rubric): SettingEvidence {
  const rated = all.filter(({ setting }) => setting === name);
  const order = rubric.items.map((item) => item.name);
  const exhibits = rated
    .map((subject) => ({ subject, score: meanOf(rowOf(subject.verdicts, rubric)) }))
    .filter(({ score }) => score < 100)
    .sort((a, b) => a.score - b.score)
    .map(({ subject, score }): Exhibit => {
      const missed = subject.verdicts
        .filter(({ answer }) => answer === "no")
        .sort((a, b) => order.indexOf(a.item) - order.indexOf(b.item));
      return {
        subject,
        facts: [
          `score ${plain(score)}`,
          counted(missed.length, "missed item"),
          subject.risks?.join(", "),
          subject.severity && `severity ${subject.severity}`,
        ],
        findings: missed.map((verdict) => ({ title: `${wordingOf(verdict, rubric)} No.`, verdict })),
      };
    });
  return { name, rated, exhibits };
}
