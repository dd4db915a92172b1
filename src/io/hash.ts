import { createHash } from "node:crypto";

/** 64 bits of SHA-256, in hexadecimal. */
export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/** Combines hashes in a way that does not depend on their order or grouping. */
export function sumOfHashes(hashes: Iterable<string>): string {
  let total = 0n;
  for (const hash of hashes) total += BigInt(`0x${hash}`);
  return BigInt.asUintN(64, total).toString(16).padStart(16, "0");
}

/** Of the content, whatever the order of keys and the form of accents. */
export function hashOfValue(value: unknown): string {
  const sorted = (_key: string, item: unknown): unknown =>
    typeof item === "object" && item !== null && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  return shortHash(JSON.stringify(value, sorted).normalize());
}
