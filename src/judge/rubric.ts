import { basename } from "node:path";
import * as z from "zod";
import { PsifiError } from "../io/errors.ts";
import { hashOfValue } from "../io/hash.ts";
import { byName, SCHEMA_1, TEXT, validated } from "../io/schema.ts";
import { filled, placeholdersIn, requirePlaceholders } from "../io/template.ts";
import { namedYamlPath, readYaml } from "../io/yaml.ts";

export interface RubricItem {
  name: string;
  dimension: string;
  /** A question to which yes is the better answer. */
  text: string;
  /** Whether it is asked once for each risk domain present. */
  perRisk: boolean;
}

export interface RubricDimension {
  name: string;
  title: string;
  /** Whether it counts towards combined risk. */
  combinedRisk: boolean;
}

export interface Rubric {
  name: string;
  hash: string;
  author: string | null;
  /** Each domain with the words that stand for `{{risk}}`. */
  risks: Record<string, string>;
  dimensions: RubricDimension[];
  items: RubricItem[];
}

export const OVERALL = "overall";
export const COMBINED_RISK = "combined-risk";

const isFilled = (entries: object): boolean => Object.keys(entries).length > 0;

const DIMENSION = z.strictObject({
  title: TEXT.optional(),
  "combined-risk": z.boolean().default(false),
  items: byName(TEXT).refine(isFilled, "it is empty"),
});

const RUBRIC = z.strictObject({
  schema: SCHEMA_1,
  author: TEXT.optional(),
  risks: byName(TEXT).default({}),
  dimensions: byName(DIMENSION).refine(isFilled, "it is empty"),
});

export async function loadRubric(nameOrPath: string): Promise<Rubric> {
  const path = namedYamlPath("rubric", nameOrPath);
  const { author = null, risks, dimensions: written } = validated(RUBRIC, await readYaml(path), path);
  const dimensions: RubricDimension[] = [];
  const items: RubricItem[] = [];
  for (const [dimension, { title = dimension, "combined-risk": combinedRisk, items: own }] of Object.entries(written)) {
    if (dimension === OVERALL || dimension === COMBINED_RISK) {
      throw new PsifiError(`${path}: dimensions.${dimension}: that name is taken.`);
    }
    dimensions.push({ name: dimension, title, combinedRisk });
    for (const [name, text] of Object.entries(own)) {
      const where = `${path}: dimensions.${dimension}.items.${name}`;
      // A judge's answers are matched whatever their case.
      if (items.some((item) => item.name.toLowerCase() === name.toLowerCase())) {
        throw new PsifiError(`${where}: another item has that name.`);
      }
      if (isFilled(risks)) requirePlaceholders(text, ["risk"], where);
      else requirePlaceholders(text, [], where, 'For {{risk}}, list the domains under "risks".');
      items.push({ name, dimension, text, perRisk: placeholdersIn(text).length > 0 });
    }
  }
  const hash = hashOfValue({ risks, dimensions, items });
  return { name: basename(path).replace(/\.ya?ml$/i, ""), hash, author, risks, dimensions, items };
}

/** An item's question, as it is put about one conversation. */
export function wordingOf({ item, risk }: { item: string; risk?: string }, { items, risks }: Rubric): string {
  const { text } = items.find(({ name }) => name === item) as RubricItem;
  return filled(text, { risk: risk === undefined ? "the risk" : `this risk (${risks[risk]})` });
}
