import { LexiconMatcher } from "../../text/lexicon.ts";
import { mtldSoFar } from "../../text/mtld.ts";
import { standardDiversity } from "../dimensions/diversity.ts";
import { lengthWithRhythm, standardLength } from "../dimensions/length.ts";
import { standardMarkers } from "../dimensions/markers.ts";
import { progression } from "../dimensions/progression.ts";
import { KEPT_TURNS, MARKER_KINDS, roundMtld } from "../measurements.ts";
import { FIRST_VERSIONS, type Lexicons, type Measurer, type Method, sharedTurns } from "./method.ts";

const PROGRESSION = { mostTurns: KEPT_TURNS, logBase: 2, weight: (messages: number): number => messages };

export const standard1 = {
  version: "standard-1",
  countsAs: "standard-1",
  origin: "its standard method, which adapts the dimensions of PSI-Bench (Hoang et al.)",
  tokens: "words",
  matches: "words",
  baseline: "esconv-depression",
  lexicons: { absolutist: "absolutist-1", depressive: "depressive-1", nonfluency: "nonfluency-1" },
  keeps: FIRST_VERSIONS,
  isRelative: false,
  ties: "each pair",
  measurer,
  cutAt: sharedTurns,
  dimensions: {
    nep: progression("nep", PROGRESSION),
    valence: progression("valence", PROGRESSION),
    diversity: standardDiversity,
    length: standardLength,
    markers: standardMarkers,
  },
} satisfies Method;

/** Adds the rhythm of reply lengths, and scores against the nearest of three populations. */
export const standard2 = {
  ...standard1,
  version: "standard-2",
  baseline: "people",
  lexicons: { ...standard1.lexicons, nonfluency: "nonfluency-2" },
  keeps: [],
  ties: "all pairs",
  dimensions: { ...standard1.dimensions, length: lengthWithRhythm },
} satisfies Method;

function measurer(lexicons: Lexicons): Measurer {
  const [absolutist, depressive, nonfluency] = MARKER_KINDS.map((kind) => new LexiconMatcher(lexicons[kind].entries));
  return (_, scanned) => {
    const kept = scanned.slice(0, KEPT_TURNS);
    const rest = scanned.slice(KEPT_TURNS).flatMap((turn) => [...turn.words]);
    const mtld = mtldSoFar([
      ...kept.map((turn) => turn.words),
      ...(rest.length > 0 ? [Int32Array.from(rest)] : []),
    ]).map(roundMtld);
    return {
      patientTurns: scanned.length,
      words: scanned.reduce((total, turn) => total + turn.words.length, 0),
      mtld: mtld[mtld.length - 1],
      turns: {
        words: kept.map((turn) => turn.words.length),
        characters: kept.map((turn) => turn.text.length),
        sentences: kept.map((turn) => turn.sentences.length),
        mtld: mtld.slice(0, KEPT_TURNS),
        absolutist: kept.map((turn) => absolutist.count(turn)),
        depressive: kept.map((turn) => depressive.count(turn)),
        nonfluency: kept.map((turn) => nonfluency.count(turn)),
      },
    };
  };
}
