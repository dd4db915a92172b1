import { agreement as runAgreement } from "./agreement/agreement.ts";
import { analyze as runAnalyze } from "./analyze/analyze.ts";
import { audit as runAudit } from "./audit/audit.ts";
import { blind as runBlind } from "./blind/blind.ts";
import { blindResults as runBlindResults } from "./blind/results.ts";
import { check as runCheck } from "./check/check.ts";
import { withConfig } from "./config/library.ts";
import { getCorpus as runGetCorpus } from "./corpus/corpus.ts";
import { history as runHistory } from "./history/history.ts";
import { init as runInit } from "./init/init.ts";
import { inspect as runInspect } from "./inspect/inspect.ts";
import { judge as runJudge } from "./judge/judge.ts";
import { label as runLabel } from "./label/label.ts";
import { vignettes as runVignettes } from "./simulate/cohort/vignettes.ts";
import { simulate as runSimulate } from "./simulate/simulate.ts";
import { fingerprint as runFingerprint } from "./snapshot/snapshot.ts";

export type { AgreementOptions } from "./agreement/agreement.ts";
export type { AnalyzeOptions } from "./analyze/analyze.ts";
export type { AuditOptions } from "./audit/audit.ts";
export type { AuditLimit, AuditRate, AuditResult } from "./audit/result.ts";
export type { BlindOptions, BlindStudy } from "./blind/blind.ts";
export type { BlindResults, BlindResultsOptions } from "./blind/results.ts";
export type { CheckOptions } from "./check/check.ts";
export type {
  Account,
  Change,
  ChangeOutcome,
  CheckResult,
  Coverage,
  Limit,
  RegressionTest,
  Verdict,
} from "./check/result.ts";
export type { ConfigOptions } from "./config/library.ts";
export { type CorpusList, type CorpusResult, type GetCorpusOptions, listCorpora } from "./corpus/corpus.ts";
export type { AnalysisResult, SettingResult } from "./findings/analysis.ts";
export type { Finding } from "./findings/finding.ts";
export type { HistoryOptions } from "./history/history.ts";
export type { HistoryResult, HistoryStep, HistoryVersion } from "./history/result.ts";
export type { InitOptions, InitResult } from "./init/init.ts";
export type { InspectOptions, InspectResult } from "./inspect/inspect.ts";
export type { IntegrityFault, TopicName } from "./instruments/habits/habits.ts";
export type { Distrust } from "./instruments/habits/integrity.ts";
export type { DimensionName, ScoreName } from "./instruments/registry.ts";
export type { Stats } from "./instruments/stats.ts";
export { PsifiError } from "./io/errors.ts";
export type { JudgeOptions } from "./judge/judge.ts";
export type { JudgeResult } from "./judge/result.ts";
export type { LabelOptions, LabelResult } from "./label/label.ts";
export type { Score, Scores } from "./scoring/result.ts";
export type { VignettesOptions, VignettesResult } from "./simulate/cohort/vignettes.ts";
export type { SimulationResult } from "./simulate/result.ts";
export type { SimulateOptions } from "./simulate/simulate.ts";
export type { FingerprintOptions, FingerprintResult } from "./snapshot/snapshot.ts";
export type { ConversationInput } from "./transcripts/conversation.ts";
export type { Input } from "./transcripts/reading.ts";

const commands = async () => (await import("./cli/commands.ts")).COMMANDS.map((create) => create());

/** Scores and ranks settings against real people, and says what gives each away. */
const analyze = withConfig("analyze", runAnalyze, commands);
/** Tests whether a new run is less like people than an old one. A check that cannot be made throws. */
const check = withConfig("check", runCheck, commands);
/** Sets up a gate in the working folder, and replaces no file. */
const init = withConfig("init", runInit, commands);
/** Follows one simulator through its versions, oldest first. */
const history = withConfig("history", runHistory, commands);
/** Writes a page on which raters judge excerpts of each setting and of real people. */
const blind = withConfig("blind", runBlind, commands);
/** Reads the raters' answers against the study's key. */
const blindResults = withConfig("blind", runBlindResults, commands);
/** Shows what was read, as whom, and what was dropped. */
const inspect = withConfig("inspect", runInspect, commands);
/** Reduces transcripts to numbers, with no text, and saves them. */
const fingerprint = withConfig("fingerprint", runFingerprint, commands);
/** Labels every patient turn. */
const label = withConfig("label", runLabel, commands);
/** Measures how well raters, labelers and judges agree. */
const agreement = withConfig("agreement", runAgreement, commands);
/** Puts a baseline's text in the user's cache. */
const getCorpus = withConfig("corpus get", runGetCorpus, commands);
/** Draws a seeded, balanced cohort of patients. */
const vignettes = withConfig("vignettes", runVignettes, commands);
/** Has every patient talk to every chatbot, over a cohort. */
const simulate = withConfig("simulate", runSimulate, commands);
/** Has an LLM check that simulated patients keep to their profiles. */
const audit = withConfig("audit", runAudit, commands);
/** Has an LLM rate the chatbot in transcripts against a rubric. */
const judge = withConfig("judge", runJudge, commands);

export {
  agreement,
  analyze,
  audit,
  blind,
  blindResults,
  check,
  fingerprint,
  getCorpus,
  history,
  init,
  inspect,
  judge,
  label,
  simulate,
  vignettes,
};
