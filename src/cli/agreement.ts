import { Command } from "commander";
import type { AgreementOptions } from "../agreement/agreement.ts";
import { commaList, decimal, repeated, wholeNumber } from "./options.ts";
import { printResult, printWarnings } from "./output.ts";

export function agreementCommand(): Command {
  return new Command("agreement")
    .description("measure agreement between raters, labelers and judges")
    .argument("<file...>", "tables of item, rater and label; filled-in sheets; or labelled transcripts")
    .option("--judge <rater>", "set this rater against the consensus of the others")
    .option("--raters <names>", "leave out all raters but these", commaList)
    .option("--held-out <share>", "also report this share of the conversations apart from the rest", decimal)
    .option("--by <column>", "also give figures for each value of this column")
    .option("--missing <labels>", 'labels that mean "not rated", such as NA', commaList)
    .option("--seed <n>", "for the intervals and the held-out split (default: 0)", wholeNumber(0))
    .option("--json", "print the result as JSON")
    .optionsGroup("Reading:")
    .option("--item-column <names>", "the columns that together name an item (default: item)", commaList)
    .option("--rater-column <name>", "the column that names the rater (default: rater, or the file's name)")
    .option("--label-column <names>", "the columns of labels, each measured alone (default: label)", commaList)
    .option("--conversation-column <name>", "the unit of resampling and of the split (default: conversation)")
    .option("--patient <role>", "which role is the patient, in transcripts that leave it open", repeated)
    .optionsGroup("Options:")
    .action(async (files: string[], options: AgreementOptions & { json?: boolean }): Promise<void> => {
      const { agreement } = await import("../agreement/agreement.ts");
      const { renderAgreement } = await import("../agreement/terminal.ts");
      const result = await agreement(files, options);
      printWarnings(result.warnings);
      printResult(result, options.json, () => renderAgreement(result));
    });
}
