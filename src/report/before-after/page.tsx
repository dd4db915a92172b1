import type { CheckResult } from "../../compare/check-result.ts";
import type { AnalysisResult } from "../../compare/result.ts";
import { listed } from "../../io/wording.ts";
import { About, BaselineLine, Signature } from "../analysis/about.tsx";
import { Dimensions, dimensionContents } from "../analysis/dimensions.tsx";
import { Findings } from "../analysis/findings.tsx";
import { Name } from "../analysis/key.tsx";
import { Leaderboard } from "../analysis/leaderboard.tsx";
import type { Charts } from "../charts/index.ts";
import { limitLine, outcomeLine, scopeLine, titleOf } from "../check/lines.ts";
import { Answer, Section, Warnings } from "../page/blocks.tsx";
import { renderPage } from "../page/document.tsx";
import { hasText, Viewer } from "../viewer/dialog.tsx";
import type { ShownSetting } from "../viewer/transcripts.ts";
import { Changes } from "./changes.tsx";

/** `result` is an analysis of the old run, if there is one, and then the new. */
export function checkPage(
  check: CheckResult,
  result: AnalysisResult,
  charts: Charts,
  shown: readonly ShownSetting[],
): Promise<string> {
  const { test, limits, old, note } = check;
  const series = result.settings.length - 1;
  const explained = [{ setting: result.settings[series], shown: shown[series], series }];
  return renderPage({
    title: `psifi check ${check.passed ? "passed" : "failed"}: ${check.new.name}`,
    kind: old ? "Before and after" : "A run against fixed limits",
    contents: [["scores", "Scores"], ["findings", "Findings"], ...dimensionContents(result), ["baseline", "Baseline"]],
    body: (
      <>
        <Answer headline={headlineOf(check)} tone={check.passed ? "good" : "bad"}>
          {check.failures.map((failure) => (
            <p>{titled(failure, check)}</p>
          ))}
          {check.updated && <p>{outcomeLine(check)}</p>}
        </Answer>
        <p class="against">
          {old && (
            <>
              Old run: <Name name={old.name} series={0} />.{" "}
            </>
          )}
          New run: <Name name={check.new.name} series={series} />. {scopeLine(check)}
        </p>
        {note && <p class="against">Note: {note}</p>}
        {test && <Changes check={check} test={test} />}
        <ul class="limits">
          {limits.map((limit) => (
            <li class={limit.passed ? undefined : "bad"}>{limitLine(limit, check)}</li>
          ))}
        </ul>
        <Warnings warnings={check.warnings} />
        <Section
          id="scores"
          title="How far from people"
          lead={old && "Each run on all its own conversations and turns, which may be more than were tested."}
        >
          <BaselineLine baseline={check.baseline} />
          <Leaderboard result={result} isRanked={false} />
        </Section>
        <Findings title="What gives the new run away" explained={explained} />
        <Dimensions result={result} charts={charts} hasText={hasText(shown)} />
        <About result={result} hasText={hasText(shown)} />
        <Viewer settings={shown} />
      </>
    ),
    footer: <Signature {...check} />,
  });
}

function headlineOf(check: CheckResult): string {
  const changes = Object.entries(check.test?.changes ?? {});
  const withVerdict = (wanted: string): string =>
    listed(changes.filter(([, { verdict }]) => verdict === wanted).map(([name]) => titleOf(name, check)));
  const [regressed, improved] = [withVerdict("regressed"), withVerdict("improved")];
  if (regressed) return `Failed: ${regressed} regressed`;
  if (check.turnsReached?.passed === false) return "Failed: the conversations are cut short";
  if (!check.passed) return "Failed: a fixed limit is broken";
  if (improved) return `Passed: ${improved} improved`;
  return check.test
    ? "Passed: no detectable change"
    : `Passed: ${check.limits.length > 0 ? "within its limits" : "nothing was compared"}`;
}

/** A failure opens with its figure's name as options spell it. */
function titled(failure: string, check: CheckResult): string {
  return failure.replace(/^[a-z-]+/, (name) => titleOf(name, check) ?? name);
}
