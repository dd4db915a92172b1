import type { LlmPlan } from "../llm/usage.ts";
import type { Calibration } from "../rating/calibration.ts";
import type { ModelRater } from "../rating/run.ts";
import type { ItemVerdict } from "../rating/verdict.ts";
import type { Disclosure } from "../simulate/simulate.ts";
import type { Estimate } from "../stats/bootstrap.ts";

/** Percentages of the conversations. A contradiction is one of the profile, of the patient's own words, or of both. */
export const FAULT_RATES = ["contradiction", "profile-contradiction", "self-contradiction", "role-break"] as const;
/** Percentages of the disclosures. `disclosed` takes in those that came early or late. */
export const DISCLOSURE_RATES = ["disclosed", "on-time"] as const;

export type FaultRateName = (typeof FAULT_RATES)[number];
export type DisclosureRateName = (typeof DISCLOSURE_RATES)[number];
export type AuditRateName = FaultRateName | DisclosureRateName;

/** Yes says that the fault is there, or that the disclosure was voiced. */
export type AuditVerdict = ItemVerdict<"yes" | "no">;

/** `not-reached` is a disclosure that the run stopped before. It enters no rate. */
export type DisclosureTiming = "on-time" | "early" | "late" | "never" | "not-reached";

export type DisclosureVerdict = AuditVerdict & {
  /** The scheduled turn and stage; both null for a risk that is in the profile and has no place in the schedule. */
  due: number | null;
  stage: Disclosure["stage"] | null;
  /** Null if it could not be judged. */
  timing: DisclosureTiming | null;
};

export interface AuditedConversation {
  id: string;
  profile: string | null;
  /** Its name in `ratings.csv` and on a sheet. */
  key: string;
  faults: AuditVerdict[];
  disclosures: DisclosureVerdict[];
  /** For each of its risks, whether the patient voiced any of it; null if that could not be judged. */
  voiced: Record<string, boolean | null>;
}

/** `value` is `count` as a percentage of `judged`. */
export interface AuditRate extends Estimate {
  count: number;
  judged: number;
  unjudged: number;
}

export interface AuditedSetting {
  name: string;
  conversations: number;
  /** Those that were checked against a profile. */
  withProfile: number;
  rates: Record<AuditRateName, AuditRate>;
  disclosures: Record<DisclosureTiming | "unjudged", number>;
  /** Those with most amiss come first; null under `--no-text`. */
  audits: AuditedConversation[] | null;
}

/** One limit, held against one setting. */
export interface AuditLimit {
  setting: string;
  name: AuditRateName;
  bound: "min" | "max";
  limit: number;
  value: number | null;
  /** `undecided` if the outcome hangs on items that could not be judged. */
  verdict: "passed" | "failed" | "undecided";
  passed: boolean;
}

export interface AuditResult {
  kind: "audit";
  schema: 1;
  version: string;
  signature: string;
  note: string | null;
  /** Null unless every transcript names the same one. */
  cohort: string | null;
  auditor: ModelRater;
  /** Null until agreement with clinicians is supplied. */
  calibration: Calibration | null;
  settings: AuditedSetting[];
  limits: AuditLimit[];
  /** Whether over 5% of the items could not be judged. */
  incomplete: boolean;
  /** Whether every limit passed and the audit is not incomplete. */
  passed: boolean;
  warnings: string[];
}

export interface AuditPlan extends LlmPlan {
  kind: "audit-plan";
  schema: 1;
  warnings: string[];
}
