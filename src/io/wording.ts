/** "1 turn", "1,200 turns". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}

/** "a, b and c", with the rest counted once there are more than `most`. */
export function listed(items: readonly string[], conjunction: "and" | "or" = "and", most = 8): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

export function formatP(p: number): string {
  return p.toFixed(p < 0.001 ? 4 : 3);
}

/** "HTTP 400 (3) and the model refused (1)". */
export function tallied(reasons: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const reason of reasons.toSorted()) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return listed([...counts].map(([reason, count]) => `${reason} (${count})`));
}

/** Results word their reasons as clauses. */
export function sentence(clause: string): string {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1).replace(/\.$/, "")}.`;
}

/** A set of risks as one word: "none", or "self-harm+suicide". */
export function conditionOf(risks: readonly string[]): string {
  return risks.toSorted().join("+") || "none";
}
