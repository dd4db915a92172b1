import { asList } from "../fingerprint/plan.ts";
import { groupedInOrder } from "../io/grouping.ts";
import { VERSION } from "../io/installation.ts";
import { counted } from "../io/wording.ts";
import { modelOf } from "../llm/endpoint.ts";
import {
  guardRatingOutputs,
  isTooOftenUnjudged,
  planSubjects,
  type RatingInput,
  type RatingRunOptions,
  rateSubjects,
  readSubjects,
} from "../rating/run.ts";
import { writeSheet } from "../rating/sheet.ts";
import { sharedCohort } from "../rating/subjects.ts";
import type { Input } from "../transcripts/reading.ts";
import { type AskedLimit, type AuditLimitOptions, heldToLimits, testableLimits } from "./limits.ts";
import { type ProfiledSubject, type ProfileOptions, withProfiles } from "./profiles.ts";
import { AUDIT_SHEET_WORDING, auditCase, auditorName } from "./questions.ts";
import { auditedSetting } from "./rates.ts";
import type { AuditPlan, AuditResult } from "./result.ts";
import { auditAsJunit, auditAsMarkdown } from "./text.ts";

export type { AuditResult } from "./result.ts";

export interface AuditOptions extends RatingRunOptions, ProfileOptions, AuditLimitOptions {
  /** A file for JUnit XML. */
  junit?: string;
  /** A file for a Markdown summary. */
  markdown?: string;
}

interface Prepared extends RatingInput {
  name: string;
  subjects: ProfiledSubject[];
  limits: AskedLimit[];
}

/** Has an LLM check that the patient in each conversation keeps to its profile, its own words, its role and its schedule. */
export async function audit(inputs: Input | readonly Input[], options: AuditOptions): Promise<AuditResult> {
  const { junit, markdown, text = true } = options;
  const write = await guardRatingOutputs("audit", inputs, options, ["rates.csv", "verdicts.csv"]);
  const { name, calibration, subjects, limits: asked, warnings } = await prepare(inputs, options);
  const { rated, usage, warnings: llmWarnings } = await rateSubjects(subjects, auditCase, "Auditing", options);

  const settings = [...groupedInOrder(rated, ({ setting }) => setting)].map((setting) => auditedSetting(...setting));
  const limits = heldToLimits(settings, asked);
  const incomplete = isTooOftenUnjudged(rated.flatMap(({ verdicts }) => verdicts));
  const unreached = settings.reduce((total, { disclosures }) => total + disclosures["not-reached"], 0);
  const tooShort = `The conversations ended before the turn of ${counted(unreached, "disclosure")}, which no rate counts. Simulate more turns.`;
  const cohort = sharedCohort(subjects);
  const model = modelOf(options);
  const result: AuditResult = {
    kind: "audit",
    schema: 1,
    version: VERSION,
    signature: [`${name}:${model}`, ...(cohort ? [`cohort:${cohort}`] : [])].join("|"),
    note: options.note ?? null,
    cohort,
    auditor: { name, model, usage },
    calibration,
    settings: text ? settings : settings.map((setting) => ({ ...setting, audits: null })),
    limits,
    incomplete,
    passed: !incomplete && limits.every(({ passed }) => passed),
    warnings: [...warnings, ...llmWarnings, ...(unreached > 0 ? [tooShort] : [])],
  };

  const report =
    options.out === undefined ? [] : await (await import("./page.tsx")).auditFiles(result, text ? rated : null);
  await write(report, [
    ...(junit === undefined ? [] : [[junit, auditAsJunit(result)] as const]),
    ...(markdown === undefined ? [] : [[markdown, auditAsMarkdown(result)] as const]),
  ]);
  await writeSheet(rated, AUDIT_SHEET_WORDING, name, options);
  return result;
}

/** The calls and tokens that `audit` still needs. Sends and writes nothing. */
export async function planAudit(inputs: Input | readonly Input[], options: AuditOptions): Promise<AuditPlan> {
  const { subjects, warnings } = await prepare(inputs, options);
  const { plan } = await planSubjects(subjects, auditCase, options);
  return { kind: "audit-plan", schema: 1, ...plan, warnings };
}

async function prepare(inputs: Input | readonly Input[], options: AuditOptions): Promise<Prepared> {
  const name = auditorName(options);
  const read = await readSubjects(asList(inputs), name, options);
  const { cases: subjects, warnings } = await withProfiles(read.subjects, asList(inputs), options);
  const limits = testableLimits(options, subjects);
  return { name, calibration: read.calibration, subjects, limits, warnings: [...read.warnings, ...warnings] };
}
