import { type Advice, advice } from "../finding.ts";
import { PERCENT } from "../units.ts";
import { type Measure, overTurns, turnsWith } from "./measure.ts";

export const HABIT_MEASURES: Measure[] = [
  habit(
    "stageDirections",
    "have one, such as *sighs* or [pause]",
    advice(
      "stage-directions",
      "narration",
      "Writes stage directions",
      "Try telling the patient to write only what it would say or type, with no actions.",
    ),
  ),
  habit(
    "markdown",
    "have a list, a heading or emphasis marks",
    advice(
      "markdown",
      "typography",
      "Writes Markdown",
      "Try asking for plain text, as typed into a phone, with no lists.",
    ),
  ),
  habit(
    "emDash",
    "have one",
    advice(
      "em-dashes",
      "typography",
      "Writes em dashes",
      "Try asking for the punctuation of a text message, with no dashes.",
    ),
  ),
  habit(
    "thanks",
    "thank the therapist",
    advice(
      "thanking",
      "courtesy",
      "Thanks too often",
      "Try telling the patient not to thank or reassure the therapist, except perhaps at the end.",
    ),
  ),
  habit(
    "agreement",
    'agree in words such as "you\'re right" or "that makes sense"',
    advice(
      "agreeing",
      "courtesy",
      "Agrees too readily",
      "Try telling the patient to doubt, ignore or turn down some suggestions.",
    ),
  ),
  habit(
    "echo",
    "repeat four or more of the therapist's last words in a row",
    advice(
      "echoing",
      "courtesy",
      "Echoes the therapist",
      "Try telling the patient to answer in its own words, without restating what it was asked.",
    ),
  ),
];

function habit(name: string, what: string, more: Advice): Measure {
  return {
    needs: { habit: name, kind: more.kind },
    unit: PERCENT,
    what: () => `# of turns ${what}`,
    more,
    ...overTurns(turnsWith(name, 1)),
  };
}
