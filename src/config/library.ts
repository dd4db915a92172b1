import { existsSync } from "node:fs";
import type { Command } from "commander";
import { PsifiError } from "../io/errors.ts";

/** The command reads this file from the working folder, unless `--config` names another. */
export const CONFIG_FILE = "psifi.yaml";

/** What every library function takes beside its own options. */
export interface ConfigOptions {
  /**
   * A `psifi.yaml` to take options from, as the command does. Options that are given here win over it.
   * `false` says that the working folder's `psifi.yaml` is left out on purpose.
   */
  config?: string | false;
}

/** Options that have no flag. A test holds this list to the options' types. */
export const LIBRARY_ONLY = [
  "config",
  "onNotice",
  "onProgress",
  "apiKey",
  "apiKeyVariable",
  "parameters",
  "retryDelay",
];

/** Flags that only the command acts on. */
const COMMAND_ONLY = ["json", "dryRun"];

const UNUSED_FILE =
  `The working folder has a ${CONFIG_FILE}, which the command reads and this call did not, so the two may disagree. ` +
  `Pass config: "${CONFIG_FILE}" to use it, or config: false to leave it out.`;

/**
 * Gives a library function `config`, and warns of the options that it ignores. `name` is its command, as typed.
 * The commands' definitions are loaded on the first call, so that importing the library does not pay for them.
 */
export function withConfig<Inputs, Options, Result extends object>(
  name: string,
  run: (inputs: Inputs, options: Options) => Promise<Result>,
  loadCommands: () => Promise<Command[]>,
): (inputs: Inputs, options?: Partial<NonNullable<Options>> & ConfigOptions) => Promise<Result> {
  return async (inputs, { config, ...given } = {}) => {
    const [commands, { configuredOptions, suggestion }] = await Promise.all([loadCommands(), import("./config.ts")]);
    const command = commandAt(name.split(" "), commands);
    const flags = command.options.map((option) => option.attributeName());
    const known = [...flags.filter((flag) => !COMMAND_ONLY.includes(flag)), ...LIBRARY_ONLY];
    const warnings = Object.entries(given)
      .filter(([key, value]) => value !== undefined && !known.includes(key))
      .map(([key]) => `${name} has no option "${key}" in the library, so it was ignored.${suggestion(key, known)}`);
    if (config === undefined && existsSync(CONFIG_FILE)) warnings.push(UNUSED_FILE);

    if (config === "" || (config && typeof config !== "string"))
      throw new PsifiError(`config must be a path, such as "${CONFIG_FILE}".`);
    const options: Record<string, unknown> = config ? await configuredOptions(config, commands, command, given) : given;
    if (config && options.dryRun) throw new PsifiError("Only the command makes a dry run, so nothing was run or sent.");
    try {
      const result: Result & { warnings?: string[] } = await run(
        inputs,
        (config ? { ...options, config } : options) as Options,
      );
      return warnings.length > 0 ? { ...result, warnings: [...warnings, ...(result.warnings ?? [])] } : result;
    } catch (error) {
      // An ignored option is often why the call failed.
      if (error instanceof PsifiError) error.message = [error.message, ...warnings].join("\n");
      throw error;
    }
  };
}

function commandAt([name, ...rest]: string[], commands: readonly Command[]): Command {
  const command = commands.find((candidate) => candidate.name() === name) as Command;
  return rest.length > 0 ? commandAt(rest, command.commands) : command;
}
