import { PsifiError } from "../io/errors.ts";
import { inNaturalOrder } from "../io/grouping.ts";
import { counted, listed } from "../io/wording.ts";
import { LABEL_CLASSES } from "../transcripts/labels.ts";
import type { Rating } from "./read-ratings.ts";

export interface RatedItem {
  key: string;
  conversation?: string;
  group?: string;
  /** Each rater's label. */
  labels: Map<string, string>;
}

/** All the answers to one question, in an order that owes nothing to the order of rows or files. */
export interface RatingPanel {
  question: string;
  items: RatedItem[];
  classes: string[];
  warnings: string[];
}

const MOST_CLASSES = 100;
const SPELLINGS_OF_MISSING = /^(na|n\/a|#n\/a|nan|null|none|-|\?)$/i;

export function ratersOf(items: readonly RatedItem[]): string[] {
  return inNaturalOrder(items.flatMap(({ labels }) => [...labels.keys()]));
}

/** `missing` lists the labels that mean "not rated", as an empty one does. */
export function panelOf(question: string, ratings: readonly Rating[], missing: readonly string[]): RatingPanel {
  const absent = new Set(["", ...missing.map(folded)]);
  const given = ratings.filter(({ label }) => !absent.has(folded(label)));
  const spellings = new Map<string, string>();
  for (const label of [...new Set(given.map(({ label }) => label))].sort().reverse())
    spellings.set(folded(label), label);
  if (spellings.size > MOST_CLASSES) {
    throw new PsifiError(
      `"${question}" has ${counted(spellings.size, "different value")}, and agreement is measured on at most ` +
        `${MOST_CLASSES} classes. Name the column of labels with --label-column.`,
    );
  }

  const items = new Map<string, RatedItem>();
  let repeats = 0;
  for (const rating of given) {
    const key = JSON.stringify(rating.item);
    const item: RatedItem = items.get(key) ?? { key, labels: new Map() };
    items.set(key, item);
    const label = spellings.get(folded(rating.label)) as string;
    if (item.labels.has(rating.rater)) repeats++;
    item.conversation = settled(item.conversation, rating.conversation, "in conversation", rating);
    item.group = settled(item.group, rating.group, "in group", rating);
    item.labels.set(rating.rater, settled(item.labels.get(rating.rater), label, `rated by ${rating.rater} as`, rating));
  }

  const classes = inClassOrder(question, [...spellings.values()]);
  const warnings = classes
    .filter((label) => SPELLINGS_OF_MISSING.test(label))
    .map((label) => `"${label}" counts as a class. If it means "not rated", add --missing "${label}".`);
  if (repeats > 0) warnings.push(`left out ${counted(repeats, "rating")} that the same rater had already given.`);
  return {
    question,
    items: [...items.keys()].sort().map((key) => items.get(key) as RatedItem),
    classes,
    warnings: warnings.map((warning) => `${question}: ${warning}`),
  };
}

/** "Yes" is "yes", and "4.0" is "4". */
function folded(label: string): string {
  const plain = label.toLowerCase().replace(/\s+/g, " ");
  return /^-?\d+\.\d+$/.test(plain) ? plain.replace(/\.?0+$/, "") : plain;
}

function settled<Value>(
  earlier: string | undefined,
  now: Value,
  role: string,
  { where, item }: Rating,
): Value | string {
  if (earlier === undefined || now === undefined || earlier === now) return earlier ?? now;
  throw new PsifiError(
    `${where}: the item ${listed(item)} is ${role} "${now}" here, and "${earlier}" before. ` +
      "Correct the row or, if these are two items, name all the columns that tell them apart: --item-column A,B.",
  );
}

function inClassOrder(question: string, labels: readonly string[]): string[] {
  const known: readonly string[] = Object.entries(LABEL_CLASSES).find(([kind]) => kind === question)?.[1] ?? [];
  return [...new Set([...known.filter((label) => labels.includes(label)), ...inNaturalOrder(labels)])];
}
