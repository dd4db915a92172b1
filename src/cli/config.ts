import { existsSync } from "node:fs";
import { Command } from "commander";
import { CONFIG_FILE } from "../config/library.ts";

/** Fills in, from `psifi.yaml`, each option and optional argument that the command line has not set. */
export async function applyConfig(program: Command, command: Command): Promise<void> {
  const file: string | undefined = command.opts().config ?? (existsSync(CONFIG_FILE) ? CONFIG_FILE : undefined);
  // The schema is most wanted when the file is wrong.
  if (file === undefined || command.name() === "schema") return;
  const { configuredOptions } = await import("../config/config.ts");
  const flags = Object.entries(command.opts()).filter(([name]) => command.getOptionValueSource(name) === "cli");
  const options = await configuredOptions(file, program.commands, command, Object.fromEntries(flags));
  for (const [name, value] of Object.entries(options)) {
    const place = command.registeredArguments.findIndex((argument) => !argument.required && argument.name() === name);
    if (place >= 0) command.processedArgs[place] ??= value;
    else command.setOptionValueWithSource(name, value, flags.some(([flag]) => flag === name) ? "cli" : "config");
  }
}

export function schemaCommand(): Command {
  return new Command("schema")
    .description("print the JSON Schema of psifi.yaml, for editors")
    .action(async (_flags: object, { parent }: Command): Promise<void> => {
      const { configSchema } = await import("../config/json-schema.ts");
      const commands = (parent as Command).commands.filter((command) => command.name() !== "schema");
      process.stdout.write(`${JSON.stringify(configSchema(commands))}\n`);
    });
}
