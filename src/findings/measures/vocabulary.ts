/** Lexical diversity and the markers of depression. */
import type { MarkerKind } from "../../instruments/measurements.ts";
import { advice } from "../finding.ts";
import { amountOf, PER_THOUSAND_WORDS } from "../units.ts";
import { type Measure, overTurns, partsOf, sumOver } from "./measure.ts";

export const VOCABULARY_MEASURES: Measure[] = [
  {
    needs: { dimension: "diversity" },
    unit: amountOf("MTLD"),
    what: () => "a conversation's lexical diversity (MTLD) is # on average",
    more: advice(
      "rich-vocabulary",
      "vocabulary",
      "Vocabulary is too rich",
      "Try asking for everyday words, with no imagery, and letting the patient repeat itself.",
    ),
    less: advice(
      "narrow-vocabulary",
      "vocabulary",
      "Vocabulary is too narrow",
      "Try giving the patient more people, places and events to mention, and look for loops.",
    ),
    parts: (conversations, turns, { dimensions }) =>
      partsOf(conversations, (conversation) => {
        const mtld = dimensions.diversity.mtldOf(conversation, turns);
        return mtld === null ? [0, 0] : [mtld, 1];
      }),
  },
  markerRate("absolutist", 'absolutist words, such as "always" and "nothing",', {
    more: advice(
      "many-absolutes",
      "symptoms",
      "Too many absolutes",
      "Try asking for particular events in place of sweeping statements.",
    ),
    less: advice(
      "few-absolutes",
      "symptoms",
      "Too few absolutes",
      "Try letting the patient overgeneralise when it is upset.",
    ),
  }),
  markerRate("depressive", "depressive words", {
    more: advice(
      "many-depressive-words",
      "symptoms",
      "Recites its symptoms",
      "Try describing the patient's days in the profile, in place of a list of symptoms.",
    ),
    less: advice(
      "few-depressive-words",
      "symptoms",
      "Seldom names its distress",
      "Try letting the patient say outright that it is sad, tired or depressed.",
    ),
  }),
  markerRate("nonfluency", 'non-fluencies, such as "um" and "...",', {
    more: advice(
      "many-nonfluencies",
      "hesitation",
      "Overacts hesitation",
      "Try removing any instruction to hesitate or trail off, or say that it should be rare.",
    ),
    less: advice(
      "few-nonfluencies",
      "hesitation",
      "Too fluent",
      "Try allowing fillers, false starts and unfinished thoughts.",
    ),
  }),
];

function markerRate(kind: MarkerKind, called: string, sides: Pick<Measure, "more" | "less">): Measure {
  return {
    needs: { dimension: "markers" },
    unit: PER_THOUSAND_WORDS,
    what: () => `${called} come # times in 1,000 words`,
    ...sides,
    ...overTurns(({ turns }, start, end) => [sumOver(turns[kind], start, end), sumOver(turns.words, start, end)]),
  };
}
