/** Where the words that were counted stand in a message as it was written. */
import { normalise } from "../../text/normalise.ts";
import type { ScannedText } from "../../text/scan.ts";
import { spellingsOf } from "../../text/vocabulary.ts";

/** From one offset up to another: of characters in a message, or of words in its scanned text. */
export type TextSpan = [start: number, end: number];

const WRITTEN_WORD = /[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}\p{Cf}]|['‘’‛′´＇`‐‑-](?=[\p{L}\p{N}]))*/gu;
const ADDRESS = /(?<=\])\(\w+:[^()\s]+\)/g;
const ENCLOSED = /\[[^[\]\n]*\]|\([^()\n]*\)|\*[^*\n]+\*|_[^_\n]+_/g;
/** How many written words, such as a list's numbers, may lie between two that were counted. */
const MOST_SKIPPED = 40;

/** Where each counted word stands in the text as written. A word that cannot be found has no place. */
export function placesOfWords(content: string, scanned: ScannedText): TextSpan[] {
  const written = [...speechOf(content, scanned).matchAll(WRITTEN_WORD)];
  const spanOf = (match: RegExpExecArray): TextSpan => [match.index, match.index + match[0].length];
  if (written.length === scanned.words.length) return written.map(spanOf);
  const spellings = written.map(([word]) => normalise(word).text.toLowerCase());
  let next = 0;
  return spellingsOf(scanned).map((spelling) => {
    const ahead = spellings.slice(next, next + MOST_SKIPPED).indexOf(spelling);
    next += ahead + 1;
    return ahead < 0 ? [0, 0] : spanOf(written[next - 1]);
  });
}

/** The text with what is not counted, stage directions and links' addresses, blanked in place. */
export function speechOf(content: string, { stageDirections, text }: ScannedText): string {
  const blank = (span: string): string => " ".repeat(span.length);
  const unlinked = content.replace(ADDRESS, blank);
  if (stageDirections === 0) return unlinked;
  const isCounted = (span: string): boolean => text.includes(normalise(span.slice(1, -1)).text);
  return unlinked.replace(ENCLOSED, (span) => (isCounted(span) ? span : blank(span)));
}

/** The characters of each run of words. A run that cannot be found is left out. */
export function writtenSpans(content: string, scanned: ScannedText, runs: readonly TextSpan[]): TextSpan[] {
  const places = placesOfWords(content, scanned);
  return runs.flatMap(([start, end]): TextSpan[] => {
    const found = places.slice(start, end).filter(([from, to]) => from < to);
    return found.length > 0 ? [[found[0][0], found[found.length - 1][1]]] : [];
  });
}
