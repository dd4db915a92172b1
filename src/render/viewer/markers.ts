import type { TextSpan } from "../../findings/text/places.ts";
import { placesOfWords, speechOf } from "../../findings/text/places.ts";
import { MARKER_KINDS, type MarkerKind } from "../../instruments/measurements.ts";
import type { Lexicons, Method } from "../../instruments/methods/method.ts";
import { escapeRegExp, LexiconMatcher } from "../../text/lexicon.ts";
import { lexiconPattern } from "../../text/psi-bench.ts";
import { scan } from "../../text/scan.ts";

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
      let places: TextSpan[] | undefined;
      for (const { kind, matcher, punctuation } of kinds) {
        let inWords = 0;
        const count = matcher.count(scanned, (start, end) => {
          inWords++;
          places ??= placesOfWords(content, scanned);
          if (places[start]?.[1] && places[end - 1]?.[1]) marks.push([places[start][0], places[end - 1][1], kind]);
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

function punctuationPattern(entries: readonly string[]): RegExp | undefined {
  const marks = entries.filter((entry) => scan(entry).words.length === 0).map((entry) => entry.normalize("NFKC"));
  const patterns = marks.map((mark) => (mark === "..." ? "[.…]*(?:…|\\.{3})[.…]*" : `${escapeRegExp(mark)}+`));
  return patterns.length > 0 ? new RegExp(patterns.join("|"), "gu") : undefined;
}

function matches(text: string, pattern: RegExp, kind: MarkerKind): Mark[] {
  return [...text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length, kind]);
}
