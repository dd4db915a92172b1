import { listed } from "../io/wording.ts";

/** "HTTP 400 (3) and the model refused (1)". */
export function tallied(reasons: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const reason of reasons.toSorted()) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return listed([...counts].map(([reason, count]) => `${reason} (${count})`));
}
