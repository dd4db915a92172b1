import { MARKER_KINDS, type MarkerKind } from "../../instruments/measurements.ts";
import type { Lexicons, Method } from "../../instruments/methods/method.ts";
import { escapeRegExp, LexiconMatcher } from "../../text/lexicon.ts";
import { normalise } from "../../text/normalise.ts";
import { lexiconPattern } from "../../text/psi-bench.ts";
import { type ScannedText, scan } from "../../text/scan.ts";

/** A counted marker's place in a message as it was written. */
export type Mark = [start: number, end: number, kind: MarkerKind];
export type MarkFinder = (content: string) => Mark[];

export const MARK_FINDERS: Record<Method["matches"], (lexicons: Lexicons) => MarkFinder> = {
  words(lexicons) {
    const kinds = MARKER_KINDS.map((kind) => {
      const { entries } = lexicons[kind];
      return { kind, matcher: new LexiconMatcher(entries), punctuation: punctuationPattern(entries) };
    });
    return (content) => {
      const scanned = scan(content);
      const marks: Mark[] = [];
      let places: Span[] | undefined;
      for (const { kind, matcher, punctuation } of kinds) {
        let inWords = 0;
        const count = matcher.count(scanned, (start, end) => {
          inWords++;
          places ??= placesOfWords(content, scanned);
          if (places[end - 1]) marks.push([places[start][0], places[end - 1][1], kind]);
        });
        if (punctuation && count > inWords) marks.push(...matches(speechOf(content, scanned), punctuation, kind));
      }
      return marks;
    };
  },
  text(lexicons) {
    const patterns = MARKER_KINDS.map((kind) => lexiconPattern(lexicons[kind].entries));
    return (content) => MARKER_KINDS.flatMap((kind, index) => matches(content, patterns[index], kind));
  },
};

type Span = [start: number, end: number];

const WRITTEN_WORD = /[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}\p{Cf}]|['‘’‛′´＇`‐‑-](?=[\p{L}\p{N}]))*/gu;
const ADDRESS = /(?<=\])\(\w+:[^()\s]+\)/g;
const ENCLOSED = /\[[^[\]\n]*\]|\([^()\n]*\)|\*[^*\n]+\*|_[^_\n]+_/g;
/** How many written words, such as a list's numbers, may lie between two that were counted. */
const MOST_SKIPPED = 40;

/** Where each counted word stands in the text as written. A word that cannot be found has no place. */
function placesOfWords(content: string, scanned: ScannedText): Span[] {
  const written = [...speechOf(content, scanned).matchAll(WRITTEN_WORD)];
  const spanOf = (match: RegExpExecArray): Span => [match.index, match.index + match[0].length];
  if (written.length === scanned.words.length) return written.map(spanOf);
  const spellings = written.map(([word]) => normalise(word).text.toLowerCase());
  let next = 0;
  return scanned.words.map(({ spelling }) => {
    const ahead = spellings.slice(next, next + MOST_SKIPPED).indexOf(spelling);
    next += ahead + 1;
    return ahead < 0 ? [0, 0] : spanOf(written[next - 1]);
  });
}

/** The text with what is not counted, stage directions and links' addresses, blanked in place. */
function speechOf(content: string, { stageDirections, text }: ScannedText): string {
  const blank = (span: string): string => " ".repeat(span.length);
  const unlinked = content.replace(ADDRESS, blank);
  if (stageDirections === 0) return unlinked;
  const isCounted = (span: string): boolean => text.includes(normalise(span.slice(1, -1)).text);
  return unlinked.replace(ENCLOSED, (span) => (isCounted(span) ? span : blank(span)));
}

function punctuationPattern(entries: readonly string[]): RegExp | undefined {
  const marks = entries.filter((entry) => scan(entry).words.length === 0).map((entry) => entry.normalize("NFKC"));
  const patterns = marks.map((mark) => (mark === "..." ? "[.…]*(?:…|\\.{3})[.…]*" : `${escapeRegExp(mark)}+`));
  return patterns.length > 0 ? new RegExp(patterns.join("|"), "gu") : undefined;
}

function matches(text: string, pattern: RegExp, kind: MarkerKind): Mark[] {
  return [...text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length, kind]);
}
