import { PsifiError } from "../io/errors.ts";
import { groupedInOrder } from "../io/grouping.ts";
import { counted, listed } from "../io/wording.ts";
import { HOW_TO_GIVE_PROFILES, type ProfiledSubject } from "./profiles.ts";
import {
  type AuditedSetting,
  type AuditLimit,
  type AuditRateName,
  DISCLOSURE_RATES,
  type DisclosureRateName,
  FAULT_RATES,
  type FaultRateName,
} from "./result.ts";

/** Percentages. Every setting must keep to each. */
export interface AuditLimitOptions {
  /** Floors, such as `{ disclosed: 90 }`. */
  min?: Partial<Record<DisclosureRateName, number>>;
  /** Ceilings, such as `{ contradiction: 5 }`. */
  max?: Partial<Record<FaultRateName, number>>;
}

export type AskedLimit = Pick<AuditLimit, "name" | "bound" | "limit">;

const RATES_FOR = { min: DISCLOSURE_RATES, max: FAULT_RATES };
const ROUNDING = 1e-9;

/** Refuses, before any call is paid for, a limit that is misspelt or that these conversations cannot test. */
export function testableLimits(options: AuditLimitOptions, cases: readonly ProfiledSubject[]): AskedLimit[] {
  const unknown = cases.filter(({ description }) => !description).length;
  const unscheduled = [...groupedInOrder(cases, ({ setting }) => setting)]
    .filter(([, own]) => own.every(({ planned }) => planned.length === 0))
    .map(([setting]) => setting);
  return (["min", "max"] as const).flatMap((bound) =>
    Object.entries(options[bound] ?? {}).map(([given, limit]) => {
      const name = given as AuditRateName;
      const names: readonly string[] = RATES_FOR[bound];
      if (!names.includes(name)) throw new PsifiError(`--${bound} takes ${listed(names, "or")}, not "${name}".`);
      if (!(typeof limit === "number" && limit >= 0 && limit <= 100)) {
        throw new PsifiError(`--${bound} ${name} must be from 0 to 100; it is ${limit}.`);
      }
      const refuse = (cause: string): never => {
        throw new PsifiError(`Cannot test --${bound} ${name}: ${cause}. ${HOW_TO_GIVE_PROFILES}`);
      };
      if (bound === "min" && unscheduled.length > 0) refuse(`no disclosure is scheduled in ${listed(unscheduled)}`);
      if (unknown > 0 && (name === "contradiction" || name === "profile-contradiction")) {
        refuse(`no profile was found for ${counted(unknown, "conversation")}`);
      }
      return { name, bound, limit };
    }),
  );
}

/** A limit passes only if it would hold with every unjudged item against it, and fails only if none could save it. */
export function heldToLimits(settings: readonly AuditedSetting[], limits: readonly AskedLimit[]): AuditLimit[] {
  return settings.flatMap(({ name: setting, rates }) =>
    limits.map(({ name, bound, limit }): AuditLimit => {
      const { value, count, judged, unjudged } = rates[name];
      const extremes =
        judged + unjudged > 0 ? [count, count + unjudged].map((each) => (100 * each) / (judged + unjudged)) : [];
      const kept = extremes.map((rate) => (bound === "min" ? rate >= limit - ROUNDING : rate <= limit + ROUNDING));
      const verdict = value === null || kept[0] !== kept[1] ? "undecided" : kept[0] ? "passed" : "failed";
      return { setting, name, bound, limit, value, verdict, passed: verdict === "passed" };
    }),
  );
}
