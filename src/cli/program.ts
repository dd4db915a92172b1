import { fstatSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Command, CommanderError } from "commander";
import { discardDraft, drafts } from "../io/atomic.ts";
import { fileFault, PsifiError, requireFileName } from "../io/errors.ts";
import { VERSION } from "../io/installation.ts";
import { withdrawVerdicts } from "../render/verdict-files.ts";
import { COMMANDS } from "./commands.ts";
import { applyConfig } from "./config.ts";
import { clearProgress, say } from "./output.ts";

const CHECK_FAILED = 1;
const COULD_NOT_RUN = 2;

/** An option names a file if its help says so, as in `--save <file>`. */
function requireFileNames(_: Command, command: Command): void {
  for (const option of command.options.filter(({ flags }) => /<.*\b(file|path|dir)s?\b.*>/.test(flags))) {
    requireFileName(`--${option.name()}`, command.getOptionValue(option.attributeName()));
  }
  for (const argument of command.args) requireFileName("An argument", argument);
}

let running: Command | undefined;

const program = new Command("psifi")
  .description("Do your simulated patients talk like real ones?")
  .version(VERSION)
  .exitOverride()
  .hook("preSubcommand", (_, command) => {
    running = command;
  })
  .hook("preAction", (_, command) => requireFileName("--config", command.opts().config))
  .hook("preAction", applyConfig)
  .hook("preAction", requireFileNames)
  .addHelpText("after", "\nExit status: 0 done, 1 a check failed, 2 could not run.");

function addCommonBehaviour(command: Command): Command {
  command.exitOverride();
  if (command.commands.length === 0) command.option("--config <file>", "options in YAML (default: psifi.yaml)");
  command.commands.forEach(addCommonBehaviour);
  return command;
}

for (const create of COMMANDS) program.addCommand(addCommonBehaviour(create()));

let cause = "psifi was stopped before it finished.";

function report(error: unknown): void {
  const stack = process.env.PSIFI_DEBUG && error instanceof Error ? error.stack : undefined;
  const isExpected = error instanceof PsifiError || error instanceof CommanderError;
  cause = isExpected ? error.message : (stack ?? `unexpected fault: ${error}. Set PSIFI_DEBUG=1 to see where.`);
  // Commander has printed its own.
  if (!(error instanceof CommanderError)) say(`psifi: ${cause}`);
  process.exitCode = COULD_NOT_RUN;
}

// Node's own status for a crash is 1, which here means that a check failed.
process.on("uncaughtException", (error) => {
  report(error);
  process.exit();
});

for (const [signal, status] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
  process.on(signal, () => process.exit(status));
}

process.on("exit", (status) => {
  clearProgress();
  drafts.forEach(discardDraft);
  if (status <= CHECK_FAILED || running?.opts().dryRun) return;
  // Commander stops at the first bad flag, which may come before these.
  const options = { junit: { type: "string" }, markdown: { type: "string" } } as const;
  withdrawVerdicts({ ...running?.opts(), ...(parseArgs({ options, strict: false }).values as object) }, cause);
});

// Node writes to a redirected file once, and does not notice when a full disk takes only part.
if (fstatSync(process.stdout.fd).isFile()) {
  process.stdout._write = (chunk, _, done) => {
    try {
      writeFileSync(process.stdout.fd, chunk);
      done();
    } catch (error) {
      done(error as Error);
    }
  };
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // `psifi label ... | head` closes the pipe early, which is no fault.
  if (error.code !== "EPIPE") report(fileFault("write", "the standard output", error));
  process.exit();
});

// With nowhere to send notices, the work and its exit status still stand.
process.stderr.on("error", () => {});

program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError && error.exitCode === 0)) report(error);
});
