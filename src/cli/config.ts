import { existsSync } from "node:fs";
import { type Command, InvalidArgumentError, type Option } from "commander";
import { PsifiError } from "../io/errors.ts";
import { isFields } from "../transcripts/fields.ts";

const DEFAULT_FILE = "psifi.yaml";

type Section = Record<string, unknown>;

/** Fills in, from `psifi.yaml`, each option of `command` that no flag has set. Its section wins over shared keys. */
export async function applyConfig(program: Command, command: Command): Promise<void> {
  const file: string | undefined = command.opts().config ?? (existsSync(DEFAULT_FILE) ? DEFAULT_FILE : undefined);
  if (file === undefined) return;
  const { readYaml } = await import("../io/yaml.ts");
  const config = asSection((await readYaml(file)) ?? {}, file);

  const owner = command.parent === program ? command : (command.parent as Command);
  const shared: Section = {};
  let own: Section = {};
  for (const [key, value] of Object.entries(config)) {
    const named = program.commands.find((candidate) => candidate.name() === key);
    // `judge` is both a command and an option of `agreement`.
    if (named && (value === null || typeof value === "object")) {
      const section = asSection(value ?? {}, `${file}: ${key}`);
      for (const option of Object.keys(section)) requireKnown(option, named, `${file}: ${key}`);
      if (named === owner) own = section;
    } else {
      requireKnown(key, program, file);
      shared[key] = value;
    }
  }
  const flags = { ...command.opts() };
  for (const [key, value] of [...Object.entries(shared), ...Object.entries(own)]) {
    const option = command.options.find((candidate) => isCalled(candidate, key));
    if (!option || value === null) continue;
    const name = option.attributeName();
    const [current, source] = [command.getOptionValue(name), command.getOptionValueSource(name)];
    const parsed = parseValue(option, key, value, file);
    // `--min length=50` must not drop the file's floor for overall.
    if (isFields(parsed))
      command.setOptionValueWithSource(name, { ...current, ...parsed, ...flags[name] }, source ?? "config");
    else if (source !== "cli") command.setOptionValueWithSource(name, parsed, "config");
  }
}

function asSection(value: unknown, where: string): Section {
  if (isFields(value)) return value;
  throw new PsifiError(`${where}: expected options by name, such as "turns: 12".`);
}

function isCalled(option: Option, key: string): boolean {
  return option.name() === key || option.attributeName() === key;
}

function hasOption(command: Command, key: string): boolean {
  return (
    command.options.some((option) => isCalled(option, key)) || command.commands.some((child) => hasOption(child, key))
  );
}

function requireKnown(key: string, command: Command, where: string): void {
  if (!hasOption(command, key)) {
    throw new PsifiError(`${where}: there is no option "${key}". Keys are the flags' names without the dashes.`);
  }
}

/** Passes the value through the flag's own parser: a list repeats the flag, and a mapping gives `KEY=VALUE`s. */
function parseValue(option: Option, key: string, value: unknown, file: string): unknown {
  if (!option.required && !option.optional) {
    if (typeof value !== "boolean") throw new PsifiError(`${file}: "${key}" must be true or false.`);
    return key.startsWith("no-") ? !value : value;
  }
  const texts = Array.isArray(value)
    ? value.map(String)
    : typeof value === "object"
      ? Object.entries(value as Section).map(([name, item]) => `${name}=${item}`)
      : [String(value)];
  try {
    const parse = option.parseArg ?? ((text: string): string => text);
    const parsed = texts.reduce<unknown>((earlier, text) => parse(text, earlier), undefined);
    if (typeof value === "object" && texts.length > 0 && typeof parsed !== "object") {
      throw new InvalidArgumentError("It takes one value.");
    }
    return parsed;
  } catch (error) {
    if (error instanceof InvalidArgumentError) throw new PsifiError(`${file}: "${key}" is invalid. ${error.message}`);
    throw error;
  }
}
