import type { Command, Option } from "commander";
import { groupedBy } from "../io/grouping.ts";
import { keysOf, optionalArgumentsOf, optionsUnder } from "./config.ts";

type Schema = Record<string, unknown>;
type Property = [key: string, schema: Schema];

const SCALARS = ["string", "number", "boolean"];

/** The JSON Schema of `psifi.yaml`, for editors. Draft 7 is the one that all of them know. */
export function configSchema(commands: readonly Command[]): Schema {
  const shared = commands.flatMap(optionsUnder).flatMap(propertiesOf);
  const sections = commands.map((command): Property => {
    const optional = command.registeredArguments.filter((each) => optionalArgumentsOf(command).includes(each.name()));
    const own = [
      ...optionsUnder(command).flatMap(propertiesOf),
      ...optional.map((each): Property => [each.name(), { description: each.description, type: "string" }]),
    ];
    return [command.name(), { description: command.description(), ...objectOf(own) }];
  });
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "psifi.yaml",
    ...objectOf([...shared, ...sections]),
  };
}

/** Where commands give one key different meanings, it may have any of them. */
function objectOf(properties: readonly Property[]): Schema {
  const merged = [...groupedBy(properties, ([key]) => key)].map(([key, all]) => {
    const schemas = [...groupedBy(all, ([, { description, ...shape }]) => JSON.stringify(shape)).values()].map(
      ([[, first]]) => first,
    );
    return [key, schemas.length > 1 ? { anyOf: schemas } : schemas[0]];
  });
  return { type: ["object", "null"], properties: Object.fromEntries(merged), additionalProperties: false };
}

function propertiesOf(option: Option): Property[] {
  const shape = shapeOf(option);
  // A key with no value counts as left out.
  const type = [shape.type, "null"].flat();
  return keysOf(option).map((key) => {
    const description = option.negate && key !== option.name() ? `if false, ${option.description}` : option.description;
    return [key, { description, ...shape, type }];
  });
}

/** Finds what a flag takes by giving samples to its own parser, so that the schema cannot drift from it. */
function shapeOf(option: Option): Schema {
  if (option.isBoolean() || option.negate) return { type: "boolean" };
  if (option.argChoices) return { type: "string", enum: [...option.argChoices, null] };
  const parsed = (text: string): unknown => {
    try {
      return option.parseArg ? option.parseArg(text, undefined) : text;
    } catch {
      return undefined;
    }
  };
  if (typeof parsed("0.5") === "number") return { type: parsed("1%") === undefined ? "number" : ["number", "string"] };
  const minimum = [0, 1, 2, 3, 4, 5].find((number) => typeof parsed(String(number)) === "number");
  if (minimum !== undefined) return { type: "integer", minimum };
  if (typeof parsed("a=1") !== "object") return { type: SCALARS };
  return { type: [...SCALARS, "array", "object"], items: { type: SCALARS } };
}
