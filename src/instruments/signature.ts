/**
 * What a population was measured with, part by part: `method`, a lexicon for each marker kind, `labeler`, `habits`
 * and, in a result, `baseline`. Two populations are comparable on whatever rests on parts that agree.
 */
export type Signature = Record<string, string>;

export function formatSignature(signature: Signature): string {
  return Object.entries(signature)
    .map(([part, value]) => `${part}:${value.replaceAll("|", "/")}`)
    .join("|");
}

export function parseSignature(text: string): Signature {
  const parts = text.split("|").map((part) => part.split(":"));
  return Object.fromEntries(parts.map(([name, ...value]) => [name, value.join(":")]));
}

/** One signature for a result. Where its populations differ in a part, the part names every value. */
export function combineSignatures(signatures: readonly Signature[]): Signature {
  const parts = new Set(signatures.flatMap(Object.keys));
  const valuesOf = (part: string): string[] => [...new Set(signatures.flatMap((each) => each[part] ?? []))].sort();
  return Object.fromEntries([...parts].map((part) => [part, valuesOf(part).join("+")]));
}
