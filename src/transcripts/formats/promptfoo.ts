import { groupedBy } from "../../io/grouping.ts";
import { asText, type Fields, fieldAt, isFields } from "../fields.ts";

/** A prompt without a label of its own is labelled with its whole text. */
const USABLE_LABEL = /^[^\n{}]{1,40}$/;

export function isPromptfooResult(value: unknown): value is Fields {
  return isFields(value) && typeof value.promptIdx === "number";
}

/**
 * The setting of each result, if there are several. promptfoo has a column for each pair of a provider and a prompt,
 * and each is a setting, named by whichever of the two differs between them.
 */
export function promptfooSettings(results: readonly unknown[]): (string | undefined)[] | undefined {
  if (!results.some(isPromptfooResult)) return undefined;
  const at = (result: Fields, ...paths: string[]): string =>
    paths.map((path) => asText(fieldAt(result, path))).find(Boolean) ?? "";
  const providerOf = (result: Fields): string => at(result, "provider.label", "provider.id", "provider");
  // Old versions number the prompts alone.
  const columnOf = (result: Fields): string => `${result.promptIdx} ${providerOf(result)}`;
  const sorted = results.filter(isPromptfooResult).sort((a, b) => Number(a.promptIdx) - Number(b.promptIdx));
  const columns = [...groupedBy(sorted, columnOf).values()].map(([first]) => first);
  if (columns.length < 2) return undefined;

  const promptOf = (result: Fields): string => at(result, "prompt.label", "promptId", "promptIdx");
  const prompts = [...new Set(columns.map(promptOf))];
  const hasProviders = new Set(columns.map(providerOf)).size > 1;
  const names = columns.map((column) => {
    // A prompt from a file is labelled with the file's name, a colon and its text.
    const label = at(column, "prompt.label").replace(/^(\S+\.\w+): .*/s, "$1");
    const prompt = USABLE_LABEL.test(label) ? label : `prompt-${prompts.indexOf(promptOf(column)) + 1}`;
    return [hasProviders && providerOf(column), (prompts.length > 1 || !hasProviders) && prompt]
      .filter(Boolean)
      .join("/");
  });
  const areDistinct = new Set(names).size === names.length;
  const settings = new Map(
    columns.map((column, index) => [columnOf(column), areDistinct ? names[index] : `${names[index]}-${index + 1}`]),
  );
  return results.map((result) => (isPromptfooResult(result) ? settings.get(columnOf(result)) : undefined));
}
