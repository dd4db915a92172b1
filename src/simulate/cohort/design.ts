import * as z from "zod";
import { PsifiError } from "../../io/errors.ts";
import { byName, oneOrMore, SAFE_NAME, SCALAR, SCHEMA_1, TEXT, validated } from "../../io/schema.ts";
import { requirePlaceholders } from "../../io/template.ts";
import { listed } from "../../io/wording.ts";
import { namedYamlPath, readYaml } from "../../io/yaml.ts";
import { RESERVED_NAMES, STAGES } from "./cohort.ts";

/** `name` is what conditions and transcripts call it, and `text` is what a placeholder becomes. */
export interface Level {
  name: string;
  text: string;
}

const LEVELS = z
  .union([z.array(SCALAR), z.record(z.string(), SCALAR.nullable())], "expected a list, or names with their text")
  .transform((levels): Level[] =>
    Array.isArray(levels)
      ? levels.map((text) => ({ name: text, text }))
      : Object.entries(levels).map(([name, text]) => ({ name, text: text ?? "" })),
  )
  .refine((levels) => levels.length > 0, "it is empty");

/** One whole number, or each from the first of two to the second. */
const rangeFrom = (least: number): z.ZodType<number[]> =>
  oneOrMore(z.int().min(least).max(1000))
    .refine((ends) => ends.length === 1 || (ends.length === 2 && ends[0] <= ends[1]), "expected N or [LEAST, MOST]")
    .transform(([low, high = low]) => Array.from({ length: high - low + 1 }, (_, step) => low + step));

/** Any of the alternatives holds; within one, every name has one of its levels. */
const WHEN = oneOrMore(byName(oneOrMore(SCALAR))).optional();

const CASE = z
  .strictObject({ when: WHEN, values: LEVELS.optional(), range: rangeFrom(0).optional() })
  .refine(({ values, range }) => !values !== !range, 'give "values" or "range"')
  .transform(({ when, values, range = [] }) => ({ when, levels: values ?? LEVELS.parse(range) }));

const STEP = z
  .strictObject({
    when: WHEN,
    risk: SAFE_NAME.optional(),
    stage: z.enum(STAGES),
    turn: rangeFrom(1).optional(),
    after: rangeFrom(1).optional(),
    text: TEXT,
  })
  .refine(({ turn, after }) => !turn !== !after, 'give "turn" or "after"');

const isPlainList = (value: unknown): boolean => Array.isArray(value) && typeof value[0] !== "object";

const DESIGN = z.strictObject({
  schema: SCHEMA_1,
  factors: byName(LEVELS).default({}),
  variables: byName(z.preprocess((value) => (isPlainList(value) ? { values: value } : value), oneOrMore(CASE))).default(
    {},
  ),
  description: TEXT,
  schedule: z.array(STEP).default([]),
});

export type Design = z.output<typeof DESIGN>;
export type When = z.output<typeof WHEN>;

export async function loadDesign(nameOrPath: string, folder?: string): Promise<Design> {
  const path = namedYamlPath("design", nameOrPath, folder);
  const design = validated(DESIGN, await readYaml(path), path);
  const known = new Map<string, Level[]>();
  const declare = (name: string, levels: Level[], where: string): void => {
    if (known.has(name) || RESERVED_NAMES.includes(name)) throw new PsifiError(`${where}: that name is taken.`);
    known.set(name, levels);
  };

  for (const [name, levels] of Object.entries(design.factors)) declare(name, levels, `${path}: factors.${name}`);
  for (const [name, cases] of Object.entries(design.variables)) {
    const where = `${path}: variables.${name}`;
    for (const { when } of cases) requireKnown(when, known, where);
    const levels = cases.flatMap((option) => option.levels);
    declare(name, levels, where);
  }
  for (const [name, levels] of known) {
    for (const { text } of levels) requirePlaceholders(text, [], `${path}: ${name}`, "A level's text can hold none.");
  }
  requirePlaceholders(design.description, [...known.keys()], `${path}: description`);
  for (const [index, { when, text }] of design.schedule.entries()) {
    requireKnown(when, known, `${path}: schedule.${index + 1}`);
    requirePlaceholders(text, [...known.keys()], `${path}: schedule.${index + 1}`);
  }
  return design;
}

/** A misspelt condition would never hold, and nothing else would show it. */
function requireKnown(when: When, known: ReadonlyMap<string, Level[]>, where: string): void {
  for (const [name, wanted] of (when ?? []).flatMap((alternative) => Object.entries(alternative))) {
    const levels = known.get(name)?.map((level) => level.name);
    if (!levels) throw new PsifiError(`${where}: "when" names "${name}", which is no factor or earlier variable.`);
    const stranger = wanted.find((level) => !levels.includes(level));
    if (stranger === undefined) continue;
    throw new PsifiError(`${where}: ${name} has no level "${stranger}". It has ${listed(levels)}.`);
  }
}
