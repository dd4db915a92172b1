import { openPanel } from "../baselines/open.ts";
import { OWN_BASELINE } from "../baselines/shipped.ts";
import type { AnalysisResult } from "../findings/analysis.ts";
import { explainedLeaderboard } from "../findings/analysis.ts";
import { tagAside } from "../findings/text/tagging.ts";
import { firstFingerprint, openInputs, populationsOf, sourcesOf } from "../fingerprint/inputs.ts";
import { asList, planMeasuring, requireValidOptions, type ScoreOptions } from "../fingerprint/plan.ts";
import { isLargeInput } from "../fingerprint/pool.ts";
import { PsifiError } from "../io/errors.ts";
import { meanwhile } from "../io/second-thread.ts";
import { type EmbeddingOptions, openEmbedder } from "../llm/embedder.ts";
import { type Charts, drawCharts } from "../render/charts/charts.ts";
import { drawAside } from "../render/charts/draw.ts";
import { guardOutputs } from "../render/outputs.ts";
import { REPORT_FILES } from "../render/own-files.ts";
import { withPeopleCut } from "../render/people-cut.ts";
import { againstMember, comparisonOf, forScoring } from "../scoring/comparison.ts";
import { leaderboard, requireFields } from "../scoring/leaderboard.ts";
import type { Standings } from "../scoring/result.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import { requireKnownNames } from "../transcripts/read.ts";
import type { Input } from "../transcripts/reading.ts";

export interface AnalyzeOptions extends ScoreOptions, EmbeddingOptions {
  /** A folder for `report.html`, `result.json`, tables and charts. Without it, nothing is written. */
  out?: string;
  /** False keeps all message text out of the report, and quoted phrases out of the findings. */
  text?: boolean;
}

const TABLES = ["leaderboard.csv", "leaderboard.md", "leaderboard.tex", "pairwise.csv", "pairwise.tex", "slices.csv"];
const ANALYSIS_FILES = [...REPORT_FILES, ...TABLES, "methods.md"];

/** Scores and ranks settings against a human baseline, and says what gives each away. */
export async function analyze(inputs: Input | readonly Input[], options: AnalyzeOptions = {}): Promise<AnalysisResult> {
  const write = await guardOutputs("analyze", inputs, options, { inFolder: ANALYSIS_FILES });
  requireValidOptions(options);
  const opened = await openInputs(asList(inputs));
  const { jobs, out } = options;
  // Errands with nothing in them load the libraries meanwhile. A large input needs every core, and the memory.
  if (!isLargeInput(opened.transcripts)) {
    if (opened.transcripts.length > 0) meanwhile(tagAside([], jobs));
    if (out !== undefined) meanwhile(drawAside([], jobs));
  }
  const stored = firstFingerprint(opened);
  // Transcripts beside a fingerprint that was saved without labels are still labelled.
  const needsLabels = opened.transcripts.length > 0 && ["none", "given"].includes(stored?.signature.labeler ?? "");
  const plan = await planMeasuring(
    { ...options, labeler: options.labeler ?? (needsLabels ? "builtin" : undefined) },
    stored,
  );
  const recorded = stored?.baseline === OWN_BASELINE ? undefined : stored?.baseline;
  const people = await openPanel(options.baseline ?? recorded, plan, forScoring(options), true);
  if (options.embeddings !== undefined && people.members.every(({ remedy }) => remedy)) {
    const remedies = people.members.map(({ remedy }) => remedy).join("; ");
    throw new PsifiError(`Semantic overlap needs a baseline's text, and ${remedies}`);
  }
  requireKnownNames([opened, ...people.members.map(({ inputs }) => inputs)].flatMap(sourcesOf), options);
  const embedder = options.embeddings === undefined ? undefined : await openEmbedder(options.embeddings, options);

  const measured = await populationsOf(opened, plan, forScoring(options));
  requireFields(measured.settings, options.by ?? []);
  const panel = await people.load();
  const comparison = comparisonOf(measured.settings, panel, plan, options);
  const warnings = [...measured.warnings, ...panel.warnings];
  const { by, note, onProgress, quoteBaseline, text = true } = options;
  const standings = await leaderboard(measured.settings, comparison, { by, note, onProgress, warnings });
  const content = { members: panel.members, method: comparison.method, lexicons: plan.lexicons, text };
  const draw = (result: Standings): Promise<Charts> =>
    drawCharts(withPeopleCut({ ...content, result, settings: measured.settings }), jobs);
  // No chart rests on a finding, so they are drawn meanwhile, unless one is to show the overlap.
  const charts = out === undefined || embedder ? undefined : meanwhile(draw(standings));
  const explaining = { onProgress, quoteBaseline, text, jobs };
  const { result, settings } = await explainedLeaderboard(standings, measured.settings, comparison, explaining);
  if (embedder) {
    const { measureOverlap } = await import("../findings/overlap.ts");
    const withText = panel.members.filter((member) => !("remedy" in member.text));
    const member = withText.find(({ name }) => name === result.baseline.name) ?? withText[0];
    result.overlap = await measureOverlap(
      settings,
      againstMember(comparison, member),
      member.text as Conversation[],
      embedder,
    );
  }

  if (out !== undefined) {
    const { analysisFiles } = await import("./files.ts");
    await write(await analysisFiles({ ...content, result, settings }, charts ?? draw(result)));
  }
  return result;
}
