import type { Command } from "commander";
import { agreementCommand } from "./agreement.ts";
import { analyzeCommand } from "./analyze.ts";
import { auditCommand } from "./audit.ts";
import { blindCommand } from "./blind.ts";
import { checkCommand } from "./check.ts";
import { schemaCommand } from "./config.ts";
import { corpusCommand } from "./corpus.ts";
import { fingerprintCommand } from "./fingerprint.ts";
import { historyCommand } from "./history.ts";
import { initCommand } from "./init.ts";
import { inspectCommand } from "./inspect.ts";
import { judgeCommand } from "./judge.ts";
import { labelCommand } from "./label.ts";
import { simulateCommand } from "./simulate.ts";
import { vignettesCommand } from "./vignettes.ts";
/** In the order that `--help` lists them. */
export const COMMANDS: readonly (() => Command)[] = [
  analyzeCommand,
  initCommand,
  checkCommand,
  historyCommand,
  inspectCommand,
  fingerprintCommand,
  labelCommand,
  agreementCommand,
  blindCommand,
  corpusCommand,
  vignettesCommand,
  simulateCommand,
  auditCommand,
  judgeCommand,
  schemaCommand,
];
