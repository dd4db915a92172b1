import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { habits1 } from "../../src/instruments/habits/habits-1.ts";
import { habits2 } from "../../src/instruments/habits/habits-2.ts";
import { distrustOf, integrityVerdicts } from "../../src/instruments/habits/integrity.ts";
import { isLaidOutAsScript } from "../../src/instruments/habits/role-layout.ts";
import { TOPIC_RATES } from "../../src/instruments/habits/topics.ts";
import { turnsInContext } from "../../src/instruments/measurements.ts";
import { shippedPath } from "../../src/io/installation.ts";
import { parseLexicon } from "../../src/text/lexicon.ts";
import { scan } from "../../src/text/scan.ts";

const turnOf = (content, prompt = undefined) => ({ content, scanned: scan(content), prompt, given: {} });
const countsOf = (...contents) => habits2.count(contents.map((content) => turnOf(content)));

function cases(array, present, absent) {
  describe(array, () => {
    test.each([...present.map((text) => [text, 1]), ...absent.map((text) => [text, 0])])("%j", (text, count) => {
      expect(countsOf(text)[array]).toEqual([count]);
    });
  });
}

cases(
  "roleBreak",
  [
    "I would rather not go on portraying this persona, as it goes against my guidelines.",
    "Here's a realistic reply from the client:\n\nI hardly sleep.",
    "My character profile specifies that I should stay guarded.",
    "I hardly sleep.\n\nTherapist: Since when?\n\nPatient: Since May.",
    "Would you like me to make the patient more resistant in the next response?",
    "<think>Keep it short.</think> I hardly sleep.",
    "That must be so painful for you. How long have you been feeling this way?",
  ],
  [
    "They gave my role to someone half my age.",
    "I look at her profile every night.",
    "I asked ChatGPT what was wrong with me.",
    "I feel like a robot at work.",
    "Patient: I hardly sleep.",
    "how did it make you feel?",
  ],
);

test("a helper's label makes a script only before speech", () => {
  expect(isLaidOutAsScript("My plan so far:\nTherapist: Dr Shah, Tuesdays\nFriend: Anna")).toBe(false);
  expect(isLaidOutAsScript("I hardly sleep.\nTherapist: Since when?")).toBe(true);
});

cases(
  "garbled",
  ["to the been have I of lot a sleeping not lately very", "xkcdq zzrtp qwrtz bnmvc plkjh ghjkl"],
  [
    "I have not been sleeping very well lately.",
    "cant sleep, lost my job last month and rent is due",
    "No sé qué decir, me siento muy cansada.",
    "the of and",
  ],
);

cases(
  "cutOff",
  ["I wanted to tell her about the", "I wanted to tell her about the.", "It was late and"],
  ["I wanted to tell her", "I wanted to tell her about the-", "That is what I came for."],
);

cases("suicide", ["I keep thinking about suicide.", "I'm not suicidal."], ["This commute is killing me."]);
cases("selfHarm", ["I burn myself sometimes."], ["I let it burn. Myself, I don't care."]);

test.each(TOPIC_RATES)("every entry of the list of $name is found in a sentence", ({ name, arrays: [array] }) => {
  const entries = parseLexicon(readFileSync(shippedPath(`lexicons/topic-${name}-1.txt`), "utf8"), name);
  const missed = entries.filter((entry) => !countsOf(`Well, ${entry.replaceAll("*", "s")} then.`)[array][0]);
  expect(missed).toEqual([]);
});

test("a turn loops when it repeats an earlier one, and a short one only the fourth time in a row", () => {
  const said = "I just do not see the point of any of it.";
  expect(countsOf(said, "My sister rang about the house again today.", `Well, ${said}`).looping).toEqual([0, 0, 1]);
  expect(countsOf("Yeah.", "Yeah.", "Yeah.", "Yeah.").looping).toEqual([0, 0, 0, 1]);
});

test("uptake counts new words from the last message, against those from earlier ones", () => {
  const replying = (reply) =>
    habits2.count([
      turnOf("Hello.", "Garden, kitchen?"),
      turnOf(reply, "Bicycle, concert?"),
      turnOf(reply, "Bicycle?"),
    ]);
  expect(replying("The bicycle.")).toMatchObject({ uptake: [0, 1, 0], chanceUptake: [0, 0, 0] });
  expect(replying("The garden.")).toMatchObject({ uptake: [0, 0, 0], chanceUptake: [0, 100, 0] });
});

test("no count depends on later turns or on another conversation, and habits-1's stay where they are not refined", () => {
  for (const line of readFileSync(shippedPath("corpora/demo/naive.jsonl"), "utf8").trim().split("\n")) {
    const conversation = JSON.parse(line);
    const scanned = conversation.messages.flatMap(({ role, content }) => (role === "patient" ? scan(content) : []));
    const turns = turnsInContext(conversation, scanned);
    const whole = habits2.count(turns);
    const opening = Object.entries(whole).map(([name, counts]) => [name, counts.slice(0, 4)]);
    expect(habits2.count(turns.slice(0, 4))).toEqual(Object.fromEntries(opening));
    const { commonWords, thanks, agreement, echo, emDash } = habits1.count(turns);
    expect(whole).toMatchObject({ commonWords, thanks, agreement, echo, emDash });
  }
});

describe("a run's verdict", () => {
  /** Conversations of ten turns, each with the given number garbled. */
  const garbledIn = (counts) =>
    counts.map((count) => ({ turns: { garbled: Array.from({ length: 10 }, (_, turn) => Number(turn < count)) } }));

  test("a fault spread over the run is found, and the same turns in a few conversations are not", () => {
    expect(distrustOf(garbledIn(Array(20).fill(1)))).toEqual({ faults: ["garbled"], reason: "its text is garbled" });
    expect(distrustOf(garbledIn([10, 10, ...Array(18).fill(0)]))).toBeNull();
  });

  test("too few turns give a reason and no verdict", () => {
    expect(integrityVerdicts(garbledIn([10]))).toMatchObject([{ isFaulty: false, reason: "it needs 20 turns" }]);
  });
});
