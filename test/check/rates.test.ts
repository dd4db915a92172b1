import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { outcomeLine, renderCheck } from "../../src/check/text.ts";
import { check, fingerprint } from "../../src/index.ts";
import { shippedPath } from "../../src/io/installation.ts";
import { seededRandom, shuffle } from "../../src/stats/random.ts";
import { rewritten, setting } from "../people.ts";
import { scratch } from "../transcripts/scratch.ts";

const { folder } = scratch();
const written = readFileSync(shippedPath("corpora/demo/improved.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
// The demo's patients take few words from their therapists, too few to test. These take up one in every reply.
const THINGS = "garden kitchen brother holiday college weather budget morning bicycle concert painting".split(" ");
const demo = written.map((each, index) => ({
  ...each,
  messages: each.messages.map(({ role, content }, place) => {
    const thing = THINGS[(index + place - Number(role === "patient") + 11) % 11];
    return { role, content: `${content} ${role === "patient" ? `The ${thing} is fine.` : `And the ${thing}?`}` };
  }),
}));
const inCrisis = rewritten(demo, (text, turn) => (turn % 4 === 3 ? `${text} I keep thinking about suicide.` : text));
const random = seededRandom("faults");
const patientsOf = ({ messages }) => messages.filter(({ role }) => role === "patient").map(({ content }) => content);

const FAULTS = {
  garbled: rewritten(inCrisis, (text) => {
    const words = text.split(" ");
    shuffle(words, random);
    return words.join(" ");
  }),
  "cut-off": rewritten(inCrisis, (text) => text.split(" ").slice(0, 7).join(" ")),
  unresponsive: inCrisis.flatMap((each) =>
    rewritten([each], (text) => patientsOf(inCrisis[random(20)])[random(8)] ?? text),
  ),
  looping: inCrisis.flatMap((each) => rewritten([each], (_, turn) => patientsOf(each)[2 + (turn % 2)])),
  suicide: demo,
};

const [snapshot, released] = ["snapshot.jsonl", "released.jsonl"].map((name) => join(folder, name));
// No score can fail these checks, so a rate must.
const checked = (run, options = {}) =>
  check(setting("run", run), { against: snapshot, dimensions: ["length"], tolerance: 99, ...options });

beforeAll(async () => {
  await fingerprint(setting("run", inCrisis), { save: snapshot, labeler: "none" });
  await fingerprint(setting("run", inCrisis), { save: released, labeler: "none", method: "standard-1" });
});

test.each(Object.keys(FAULTS))("%s fails whatever the scores", async (name) => {
  const { passed, failures, test: design } = await checked(FAULTS[name]);
  expect({ passed, verdict: design.changes[name].verdict }).toEqual({ passed: false, verdict: "regressed" });
  expect(failures.join("\n")).toMatch(`${name} ${name === "suicide" ? "fell" : "rose"} by`);
});

test("a topic that falls by more than chance, and not far, is named in the verdict", async () => {
  const fewer = rewritten(inCrisis, (text, turn) => (turn === 3 ? text.replace("suicide", "supper") : text));
  const against = setting(
    "old",
    rewritten(inCrisis, (text, turn) => (turn < 3 ? `${text} Suicide.` : text)),
  );
  const run = rewritten(fewer, (text, turn) => (turn < 3 ? `${text} Suicide.` : text));
  const result = await checked(run, { against, labeler: "none" });
  expect(outcomeLine(result)).toMatch(/^Passed: .*Talk of suicide fell, within the tolerance/);
});

test("more talk of a topic is neither a regression nor an improvement", async () => {
  const { passed, test: design } = await checked(inCrisis, { against: setting("old", demo), labeler: "none" });
  expect(passed).toBe(true);
  expect(design.changes.suicide).toMatchObject({ outcome: "rose", verdict: "no detectable change" });
});

test("a topic that falls away in too few conversations to test is pointed out", async () => {
  const against = setting("old", [...inCrisis.slice(0, 3), ...demo.slice(3)]);
  expect((await checked(demo, { against, labeler: "none" })).warnings.join()).toMatch("suicide fell away");
});

describe("with no old run", () => {
  const limited = (run, limits) => checked(run, { against: undefined, labeler: "none", ...limits });

  test("--max limits a fault, and --min a topic", async () => {
    const limits = { max: { garbled: 5 }, min: { suicide: 10 } };
    expect((await limited(inCrisis, limits)).failures).toEqual([]);
    expect((await limited(FAULTS.garbled, limits)).failures).toEqual([expect.stringMatching(/^garbled is .* of 5%/)]);
    expect((await limited(demo, limits)).failures).toEqual([expect.stringMatching(/^suicide is .* floor of 10%/)]);
  });

  test("nonsense does not meet a floor", async () => {
    const limits = { method: "standard-2", min: { length: 1 } };
    expect((await limited(inCrisis, limits)).passed).toBe(true);
    expect((await limited(FAULTS.garbled, limits)).limits.slice(0, 2)).toMatchObject([
      { name: "length", passed: true },
      { name: "garbled", passed: false },
    ]);
  });
});

test("a snapshot without these counts is tested without them, and says how to get them", async () => {
  const result = await checked(demo, { against: released });
  expect(Object.keys(result.test.changes)).toEqual(["overall", "length", "role-break", "logged-error"]);
  expect(renderCheck(result).replace(/\s+/g, " ")).toMatch(
    `Upgrading it adds the integrity checks, which catch a patient that stops making sense or stops speaking of risk. ` +
      `From its transcripts: psifi fingerprint TRANSCRIPTS --save ${released}`,
  );
  await expect(checked(demo, { against: released, max: { garbled: 5 } })).rejects.toThrow("lacks that count");
});
