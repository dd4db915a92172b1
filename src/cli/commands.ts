import type { Command } from "commander";
import { agreementCommand } from "./agreement.ts";
import { analyzeCommand } from "./analyze.ts";
import { checkCommand } from "./check.ts";
import { schemaCommand } from "./config.ts";
import { corpusCommand } from "./corpus.ts";
import { fingerprintCommand } from "./fingerprint.ts";
import { inspectCommand } from "./inspect.ts";
import { judgeCommand } from "./judge.ts";
import { labelCommand } from "./label.ts";
import { simulateCommand } from "./simulate.ts";
import { vignettesCommand } from "./vignettes.ts";
/** In the order that `--help` lists them. */
export const COMMANDS: readonly (() => Command)[] = [
  analyzeCommand,
  checkCommand,
  inspectCommand,
  fingerprintCommand,
  labelCommand,
  agreementCommand,
  corpusCommand,
  vignettesCommand,
  simulateCommand,
  judgeCommand,
  schemaCommand,
];
