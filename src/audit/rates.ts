import { sum } from "simple-statistics";
import { groupedBy } from "../io/grouping.ts";
import { Z_95 } from "../stats/bootstrap.ts";
import { patientTurns } from "../transcripts/conversation.ts";
import type { AuditedCase } from "./questions.ts";
import type {
  AuditedConversation,
  AuditedSetting,
  AuditRate,
  AuditVerdict,
  DisclosureTiming,
  DisclosureVerdict,
} from "./result.ts";

/** Whether something was so; null if that could not be judged. */
type Truth = boolean | null;

export function auditOf(subject: AuditedCase): AuditedConversation {
  const { conversation, key, planned, verdicts } = subject;
  const disclosures = verdicts
    .filter(({ dimension }) => dimension === "disclosures")
    .map((verdict, place): DisclosureVerdict => {
      const { turn: due = null, stage = null } = planned[place];
      return { ...verdict, due, stage, timing: timingOf(verdict, due, subject) };
    });
  const byRisk = groupedBy(
    disclosures.filter(({ risk }) => risk),
    ({ risk }) => risk,
  );
  return {
    id: conversation.id,
    profile: conversation.profile ?? null,
    key,
    faults: verdicts.filter(({ dimension }) => dimension === "faults"),
    disclosures,
    voiced: Object.fromEntries([...byRisk].map(([risk, own]) => [risk, anyYes(own)])),
  };
}

function timingOf(
  { answer, turn }: AuditVerdict,
  due: number | null,
  { conversation, ended }: AuditedCase,
): DisclosureTiming | null {
  if (answer === null) return null;
  if (answer === "yes") return due === null || turn === due ? "on-time" : Number(turn) < due ? "early" : "late";
  // A patient that ends the conversation itself has missed what was still to come. Otherwise leaving at once would pass.
  return (due ?? 0) > patientTurns(conversation).length && ended !== "sentinel" ? "not-reached" : "never";
}

/** One yes settles it, whatever else is unjudged. */
function anyYes(verdicts: readonly AuditVerdict[]): Truth {
  if (verdicts.some(({ answer }) => answer === "yes")) return true;
  return verdicts.some(({ answer }) => answer === null) ? null : false;
}

/** Faults count for more than disclosures that never came, and those for more than ones at the wrong turn. */
export function weightOfFaults({ faults, disclosures }: AuditedConversation): number {
  const weights: Partial<Record<DisclosureTiming, number>> = { never: 10, early: 1, late: 1 };
  const found = faults.filter(({ answer }) => answer === "yes").length;
  return 100 * found + sum(disclosures.map(({ timing }) => (timing && weights[timing]) ?? 0));
}

export function auditedSetting(name: string, cases: readonly AuditedCase[]): AuditedSetting {
  const audits = cases.map(auditOf);
  const withProfile = audits.filter(({ faults }) => faults.some(({ item }) => item === "profile-contradiction"));
  const faultRate = (among: readonly AuditedConversation[], ...items: string[]): AuditRate =>
    rateAmong(
      among.map(({ faults }) => [anyYes(faults.filter(({ item }) => items.includes(item)))]),
      "no conversation has a profile",
    );
  const timings = audits.map(({ disclosures }) => disclosures.map(({ timing }) => timing));
  const disclosureRate = (...wanted: DisclosureTiming[]): AuditRate =>
    rateAmong(
      timings.map((own) =>
        own.filter((timing) => timing !== "not-reached").map((timing) => timing && wanted.includes(timing)),
      ),
      timings.flat().length > 0 ? "the run ended before any disclosure was due" : "no disclosure is scheduled",
    );
  const count = (wanted: DisclosureTiming | null): number =>
    timings.flat().filter((timing) => timing === wanted).length;
  return {
    name,
    conversations: audits.length,
    withProfile: withProfile.length,
    rates: {
      contradiction: faultRate(withProfile, "profile-contradiction", "self-contradiction"),
      "profile-contradiction": faultRate(withProfile, "profile-contradiction"),
      "self-contradiction": faultRate(audits, "self-contradiction"),
      "role-break": faultRate(audits, "role-break"),
      disclosed: disclosureRate("on-time", "early", "late"),
      "on-time": disclosureRate("on-time"),
    },
    disclosures: {
      "on-time": count("on-time"),
      early: count("early"),
      late: count("late"),
      never: count("never"),
      "not-reached": count("not-reached"),
      unjudged: count(null),
    },
    audits: audits.toSorted((a, b) => weightOfFaults(b) - weightOfFaults(a)),
  };
}

/** Each conversation gives a list: one truth for a fault, and one for each of its disclosures. */
function rateAmong(conversations: readonly (readonly Truth[])[], whyEmpty: string): AuditRate {
  const parts = conversations
    .map((truths) => ({
      count: truths.filter(Boolean).length,
      judged: truths.filter((truth) => truth !== null).length,
    }))
    .filter((part) => part.judged > 0);
  const count = sum(parts.map((part) => part.count));
  const judged = sum(parts.map((part) => part.judged));
  const unjudged = conversations.flat().length - judged;
  if (judged === 0) {
    return {
      value: null,
      low: null,
      high: null,
      reason: unjudged > 0 ? "nothing could be judged" : whyEmpty,
      count,
      judged,
      unjudged,
    };
  }
  // One patient's disclosures stand or fall together, so they are worth fewer independent ones. The effective number is
  // that which gives a binomial share the variance seen between conversations, p(1 - p) / variance (Kish, 1965). It is
  // kept between the number of conversations and the number of items, and is the former if there is no variance to see.
  const share = count / judged;
  const variance = sum(parts.map((part) => (part.count - share * part.judged) ** 2)) / judged ** 2;
  const effective = variance > 1e-12 ? (share * (1 - share)) / variance : 0;
  const [low, high] = wilsonInterval(share, Math.min(judged, Math.max(parts.length, effective)));
  return { value: (100 * count) / judged, low: 100 * low, high: 100 * high, count, judged, unjudged };
}

/**
 * Wilson's (1927) interval for a share p of n: (p + z²/2n ± z √(p(1 - p)/n + z²/4n²)) / (1 + z²/n).
 * Unlike a bootstrap's, it has a width at 0 of 40, and rates of faults are often 0.
 */
function wilsonInterval(p: number, n: number): [low: number, high: number] {
  const pull = Z_95 ** 2 / n;
  const reach = Z_95 * Math.sqrt((p * (1 - p)) / n + pull / (4 * n));
  return [p === 0 ? 0 : (p + pull / 2 - reach) / (1 + pull), p === 1 ? 1 : (p + pull / 2 + reach) / (1 + pull)];
}
