import { Command } from "commander";
import { PsifiError } from "../io/errors.ts";
import type { SimulateOptions } from "../simulate/simulate.ts";
import { wholeNumber } from "./options.ts";
import type { OutputFlags } from "./output.ts";
import { printResult, printWarnings, terminalListener } from "./output.ts";

export function simulateCommand(): Command {
  return new Command("simulate")
    .description("have every patient talk to every chatbot, over a cohort; resumes where it stopped")
    .argument("<file>", "the simulation, in YAML")
    .option("--cohort <file>", "vignettes to use in place of the file's")
    .option("--out <dir>", "where the transcripts go (default: the file's `out`, or runs/ beside it)")
    .option("--concurrency <n>", "conversations under way at once (default: the file's, or 8)", wholeNumber(1))
    .option("--restart", "replace transcripts that were made with another cohort, prompt or setting")
    .option("--dry-run", "check the file, count the calls and tokens, and send nothing")
    .option("--json", "print the result as JSON")
    .action(async (file: string, flags: SimulateOptions & OutputFlags): Promise<void> => {
      const { planSimulation, simulate } = await import("../simulate/simulate.ts");
      const { renderSimulation, renderSimulationPlan } = await import("../simulate/terminal.ts");
      if (flags.dryRun) {
        const plan = await planSimulation(file, flags);
        printWarnings(plan.warnings);
        return printResult(plan, flags.json, () => renderSimulationPlan(plan));
      }
      const result = await simulate(file, { ...flags, ...terminalListener });
      printWarnings(result.warnings);
      printResult(result, flags.json, () => renderSimulation(result));
      if (result.incomplete) throw new PsifiError("Some conversations failed. Run the command again to retry those.");
    });
}
