import { lengthWithRhythm, stepsIn } from "../../instruments/dimensions/length.ts";
import { wordsIn, wordsPerSentenceIn } from "../../instruments/measurements.ts";
import { advice } from "../finding.ts";
import { amountOf, PERCENT, roundedFigure } from "../units.ts";
import { type Count, type Measure, overTurns, turnsWith } from "./measure.ts";

const SHORT_REPLY = 5;

export const wordsPerMessage: Count = meanOf(wordsIn);

export const LENGTH_MEASURES: Measure[] = [
  {
    needs: { dimension: "length" },
    unit: amountOf("words a message"),
    what: () => "a message has # words on average",
    more: advice(
      "long-messages",
      "length",
      "Talks too much",
      "Try asking for one thought a message, about # words on average and often far fewer.",
    ),
    less: advice(
      "short-messages",
      "length",
      "Says too little",
      "Try asking for about # words on average, with a longer message when the patient tells its story.",
    ),
    ...overTurns(wordsPerMessage),
  },
  {
    needs: { dimension: "length" },
    unit: amountOf("words a sentence"),
    what: () => "a sentence has # words on average",
    more: advice(
      "long-sentences",
      "length",
      "Sentences run long",
      "Try asking for plain sentences and fragments, of about # words.",
    ),
    less: advice(
      "short-sentences",
      "length",
      "Sentences are clipped",
      "Try letting the patient run on, in sentences of about # words.",
    ),
    ...overTurns(meanOf(wordsPerSentenceIn)),
  },
  {
    needs: { dimension: "length" },
    unit: PERCENT,
    what: () => `# of turns have ${SHORT_REPLY} words or fewer`,
    more: advice(
      "many-short-replies",
      "length",
      "Too many short replies",
      "Try telling the patient to add a detail when it is asked an open question.",
    ),
    less: advice(
      "few-short-replies",
      "length",
      "Too few short replies",
      "Try telling the patient that a word or two is often a whole reply.",
    ),
    ...overTurns(turnsWith("words", 0, SHORT_REPLY)),
  },
  {
    needs: { dimension: "length" },
    appliesTo: (_, { dimensions }) => dimensions.length === lengthWithRhythm,
    unit: { ...amountOf("mean step, in logs"), show: (step) => `${roundedFigure(100 * Math.expm1(step))}%` },
    what: () => "a reply is typically # longer or shorter than the one before",
    less: advice(
      "even-length",
      "rhythm",
      "Every reply is about the same length",
      "Try telling the patient to follow a long message with a short one, and to answer a closed question in a few words.",
    ),
    ...overTurns(stepsIn),
  },
];

function meanOf(valueIn: typeof wordsIn): Count {
  return (conversation, start, end) => {
    let total = 0;
    for (let turn = start; turn < end; turn++) total += valueIn(conversation, turn);
    return [total, end - start];
  };
}
