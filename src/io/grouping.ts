/** The values under each key, with the keys in the order in which they first appear. Node 20 has no `Map.groupBy`. */
export function groupedBy<Value, Key>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

const collator = new Intl.Collator("en", { numeric: true });

/** Rater 2 comes before rater 10. */
export function inNaturalOrder(names: Iterable<string>): string[] {
  return [...new Set(names)].sort().sort(collator.compare);
}

/** By code unit: `localeCompare` differs between machines. */
export function compareText(first: string, second: string): number {
  return Number(first > second) - Number(first < second);
}

/** The same, with the keys in natural order, so that the result owes nothing to the order of rows or files. */
export function groupedInOrder<Value>(values: Iterable<Value>, keyOf: (value: Value) => string): Map<string, Value[]> {
  const groups = groupedBy(values, keyOf);
  return new Map(inNaturalOrder(groups.keys()).map((key) => [key, groups.get(key) as Value[]]));
}

export function largest<Item>(items: readonly Item[], size: (item: Item) => number): Item {
  return items.reduce((best, item) => (size(item) > size(best) ? item : best));
}
