#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { discardDraft, drafts } from "../io/atomic.ts";
import { PsifiError } from "../io/errors.ts";
import { VERSION } from "../io/installation.ts";
import { COMMANDS } from "./commands.ts";
import { applyConfig } from "./config.ts";
import { clearProgress, say } from "./output.ts";

const COULD_NOT_RUN = 2;

/** By default each thread's heap may grow fourfold between collections, which doubles a large run's memory. */
async function growHeapSlowly(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=40");
}

const program = new Command("psifi")
  .description("Do your simulated patients talk like real ones?")
  .version(VERSION)
  .exitOverride()
  .hook("preAction", applyConfig)
  .hook("preAction", growHeapSlowly)
  .addHelpText("after", "\nExit status: 0 done, 1 a check failed, 2 could not run.");

function addCommonBehaviour(command: Command): Command {
  command.exitOverride();
  if (command.commands.length === 0) command.option("--config <file>", "options in YAML (default: psifi.yaml)");
  command.commands.forEach(addCommonBehaviour);
  return command;
}

for (const create of COMMANDS) program.addCommand(addCommonBehaviour(create()));

for (const [signal, status] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
  process.on(signal, () => {
    clearProgress();
    drafts.forEach(discardDraft);
    process.exit(status);
  });
}

// `psifi label ... | head` closes the pipe early, which is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  if (error instanceof PsifiError) say(`psifi: ${error.message}`);
  else if (!(error instanceof CommanderError)) {
    const stack = process.env.PSIFI_DEBUG && error instanceof Error ? error.stack : undefined;
    say(stack ?? `psifi: unexpected fault: ${error}. Set PSIFI_DEBUG=1 to see where.`);
  }
}
