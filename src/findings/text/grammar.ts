/** First-person singular, hedges and tense. */
import type { TextRates } from "../../fingerprint/population.ts";
import { groupedBy } from "../../io/grouping.ts";
import { rateOf, ratesDiffer } from "../../stats/rate.ts";
import {
  type Advice,
  ALPHA,
  advice,
  against,
  type Example,
  type Finding,
  findingOf,
  LEAST_SIZE,
  MOST_EXAMPLES,
} from "../finding.ts";
import { PER_THOUSAND_WORDS, PERCENT } from "../units.ts";
import type { Reading } from "./reading.ts";
import { exampleIn } from "./reading.ts";
import type { GrammarRuns } from "./tagger.ts";
import type { TaggedSentence } from "./tagging.ts";

interface Feature {
  name: keyof GrammarRuns;
  per: "words" | "verbs";
  what: string;
  more: Advice;
  less: Advice;
}

const FEATURES: Feature[] = [
  {
    name: "firstPerson",
    per: "words",
    what: '"I", "me" and "my" come # times in 1,000 words',
    more: advice(
      "much-first-person",
      "person",
      "Talks only of itself",
      "Try giving the patient other people to talk about, and letting it ask the therapist things.",
    ),
    less: advice(
      "little-first-person",
      "person",
      'Seldom says "I"',
      "Try telling the patient to say what it did and felt, in whole first-person sentences.",
    ),
  },
  {
    name: "hedges",
    per: "words",
    what: 'hedges, such as "maybe" and "I guess", come # times in 1,000 words',
    more: advice(
      "many-hedges",
      "hesitation",
      "Hedges too much",
      "Try telling the patient to state things flatly, even when it is unsure.",
    ),
    less: advice(
      "few-hedges",
      "hesitation",
      "Too sure of itself",
      "Try letting the patient be unsure of what it feels and wants.",
    ),
  },
  {
    name: "past",
    per: "verbs",
    what: "# of verbs are in the past tense",
    more: advice(
      "much-past-tense",
      "tense",
      "Lives in the past tense",
      "Try telling the patient to talk about how things are now, and to give its history only when asked.",
    ),
    less: advice(
      "little-past-tense",
      "tense",
      "Seldom tells what happened",
      "Try giving the patient a few recent events to recount.",
    ),
  },
  {
    name: "future",
    per: "verbs",
    what: "# of verbs are in the future tense",
    more: advice(
      "much-future-tense",
      "tense",
      "Makes too many plans",
      "Try telling the patient not to promise or list next steps.",
    ),
    less: advice(
      "little-future-tense",
      "tense",
      "Never looks ahead",
      "Try letting the patient mention what it expects or means to do.",
    ),
  },
];

function countIn({ start, end, runs }: TaggedSentence, name: keyof GrammarRuns | "words"): number {
  return name === "words" ? end - start : runs[name].length;
}

export function grammarRates(sentences: readonly TaggedSentence[]): TextRates {
  const rates = FEATURES.map(({ name, per }) => {
    const parts = new Map<Reading, [number, number]>();
    for (const sentence of sentences) {
      const [amount, total] = parts.get(sentence.reading) ?? [0, 0];
      parts.set(sentence.reading, [amount + countIn(sentence, name), total + countIn(sentence, per)]);
    }
    return [name, rateOf([...parts.values()])];
  });
  return Object.fromEntries(rates);
}

export function grammarFindings(sentences: readonly TaggedSentence[], people: TextRates): Finding[] {
  const rates = grammarRates(sentences);
  return FEATURES.flatMap((feature) => {
    const [ours, theirs] = [rates[feature.name], people[feature.name]];
    if (!ours || !theirs || !ratesDiffer(ours, theirs, ALPHA.grammar / FEATURES.length)) return [];
    const gap = {
      value: ours.value,
      human: theirs.value,
      unit: feature.per === "words" ? PER_THOUSAND_WORDS : PERCENT,
    };
    if (gap.unit.size(gap.value, gap.human) < LEAST_SIZE) return [];

    const direction = Math.sign(gap.value - gap.human);
    const excess = (sentence: TaggedSentence): number =>
      direction * (countIn(sentence, feature.name) - gap.human * countIn(sentence, feature.per));
    const telling = sentences.filter((each) => excess(each) > 0).sort((a, b) => excess(b) - excess(a));
    const examples = [...groupedBy(telling, ({ reading }) => reading).values()]
      .slice(0, MOST_EXAMPLES)
      .map(([sentence]) => exampleOf(sentence, direction > 0 ? feature.name : undefined));
    return findingOf(direction > 0 ? feature.more : feature.less, gap, against(feature.what, gap), examples);
  });
}

/** Points at the words that were counted or, where the fault is their absence, at the whole sentence. */
function exampleOf({ reading, turn, start, end, runs }: TaggedSentence, counted: Feature["name"] | undefined): Example {
  return exampleIn(
    reading,
    turn,
    counted ? runs[counted].map(([from, to]) => [start + from, start + to]) : [[start, end]],
  );
}
