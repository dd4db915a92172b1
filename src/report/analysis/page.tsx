import type { AnalysisResult } from "../../compare/result.ts";
import { listed } from "../../io/wording.ts";
import type { Charts } from "../charts/index.ts";
import { Warnings } from "../page/blocks.tsx";
import { renderPage } from "../page/document.tsx";
import { hasText, Viewer } from "../viewer/dialog.tsx";
import type { ShownSetting } from "../viewer/transcripts.ts";
import { About, BaselineLine, Signature } from "./about.tsx";
import { Dimensions, dimensionContents } from "./dimensions.tsx";
import { Findings } from "./findings.tsx";
import { Leaderboard } from "./leaderboard.tsx";
import { OverlapSection } from "./overlap.tsx";
import { Slices } from "./slices.tsx";
import { Summary } from "./summary.tsx";

export function analysisPage(result: AnalysisResult, charts: Charts, shown: readonly ShownSetting[]): Promise<string> {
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
        <About result={result} hasText={hasText(shown)} />
        <Viewer settings={shown} />
      </>
    ),
    footer: <Signature {...result} />,
  });
}
