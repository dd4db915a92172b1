import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { outcomeLine } from "../../src/check/text.ts";
import { analyze, check, fingerprint, PsifiError } from "../../src/index.ts";
import { AGAINST_PEOPLE, people, rewritten, setting } from "../people.ts";
import { jsonLines, scratch } from "../transcripts/scratch.ts";

const { folder, save } = scratch();
const old = people(20, { seed: 2, profiles: 20 });
const same = people(20, { seed: 6, profiles: 20 });
const snapshot = join(folder, "snapshot.jsonl");
const MEASURING = { labeler: "given", skipInvalid: true };
const QUICK = { ...AGAINST_PEOPLE, ...MEASURING, dimensions: ["length"] };
const checked = (input, options = {}) =>
  check(Array.isArray(input) ? setting("run", input) : input, { ...QUICK, against: snapshot, ...options });

beforeAll(() => fingerprint(setting("run", old), { save: snapshot, ...MEASURING }));

const replying = (each, reply) => JSON.stringify(rewritten([each], reply)[0]);

/** Each gives the text of a conversation's file. */
const BREAKS = {
  "error record": ({ id, profile }) => JSON.stringify({ id, profile, error: "RateLimitError" }),
  "empty file": () => "",
  "bad record": (each) => JSON.stringify(each).slice(0, 90),
  "no patient turn": (each) => JSON.stringify({ ...each, messages: [] }),
  "empty replies": (each) => replying(each, (content, turn) => (turn % 3 === 1 ? null : content)),
  "logged errors": (each) =>
    replying({ ...each, profile: `new-${each.profile}` }, () => "Error: 429 Too Many Requests"),
  "cut short": (each) => JSON.stringify({ ...each, messages: each.messages.slice(0, 2) }),
};

let runs = 0;

/** A folder of `same`, a file a conversation, in which the first few are broken in these ways. */
function brokenRun(ways) {
  const path = join(folder, `run-${runs++}`, "run");
  mkdirSync(path, { recursive: true });
  for (const [index, each] of same.entries()) {
    writeFileSync(join(path, `${index}.json`), (BREAKS[ways[index]] ?? JSON.stringify)(each));
  }
  return path;
}

async function fingerprinted(input, shards, options = {}) {
  const parts = Array.from({ length: shards }, (_, index) => join(folder, `part-${runs}-${index}.jsonl`));
  for (const [index, part] of parts.entries()) {
    await fingerprint(input, { save: part, shard: `${index + 1}/${shards}`, ...MEASURING, ...options });
  }
  return (await fingerprint(parts, { save: join(folder, `whole-${runs++}.jsonl`) })).file;
}

test("a run with over a quarter of its conversations broken never passes", async () => {
  const ways = fc.array(fc.constantFrom(...Object.keys(BREAKS)), { minLength: 6, maxLength: 19 });
  const property = fc.asyncProperty(ways, fc.integer({ min: 0, max: 3 }), async (chosen, shards) => {
    const run = brokenRun(chosen);
    const outcome = await checked(shards > 0 ? await fingerprinted(run, shards) : run).catch((error) => error);
    if (outcome instanceof PsifiError) expect(outcome.message).toMatch(`${chosen.length} of the new run's 20 conv`);
    else expect(outcome).toMatchObject({ passed: false, account: { expected: 20, failed: chosen.length } });
  });
  await fc.assert(property, { seed: 16, numRuns: 40 });
});

test.each(Object.keys(BREAKS))("%s: a quarter may fail, and is counted, but no more", async (way) => {
  const five = Array(5).fill(way);
  const result = await checked(brokenRun(five), { tolerance: 90 });
  expect(result.account).toMatchObject({ expected: 20, failed: 5, causes: { [way]: 5 } });
  expect(outcomeLine(result)).toMatch(/on 15 of 20 profiles/);
  await expect(checked(brokenRun([...five, way]), { tolerance: 90 })).rejects.toThrow(`${way} (6)`);
});

test("the account is the same from transcripts, a fingerprint and merged shards", async () => {
  const run = brokenRun(["error record", "empty file", "no patient turn", "bad record"]);
  const { account } = await checked(run);
  for (const shards of [1, 3]) expect((await checked(await fingerprinted(run, shards))).account).toEqual(account);
  const { warnings } = await analyze(await fingerprinted(run, 2), QUICK);
  expect(warnings.join()).toMatch("its fingerprint lacks 4 conversations that failed");
});

test("one conversation under every profile does not pass", async () => {
  const copies = same.map((each) => ({ ...each, messages: same[0].messages }));
  await expect(checked(copies, { against: undefined, min: { length: 0 } })).rejects.toThrow(/copy .* \(19\)/);
});

describe("a subset of the profiles", () => {
  const subset = old.slice(0, 8);

  test("may pass, and every verdict says so", async () => {
    const [junit, markdown] = ["junit.xml", "summary.md"].map((name) => join(folder, name));
    expect(outcomeLine(await checked(subset, { junit, markdown }))).toBe("Passed, on 8 of 20 profiles.");
    expect(readFileSync(junit, "utf8")).toMatch("Passed, on 8 of 20 profiles.");
    expect(readFileSync(markdown, "utf8")).toMatch(/^## psifi check passed, on 8 of 20 profiles/);
    expect(outcomeLine(await checked(subset, { unpaired: true }))).toBe("Passed, on 8 of 20 conversations.");
    expect(outcomeLine(await checked(same))).toBe("Passed.");
  });

  test("fails a floor on coverage", async () => {
    const min = { coverage: 90 };
    expect((await checked(subset, { min })).failures).toEqual(["coverage is 40.00%, under its floor of 90%."]);
    expect((await checked(same, { min })).failures).toEqual([]);
  });

  test("shrinks a snapshot only by force", async () => {
    const against = save("shrinking.jsonl", readFileSync(snapshot));
    await expect(checked(subset, { against, update: true })).rejects.toThrow(/would shrink .* 8 of 20 profiles/);
    expect(readFileSync(against)).toEqual(readFileSync(snapshot));
    expect(await checked(subset, { against, update: true, force: true })).toMatchObject({ updated: true });
    expect((await checked(same, { against })).old.conversations).toBe(8);
  });
});

describe("--setting", () => {
  const of = (prompt, records) => records.map((record) => ({ ...record, prompt }));
  const wordy = people(20, { seed: 4, profiles: 20, words: 120 });
  const before = save("before.jsonl", jsonLines([...of("a", old), ...of("b", old)]));
  const after = save("after.jsonl", jsonLines([...of("a", same), ...of("b", wordy)]));
  const settingBy = ["prompt"];

  test("compares one setting with its namesake", async () => {
    const options = { against: before, settingBy };
    expect(await checked(after, { ...options, setting: "a" })).toMatchObject({ passed: true, old: { name: "a" } });
    expect(await checked(`v2=${after}`, { ...options, setting: "b" })).toMatchObject({
      passed: false,
      old: { name: "b" },
      new: { name: "v2/b" },
    });
    await expect(checked(after, options)).rejects.toThrow(/2 settings \(a and b\).*--setting NAME/);
    await expect(checked(after, { ...options, setting: "c" })).rejects.toThrow('none is called "c"');
  });

  test("adds a setting to a snapshot, and never compares it with another of the input's", async () => {
    const options = { against: join(folder, "each.jsonl"), settingBy };
    await checked(before, { ...options, setting: "a", update: true });
    await expect(checked(after, { ...options, setting: "b" })).rejects.toThrow('takes one called "b"');
    expect(await checked(before, { ...options, setting: "b", update: true })).toMatchObject({ old: null });
    for (const name of ["a", "b"]) expect((await checked(after, { ...options, setting: name })).old.name).toBe(name);
  });

  test("does not overlook a setting in which every conversation failed", async () => {
    const silent = same.map((each) => ({ ...each, messages: [] }));
    const run = save("half.jsonl", jsonLines([...of("a", same), ...of("b", silent)]));
    for (const input of [run, await fingerprinted(run, 2, { settingBy })]) {
      await expect(checked(input, { settingBy })).rejects.toThrow("2 settings (a and b)");
      await expect(checked(input, { settingBy, setting: "b" })).rejects.toThrow("20 of the new run's 20");
      expect((await checked(input, { settingBy, setting: "a" })).passed).toBe(true);
    }
  });
});

test.each([
  [{ min: 60 }, /min must give a number for each name/],
  [{ max: new Map([["role-break", 1]]) }, /max must give a number/],
  [{ min: { overall: "60" } }, /it is the text "60"/],
  [{ min: { overall: null } }, /it is null/],
  [{ tolerance: "5" }, /tolerance must be a number/],
  [{ against: "", min: { length: 0 } }, /--against is empty/],
])("%o is refused", (options, message) => expect(checked(same, options)).rejects.toThrow(message));

test("a snapshot whose keys were sorted gives the same result", async () => {
  const sorted = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  const lines = readFileSync(snapshot, "utf8").trim().split("\n");
  const against = save("sorted.jsonl", lines.map((line) => JSON.stringify(JSON.parse(line), sorted)).join("\n"));
  expect(readFileSync(against, "utf8")).toMatch(/^\{"baseline"/);
  expect(await checked(same, { against })).toEqual(await checked(same));
});
