import { PsifiError } from "../../io/errors.ts";
import { mtldSoFar } from "../../text/mtld.ts";
import {
  countCodePoints,
  countSentences,
  lexiconPattern,
  richnessTokens,
  splitOnWhiteSpace,
} from "../../text/psi-bench.ts";
import type { Word } from "../../text/vocabulary.ts";
import { psiBenchDiversity } from "../dimensions/diversity.ts";
import { PSI_BENCH_TURNS, psiBenchLength } from "../dimensions/length.ts";
import { acrossTurns, psiBenchMarkers } from "../dimensions/markers.ts";
import { progression } from "../dimensions/progression.ts";
import { KEPT_TURNS, MARKER_KINDS, roundMtld, type TurnArrays } from "../measurements.ts";
import type { Lexicons, Measurer, Method } from "./method.ts";
import { FIRST_VERSIONS } from "./method.ts";

const PROGRESSION = { mostTurns: PSI_BENCH_TURNS, logBase: Math.E, weight: (): number => 1 };

export const psiBench1 = {
  version: "psi-bench-1",
  countsAs: "psi-bench-1",
  origin: "the formulas of PSI-Bench (Hoang et al.), on 16 patient turns (20 for markers, all for MTLD)",
  tokens: "tokens of 4 characters",
  matches: "text",
  baseline: "pooled",
  lexicons: { absolutist: "absolutist-1", depressive: "depressive-psi-bench-1", nonfluency: "nonfluency-psi-bench-1" },
  keeps: FIRST_VERSIONS,
  isRelative: true,
  ties: "each pair",
  measurer,
  cutAt(asked) {
    if (asked === undefined || asked === PSI_BENCH_TURNS) return Infinity;
    throw new PsifiError("psi-bench fixes its turns (16; 20 for markers; all for MTLD). Leave out --turns.");
  },
  dimensions: {
    nep: progression("nep", { ...PROGRESSION, dropped: "filler" }),
    valence: progression("valence", { ...PROGRESSION, dropped: "neutral" }),
    diversity: psiBenchDiversity,
    length: psiBenchLength,
    markers: psiBenchMarkers,
  },
} satisfies Method;

function measurer(lexicons: Lexicons): Measurer {
  const patterns = MARKER_KINDS.map((kind) => lexiconPattern(lexicons[kind].entries));
  return (contents) => {
    const chunks = contents.map((content) => splitOnWhiteSpace(content).map(richnessTokens));
    const kept = contents.slice(0, KEPT_TURNS);
    const turns = {
      words: kept.map((_, turn) => chunks[turn].length),
      characters: kept.map(countCodePoints),
      sentences: kept.map(countSentences),
      mtld: kept.map((_, turn) => mtldOf(chunks.slice(0, turn + 1).flat())),
    } as TurnArrays;
    for (const [index, kind] of MARKER_KINDS.entries()) {
      turns[kind] = kept.map((content) => content.match(patterns[index])?.length ?? 0);
      turns[acrossTurns(kind)] = matchesOnceJoined(kept, patterns[index]).map(
        (count, turn) => count - turns[kind][turn],
      );
    }
    const whole = chunks.flat();
    return { patientTurns: contents.length, words: whole.length, mtld: mtldOf(whole), turns };
  };
}

/** PSI-Bench averages a text and the same text with its chunks reversed, though each is read both ways already. */
function mtldOf(chunks: readonly Word[][]): number | null {
  const [forward, backward] = [chunks.flat(), chunks.toReversed().flat()].map(
    // lexicalrichness counts text without a repeat as one factor.
    (words) => mtldSoFar([words])[0] ?? words.length,
  );
  return roundMtld((forward + backward) / 2);
}

/** The matches that end in each turn once the turns are joined, where "you" and "know" can meet. */
function matchesOnceJoined(contents: readonly string[], pattern: RegExp): number[] {
  const counts = contents.map(() => 0);
  let turn = 0;
  let turnEnd = contents[0].length;
  for (const match of contents.join(" ").matchAll(pattern)) {
    while (match.index + match[0].length > turnEnd) turnEnd += 1 + contents[++turn].length;
    counts[turn]++;
  }
  return counts;
}
