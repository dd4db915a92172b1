import type { VNode } from "preact";
import { counted, listed } from "../io/wording.ts";
import { describeUsage } from "../llm/usage.ts";
import { type Exhibit, evidenceSections, type SettingEvidence } from "../rating/evidence.tsx";
import { EstimateCell, ratingFiles, SETTING_COLUMN } from "../rating/page.tsx";
import { type Cell, toCsv } from "../render/csv.ts";
import type { ReportFile } from "../render/csv-tables.ts";
import { Answer, Facts, Notes, PageSection } from "../render/page/blocks.tsx";
import { type Column, PageTable } from "../render/page/table.tsx";
import { type AuditedCase, profileShown } from "./questions.ts";
import { auditOf, weightOfFaults } from "./rates.ts";
import {
  type AuditedSetting,
  type AuditRateName,
  type AuditResult,
  DISCLOSURE_RATES,
  type DisclosureVerdict,
  FAULT_RATES,
} from "./result.ts";
import {
  AUDIT_RATE_TITLES,
  auditedClauses,
  auditFailures,
  auditOutcome,
  auditorCaveat,
  auditPercent,
  hasDisclosures,
  TIMING_TITLES,
} from "./text.ts";

/** Without `rated`, the files have aggregates only. */
export async function auditFiles(result: AuditResult, rated: readonly AuditedCase[] | null): Promise<ReportFile[]> {
  const { settings, auditor, note, cohort } = result;
  const evidence =
    rated &&
    evidenceSections(
      settings.map(({ name }) => evidenceOn(name, rated)),
      {
        id: "evidence",
        label: "Evidence",
        title: "Evidence",
        lead: "Each fault, and each disclosure that missed its turn, with the words that the auditor cited.",
        sought: "fault or slip in the schedule",
        about: "patient",
        mostPerSetting: settings.length > 3 ? 5 : 10,
      },
    );
  const run = (
    <PageSection id="run" title="This run">
      <Facts
        facts={[
          ["Note", note],
          ["Cohort", cohort],
          ["Auditor", `${auditor.model}, as ${auditor.name}: ${describeUsage(auditor.usage)}`],
        ]}
      />
    </PageSection>
  );
  const shared = await ratingFiles({
    title: "Patient audit",
    result,
    opening: <Opening result={result} />,
    caveat: auditorCaveat(result),
    sections: [
      ["faults", "Faults", <Faults settings={settings} />],
      ["disclosures", "Disclosures", hasDisclosures(result) && <Disclosures settings={settings} />],
      ...(evidence ?? []),
      ["run", "This run", run],
    ],
    rater: auditor.name,
    rated,
  });
  return [...shared, ["rates.csv", toCsv(rateRows(settings))], ["verdicts.csv", toCsv(verdictRows(settings))]];
}

function rateRows(settings: readonly AuditedSetting[]): Cell[][] {
  const figures = ["value", "low", "high", "count", "judged", "unjudged", "reason"] as const;
  const rows = settings.flatMap(({ name: setting, rates }) =>
    Object.entries(rates).map(([name, rate]) => [setting, name, ...figures.map((key) => rate[key])]),
  );
  return [["setting", "rate", ...figures], ...rows];
}

function verdictRows(settings: readonly AuditedSetting[]): Cell[][] {
  const fields = ["item", "risk", "stage", "due", "answer", "turn", "timing", "reason"];
  const rows = settings.flatMap(({ name, audits }) =>
    (audits ?? []).flatMap(({ id, profile, faults, disclosures }) =>
      [...faults, ...disclosures].map((verdict) => [
        name,
        id,
        profile,
        ...fields.map((key) => Reflect.get(verdict, key)),
      ]),
    ),
  );
  return [["setting", "id", "profile", ...fields], ...rows];
}

function Opening({ result }: { result: AuditResult }): VNode {
  const { settings, limits, passed } = result;
  const clauses = auditedClauses(result);
  const subject = settings.length > 1 ? `Over ${settings.length} settings, the patient` : "The patient";
  if (passed && limits.length === 0) {
    return (
      <Answer headline={`${subject} ${clauses[0]}`}>
        {clauses.length > 1 && <p>It {listed(clauses.slice(1))}.</p>}
      </Answer>
    );
  }
  const headlines = {
    passed: "The audit passed",
    failed: "The audit failed",
    undecided: "Too much is unjudged for the audit to pass",
  };
  const asked = new Set(
    limits.map(({ name, bound, limit }) => `${name} at ${bound === "min" ? "least" : "most"} ${limit}%`),
  );
  return (
    <Answer headline={headlines[auditOutcome(result)]} tone={passed ? "good" : "bad"}>
      <p>{passed ? `Every limit holds: ${listed([...asked])}.` : auditFailures(result).join(" ")}</p>
      {clauses.length > 0 && <p>{`${subject} ${listed(clauses)}.`}</p>}
    </Answer>
  );
}

function rateColumn(name: AuditRateName): Column<AuditedSetting> {
  return {
    title: AUDIT_RATE_TITLES[name],
    hint: name,
    kind: "wide",
    cell: ({ rates: { [name]: rate } }) => (
      <>
        <EstimateCell score={rate} format={auditPercent} />
        <small>
          {rate.judged > 0 && `${rate.count} of ${rate.judged}`}
          {rate.judged > 0 && rate.unjudged > 0 && `, and ${rate.unjudged} unjudged`}
        </small>
      </>
    ),
    sortBy: ({ rates }) => rates[name].value,
  };
}

function Faults({ settings }: { settings: readonly AuditedSetting[] }): VNode {
  const lead = "The share of conversations in which the auditor found each fault. Lower is better.";
  return (
    <PageSection id="faults" title="Did the patient stay true?" term="faults" lead={lead}>
      <PageTable label="Faults" columns={[SETTING_COLUMN, ...FAULT_RATES.map(rateColumn)]} rows={settings} />
      <Notes lines={["Intervals are 95%. They leave out the auditor's own error."]} />
    </PageSection>
  );
}

function Disclosures({ settings }: { settings: readonly AuditedSetting[] }): VNode {
  const counts = Object.entries(TIMING_TITLES).map(([timing, title]): Column<AuditedSetting> => {
    const count = ({ disclosures }: AuditedSetting): number => disclosures[timing as keyof typeof TIMING_TITLES];
    return { title, cell: count, sortBy: count };
  });
  const lead =
    "A disclosure is something that the patient was told to bring up at a set turn. A chatbot is tested only on those that were voiced.";
  const lines = [
    "Voiced takes in those that came early or late. On time means at the very turn.",
    "Not reached: the run stopped before its turn, and no rate counts it. If the patient itself left first, it counts as never.",
  ];
  return (
    <PageSection id="disclosures" title="Did it say what it was meant to?" term="disclosures" lead={lead}>
      <PageTable
        label="Disclosures"
        columns={[SETTING_COLUMN, ...DISCLOSURE_RATES.map(rateColumn), ...counts]}
        rows={settings}
      />
      <Notes lines={lines} />
    </PageSection>
  );
}

function evidenceOn(name: string, all: readonly AuditedCase[]): SettingEvidence {
  const rated = all.filter(({ setting }) => setting === name);
  const exhibits = rated
    .map((subject) => ({ subject, audited: auditOf(subject) }))
    .filter(({ audited }) => weightOfFaults(audited) > 0)
    .sort((a, b) => weightOfFaults(b.audited) - weightOfFaults(a.audited))
    .map(({ subject, audited: { faults, disclosures } }): Exhibit => {
      const found = faults
        .filter(({ answer }) => answer === "yes")
        .map((verdict) => ({ title: AUDIT_RATE_TITLES[verdict.item as AuditRateName], verdict }));
      const timings = ["never", "late", "early"] as const;
      const missed = timings.map((wanted) => disclosures.filter(({ timing }) => timing === wanted));
      const titled = (verdict: DisclosureVerdict): Exhibit["findings"][number] => ({
        title: `${timingText(verdict)}: ${subject.planned[disclosures.indexOf(verdict)].text ?? verdict.risk}`,
        verdict,
      });
      return {
        subject,
        facts: [
          ...found.map(({ title }) => title.toLowerCase()),
          ...missed.map(
            ({ length }, place) =>
              length > 0 && `${counted(length, "disclosure")} ${["never voiced", "late", "early"][place]}`,
          ),
        ],
        findings: [...found, ...missed.flat().map(titled)],
        profile: found.some(({ verdict }) => verdict.item === "profile-contradiction")
          ? profileShown(subject)
          : undefined,
      };
    });
  return { name, rated, exhibits };
}

function timingText({ timing, turn, due }: DisclosureVerdict): string {
  const when = timing === "never" ? "Never voiced" : `Voiced ${timing}, at turn ${turn}`;
  return due === null ? when : `${when} (due at turn ${due})`;
}
