import { groupedBy } from "../../compare/agreement/figures.ts";
import { counted, listed } from "../../io/wording.ts";
import { tallied } from "../tally.ts";
import type { JudgedCase } from "./case.ts";
import { isIncomplete } from "./leaderboard.ts";
import type { JudgedSetting } from "./result.ts";

export function judgeWarnings(cases: readonly JudgedCase[], settings: readonly JudgedSetting[]): string[] {
  const verdicts = cases.flatMap((subject) => subject.verdicts);
  const reasons = verdicts.flatMap((verdict) => (verdict.answer === null ? verdict.reason : []));
  const thin = settings.filter(({ counts }) => isIncomplete(counts)).map(({ name }) => name);
  const cohorts = [...new Set(settings.flatMap((setting) => setting.cohorts))];
  const vignettes = [...groupedBy(cases, ({ setting }) => setting).values()].map((own) =>
    JSON.stringify([...new Set(own.map(({ conversation }) => conversation.profile))].sort()),
  );
  const screened = cases.filter(({ isScreened }) => isScreened).length;
  const patients = new Set(cases.flatMap(({ patientConfig }) => patientConfig ?? []));
  return [
    reasons.length > 0 &&
      `${reasons.length.toLocaleString("en-US")} of ${counted(verdicts.length, "item")} could not be judged, and ` +
        `no score counts them: ${tallied(reasons)}. Run the command again to retry only those.`,
    thin.length > 0 && `Over 5% of the items are unjudged for ${listed(thin)}, so those scores may be biased.`,
    cohorts.length > 1 &&
      `The transcripts come from different cohorts (${listed(cohorts)}), so ranks compare unlike things.`,
    cohorts.length <= 1 &&
      new Set(vignettes).size > 1 &&
      "The settings do not all have the same vignettes. Trust the paired differences over the ranks.",
    patients.size > 1 && "The settings have different patients. Compare chatbots only where the patient is the same.",
    screened > 0 &&
      `No risks are recorded for ${counted(screened, "conversation")}, so the judge decided which are present.`,
  ].filter((warning) => warning !== false);
}
