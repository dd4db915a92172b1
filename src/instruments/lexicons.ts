import { readdirSync } from "node:fs";
import { PsifiError } from "../io/errors.ts";
import { shortHash } from "../io/hash.ts";
import { shippedPath } from "../io/installation.ts";
import { readText } from "../io/text.ts";
import { listed } from "../io/wording.ts";
import { type Lexicon, parseLexicon } from "../text/lexicon.ts";
import { MARKER_KINDS, type MarkerKind } from "./measurements.ts";
import type { Lexicons } from "./methods/method.ts";

/** `chosen` holds a file, or a shipped lexicon's name, for each kind that is not to be the default. */
export async function loadLexicons(
  defaults: Record<MarkerKind, string>,
  chosen: Partial<Record<MarkerKind, string>> = {},
): Promise<Lexicons> {
  const unknown = Object.keys(chosen).find((kind) => !MARKER_KINDS.includes(kind as MarkerKind));
  if (unknown !== undefined) {
    throw new PsifiError(`There is no kind of lexicon "${unknown}". Use ${listed(MARKER_KINDS, "or")}.`);
  }
  const lexicons = {} as Lexicons;
  for (const kind of MARKER_KINDS) {
    const usual = await loadLexicon(defaults[kind]);
    const own = chosen[kind] === undefined ? usual : await loadLexicon(chosen[kind]);
    // A copy of the default is the default, and stays comparable with the shipped baselines.
    lexicons[kind] = hashOf(own.entries) === hashOf(usual.entries) ? usual : own;
  }
  return lexicons;
}

export function isShippedLexicon(name: string): boolean {
  return readdirSync(shippedPath("lexicons")).includes(`${name}.txt`);
}

async function loadLexicon(nameOrFile: string): Promise<Lexicon> {
  const isShipped = isShippedLexicon(nameOrFile);
  const file = isShipped ? shippedPath(`lexicons/${nameOrFile}.txt`) : nameOrFile;
  const entries = parseLexicon(await readText(file), file);
  if (isShipped) return { name: nameOrFile, entries };
  // The name ignores order, so the entries must too. Longest first suits a regular expression.
  return { name: `custom-${hashOf(entries)}`, entries: entries.sort().sort((a, b) => b.length - a.length) };
}

function hashOf(entries: readonly string[]): string {
  return shortHash(entries.toSorted().join("\n")).slice(0, 8);
}
