import * as z from "zod";
import { PsifiError } from "./errors.ts";

/** Safe in a file's name, a placeholder and a CSV cell. */
export const SAFE_NAME = z.string().regex(/^[a-z\d][\w.-]{0,63}$/i, "a name is up to 64 letters, digits, _, . and -");

/** YAML reads `42` and `true` as other than text. */
export const SCALAR = z
  .union([z.string(), z.number(), z.boolean()], "expected a word or a number; put quotes round text with {{ or a colon")
  .transform((value) => String(value).trim());

export const TEXT = z.string().trim().min(1, "it is empty");

export const SCHEMA_1 = z.literal(1, "this psifi reads schema 1; a later one needs a later psifi").optional();

/** Takes one value for a list of one. */
export function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => [value].flat(), z.array(item).min(1, "it is empty"));
}

export function byName<Item extends z.ZodType>(item: Item): z.ZodType<Record<string, z.output<Item>>> {
  return z.preprocess(
    (value, context) => {
      // zod would drop this key in silence.
      if (Object.hasOwn(Object(value), "__proto__")) context.addIssue('"__proto__" cannot be a name');
      return value;
    },
    z.record(SAFE_NAME, item),
  );
}

/** Refuses a value with a message that names the file and the key. */
export function validated<Schema extends z.ZodType>(schema: Schema, value: unknown, where: string): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  // A misspelt key also shows as a missing one, and the spelling is the cause.
  const issue = result.error.issues.find(({ code }) => code === "unrecognized_keys") ?? result.error.issues[0];
  const key = issue.path.map((part) => (typeof part === "number" ? part + 1 : String(part))).join(".");
  throw new PsifiError(`${[where, key, problemIn(issue)].filter(Boolean).join(": ")}.`);
}

function problemIn(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") return `there is no key "${issue.keys[0]}"`;
  if (issue.code === "invalid_key") return issue.issues[0].message;
  if (issue.code === "invalid_type" && issue.input == null) return "it is missing or empty";
  return issue.message
    .replace(/^Invalid (input|option): /, "")
    .replace(/\b(object|record)\b/g, "keys with values")
    .replace(/\barray\b/g, "a list");
}
