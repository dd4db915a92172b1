import { PsifiError } from "./errors.ts";
import { listed } from "./wording.ts";

const PLACEHOLDER = /\{\{\s*([^{}"\n]+?)\s*\}\}/g;

export function placeholdersIn(template: string): string[] {
  return [...new Set(Array.from(template.matchAll(PLACEHOLDER), ([, name]) => name))];
}

export function requirePlaceholders(template: string, known: readonly string[], where: string, advice = ""): void {
  const unknown = placeholdersIn(template).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const braced = known.map((name) => `{{${name}}}`);
  const choices = known.length > 0 ? ` Use ${listed(braced, "or", 30)}.` : "";
  throw new PsifiError(`${where}: there is no placeholder {{${unknown}}}.${choices}${advice && ` ${advice}`}`);
}

/** In one pass, so that a value which looks like a placeholder stays text. One without a value becomes nothing. */
export function filled(template: string, values: Readonly<Record<string, string | number>>): string {
  return template.replace(PLACEHOLDER, (_, name) => (Object.hasOwn(values, name) ? String(values[name]) : "")).trim();
}
