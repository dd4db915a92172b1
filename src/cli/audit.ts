import { Command } from "commander";
import type { AuditOptions } from "../audit/audit.ts";
import { PsifiError } from "../io/errors.ts";
import { assignments, decimal } from "./options.ts";
import type { OutputFlags } from "./output.ts";
import { printPlan, runRating, withRatingOptions } from "./rating.ts";

const percentages = assignments((text) => decimal(text.replace(/%\s*$/, "")));

export function auditCommand(): Command {
  const command = new Command("audit")
    .description("have an LLM check that the patient keeps to its profile, its role and its disclosures")
    .argument("<input...>", "transcripts: a file, folder, glob, - or NAME=PATH")
    .option("--profiles <file>", "a simulation's YAML, a cohort, or one profile as text (default: simulation.yaml)")
    .option("--profile-field <name>", "the field of each transcript that holds its profile")
    .option("--min <rate=percent>", "fail below disclosed or on-time, such as disclosed=90%", percentages)
    .option(
      "--max <rate=percent>",
      "fail above contradiction, profile-contradiction, self-contradiction or role-break",
      percentages,
    )
    .option("--junit <file>", "write JUnit XML")
    .option("--markdown <file>", "write a summary for a pull request");
  return withRatingOptions(command).action(async (inputs: string[], flags: AuditOptions & OutputFlags) => {
    const { audit, planAudit } = await import("../audit/audit.ts");
    if (flags.dryRun) return printPlan(await planAudit(inputs, flags), flags);
    const { auditFailures, auditOutcome, renderAudit } = await import("../audit/text.ts");
    const result = await runRating(audit, renderAudit, inputs, flags);
    const outcome = auditOutcome(result);
    if (outcome === "undecided") throw new PsifiError(`${auditFailures(result).join(" ")} The report covers the rest.`);
    if (outcome === "failed") process.exitCode = 1;
  });
}
