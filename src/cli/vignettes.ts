import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { counted } from "../io/wording.ts";
import type { VignettesOptions } from "../simulate/cohort/vignettes.ts";
import { wholeNumber } from "./options.ts";
import { printResult, printWarnings, say } from "./output.ts";

export function vignettesCommand(): Command {
  return new Command("vignettes")
    .description("print a seeded, balanced cohort of patients as JSON Lines")
    .argument("<design>", "depression, risk, or a YAML file")
    .option("--count <n>", "how many (default: one for each combination of factors)", wholeNumber(1))
    .option("--seed <n>", "another seed gives another cohort (default: 0)", wholeNumber(0))
    .option("--save <file>", "write the cohort here instead")
    .option("--json", "print one JSON result")
    .action(async (design: string, flags: VignettesOptions & { json?: boolean }): Promise<void> => {
      const { vignettes } = await import("../simulate/cohort/vignettes.ts");
      const { cohortLines } = await import("../simulate/cohort/cohort.ts");
      const result = await vignettes(design, flags);
      const lines = cohortLines({ hash: result.cohort, vignettes: result.vignettes });
      if (flags.json) printResult(result, true, () => "");
      else if (flags.save === undefined) await pipeline(lines, process.stdout, { end: false });
      say(`Made ${counted(result.vignettes.length, "vignette")}: cohort ${result.cohort}.`);
      printWarnings(result.warnings);
    });
}
