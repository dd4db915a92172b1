/** Too little variety between patients: each one's distance from its own side's median, as in Brown and Forsythe. */
import { median } from "simple-statistics";
import { keptTurns, type Measurements } from "../../instruments/measurements.ts";
import type { Method } from "../../instruments/methods/method.ts";
import { smallerOverLarger } from "../../stats/distances.ts";
import { advice } from "../finding.ts";
import { amountOf, roundedFigure, type Unit } from "../units.ts";
import { turnsLabelled } from "./labels.ts";
import { wordsPerMessage } from "./length.ts";
import { type Count, type Measure, partsOf } from "./measure.ts";

type Trait = (conversation: Measurements, turns: number, method: Method) => number | null;

/** The share of people's spread that is missing. A ratio would grow without bound as patients become alike. */
const missingSpread: Unit["size"] = (spread, human) => 1 - smallerOverLarger(spread, human);
const LOG_DISTANCE: Unit = {
  name: "mean distance from the median, in logs",
  scale: 1,
  show: (distance) => `${roundedFigure(100 * Math.expm1(distance))}%`,
  size: missingSpread,
};
const POINTS: Unit = { ...amountOf("mean distance from the median, in points", 100), size: missingSpread };

export const VARIETY_MEASURES: Measure[] = [
  {
    needs: { dimension: "length" },
    unit: LOG_DISTANCE,
    what: () => "a patient's message length is typically # from the median patient's",
    less: advice(
      "same-length",
      "variety",
      "Patients are all equally talkative",
      "Try giving each profile its own way of talking, from curt to rambling.",
    ),
    parts: spreadOf(logOf(ratioOf(wordsPerMessage))),
  },
  {
    needs: { dimension: "diversity" },
    unit: LOG_DISTANCE,
    what: () => "a patient's lexical diversity is typically # from the median patient's",
    less: advice(
      "same-vocabulary",
      "variety",
      "Patients are all equally articulate",
      "Try varying age, schooling and writing style between profiles.",
    ),
    parts: spreadOf(logOf((conversation, turns, { dimensions }) => dimensions.diversity.mtldOf(conversation, turns))),
  },
  {
    needs: { dimension: "valence" },
    unit: POINTS,
    what: () => "a patient's share of negative turns is typically # points from the median patient's",
    less: advice(
      "same-mood",
      "variety",
      "Patients all have the same mood",
      "Try varying severity and outlook between profiles.",
    ),
    parts: spreadOf(ratioOf(turnsLabelled("valence", "negative"))),
  },
  {
    needs: { dimension: "nep" },
    unit: POINTS,
    what: () => "a patient's share of Problem turns is typically # points from the median patient's",
    less: advice(
      "same-course",
      "variety",
      "Patients all take the same course",
      "Try varying between profiles how ready the patient is to change.",
    ),
    parts: spreadOf(ratioOf(turnsLabelled("nep", "problem"))),
  },
];

function spreadOf(trait: Trait): Measure["parts"] {
  return (conversations, turns, method) => {
    const values = conversations.map((conversation) => trait(conversation, turns, method));
    const known = values.filter((value) => value !== null);
    const middle = known.length > 0 ? median(known) : 0;
    return partsOf(values, (value) => (value === null ? [0, 0] : [Math.abs(value - middle), 1]));
  };
}

function ratioOf(count: Count): Trait {
  return (conversation, turns) => {
    const [amount, total] = count(conversation, 0, keptTurns(conversation, turns));
    return total > 0 ? amount / total : null;
  };
}

function logOf(trait: Trait): Trait {
  return (conversation, turns, method) => {
    const value = trait(conversation, turns, method);
    return value ? Math.log(value) : null;
  };
}
