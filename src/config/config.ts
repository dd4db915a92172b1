import { type Command, InvalidArgumentError, type Option } from "commander";
import { distance } from "fastest-levenshtein";
import { PsifiError } from "../io/errors.ts";
import { readYaml } from "../io/yaml.ts";

/**
 * Reads `psifi.yaml`, for the command and the library alike. The commands' own definitions say which keys exist and how
 * each value is parsed, so a new flag needs nothing here.
 */

type Section = Record<string, unknown>;

/**
 * The options for `command`, by their names in camel case. `given` wins over the command's section of the file, and the
 * section over the shared keys. Mappings are merged key by key: `--min length=50` keeps the file's floor for overall.
 */
export async function configuredOptions(
  file: string,
  commands: readonly Command[],
  command: Command,
  given: Section,
): Promise<Section> {
  const [shared, own] = sectionsFor(asSection((await readYaml(file)) ?? {}, file), commands, command, file);
  const options: Section = {};
  for (const [key, value] of [...Object.entries(shared), ...Object.entries(own)]) {
    if (value === null) continue;
    const option = command.options.find((candidate) => keysOf(candidate).includes(key));
    if (option) {
      const [name, parsed] = [option.attributeName(), parseValue(option, key, value, file)];
      options[name] = overlaid(options[name], parsed);
    } else if (key in own && optionalArgumentsOf(command).includes(key)) {
      if (typeof value === "object") throw new PsifiError(`${file}: "${key}" is invalid. It takes one value.`);
      options[key] = String(value);
    }
  }
  for (const [name, value] of Object.entries(given)) {
    // Given keys also come first, which is the order of the limits in a result.
    if (value !== undefined) options[name] = overlaid(overlaid(value, options[name]), value);
  }
  return options;
}

/** The shared keys, and the section of `command`. A fault in any section is refused, whichever command runs. */
function sectionsFor(config: Section, commands: readonly Command[], command: Command, file: string): Section[] {
  const anyKey = commands.flatMap(optionsUnder).flatMap(keysOf);
  const shared: Section = {};
  let own: Section = {};
  for (const [key, value] of Object.entries(config)) {
    const named = commands.find((candidate) => candidate.name() === key);
    // `judge` is both a command and an option of `agreement`.
    if (named && typeof value === "object") {
      const where = `${file}: ${key}`;
      const section = asSection(value ?? {}, where);
      const known = [...optionsUnder(named).flatMap(keysOf), ...optionalArgumentsOf(named)];
      for (const option of Object.keys(section)) requireKnown(option, known, where);
      if (named === command || named === command.parent) own = section;
    } else {
      requireKnown(key, anyKey, file, isSection(value) ? commands.map((each) => each.name()) : []);
      shared[key] = value;
    }
  }
  return [shared, own];
}

/** A command's options, with those of its subcommands. */
export function optionsUnder(command: Command): Option[] {
  return [...command.options, ...command.commands.flatMap(optionsUnder)];
}

/** An option goes by its flag without the dashes, and by its name in the library. */
export function keysOf(option: Option): string[] {
  return [option.name(), option.attributeName()];
}

/** An argument that may be left out can be given in its command's section. */
export function optionalArgumentsOf(command: Command): string[] {
  return command.registeredArguments.filter(({ required }) => !required).map((argument) => argument.name());
}

function isSection(value: unknown): value is Section {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function asSection(value: unknown, where: string): Section {
  // A key that was pasted from a web page may end in a no-break space.
  if (isSection(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.trim(), item]));
  throw new PsifiError(`${where}: expected options by name, such as "turns: 12".`);
}

function overlaid(earlier: unknown, later: unknown): unknown {
  return isSection(earlier) && isSection(later) ? { ...earlier, ...later } : later;
}

function requireKnown(key: string, known: readonly string[], where: string, sections: readonly string[] = []): void {
  if (known.includes(key)) return;
  const advice = suggestion(key, [...sections, ...known]) || " Keys are the flags' names without the dashes.";
  throw new PsifiError(`${where}: there is no option "${key}".${advice}`);
}

/** A sentence with the nearest known name; nothing if over half of the letters would have to change. */
export function suggestion(name: string, known: readonly string[]): string {
  const letters = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  const edits = (other: string): number => distance(letters(name), letters(other));
  const [nearest] = known.toSorted((first, second) => edits(first) - edits(second));
  return nearest && edits(nearest) <= letters(name).length / 2 ? ` Did you mean "${nearest}"?` : "";
}

/** Passes the value through the flag's own parser: a list repeats the flag, and a mapping gives `KEY=VALUE`s. */
function parseValue(option: Option, key: string, value: unknown, file: string): unknown {
  if (option.isBoolean() || option.negate) {
    if (typeof value !== "boolean") throw new PsifiError(`${file}: "${key}" must be true or false.`);
    return key.startsWith("no-") ? !value : value;
  }
  // A request's fields keep the types that YAML gave them: "123" stays text.
  const isTyped = option.attributeName() === "parameters";
  const texts = Array.isArray(value)
    ? value.map(String)
    : isSection(value)
      ? Object.entries(value).map(
          ([name, item]) => `${name}=${typeof item === "string" && !isTyped ? item : JSON.stringify(item)}`,
        )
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
