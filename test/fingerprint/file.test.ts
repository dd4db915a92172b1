import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { analyze, fingerprint, inspect } from "../../src/index.ts";
import { writeAllAtomically } from "../../src/io/atomic.ts";
import { AGAINST_PEOPLE, people, setting } from "../people.ts";
import { scratch } from "../transcripts/scratch.ts";

const { folder, save } = scratch();
const run = setting(
  "run",
  people(24, { profiles: 6 }).map((each) => ({ ...each, site: "Ward Nine" })),
);

async function saved(name, input = run, options = {}) {
  const file = join(folder, name);
  await fingerprint(input, { save: file, labeler: "given", ...options });
  return file;
}

const textOf = (file) => readFileSync(file, "utf8");

test("a fingerprint holds no text, id or profile, and only the metadata asked for", async () => {
  expect(textOf(await saved("plain.jsonl"))).not.toMatch(/sister|"c1"|"p1"|Ward/);
  expect(textOf(await saved("by.jsonl", run, { by: ["site"] }))).toContain('"metadata":{"site":"Ward Nine"}');
});

test("it keeps 40 turns, and counts them all", async () => {
  const entry = JSON.parse(textOf(await saved("long.jsonl", setting("long", people(1, { turns: 45 })))).split("\n")[1]);
  expect(entry.patientTurns).toBe(45);
  expect(new Set(Object.values(entry.turns).map((values) => values.length))).toEqual(new Set([40]));
});

test("it opens after an editor or git has changed its line endings", async () => {
  const file = await saved("clean.jsonl");
  const windows = save("windows.jsonl", `\ufeff${textOf(file).replaceAll("\n", "\r\n")}\r\n`);
  expect(await inspect(windows)).toEqual(await inspect(file));
});

test("two snapshots of one simulator are told apart by their files", async () => {
  const { settings } = await analyze([await saved("monday.jsonl"), await saved("friday.jsonl")], AGAINST_PEOPLE);
  expect(settings.map(({ name }) => name)).toEqual(["friday", "monday"]);
});

test("NAME=PATH renames a fingerprint's setting", async () => {
  const { settings } = await inspect(`renamed=${await saved("named.jsonl")}`);
  expect(settings.map(({ name }) => name)).toEqual(["renamed"]);
});

test.each([
  ["a lost line", (text) => text.replace(/[^\n]*\n$/, ""), /lists 24 conversations of "run", and it holds 23/],
  ["a cut line", (text) => text.slice(0, -20), /:25: cannot read this fingerprint/],
  ["a cut archive", (text) => gzipSync(text).subarray(0, -30), /cannot read this fingerprint: unexpected end of file/],
  ["a label out of range", (text) => text.replace(/"nep":\[\d/, '"nep":[7'), /:2: .*"nep" must hold a valid value/],
  ["a later schema", (text) => text.replace('"schema":1', '"schema":2'), /from a newer psifi/],
])("%s is named", async (_, damage, message) => {
  const file = save("damaged.jsonl", damage(textOf(await saved("whole.jsonl"))));
  await expect(inspect(file)).rejects.toThrow(message);
});

describe("shards", () => {
  const shardsOf = (count, input = run, prefix = "part") =>
    Promise.all(
      Array.from({ length: count }, (_, index) =>
        saved(`${prefix}-${index + 1}-of-${count}.jsonl`, input, { shard: `${index + 1}/${count}` }),
      ),
    );

  test.each([1, 3, 30])("%i merge into the bytes of the whole", async (count) => {
    const merged = await saved("merged.jsonl", (await shardsOf(count)).reverse());
    expect(textOf(merged)).toBe(textOf(await saved("whole.jsonl")));
  });

  test("analyze takes them all, and not some", async () => {
    const shards = await shardsOf(3);
    const [ours, theirs] = await Promise.all([analyze(shards, AGAINST_PEOPLE), analyze(run, AGAINST_PEOPLE)]);
    expect(ours.settings[0].scores).toEqual(theirs.settings[0].scores);
    await expect(analyze(shards[0], AGAINST_PEOPLE)).rejects.toThrow("Shards 2/3 and 3/3 are missing");
  });

  test("a missing, repeated or mismatched one is refused", async () => {
    const [first, second, third] = await shardsOf(3);
    const merging = (...parts) => expect(saved("refused.jsonl", parts)).rejects;
    await merging(first, third).toThrow("Shard 2/3 is missing");
    await merging(first, second, third, save("copy.jsonl", textOf(second))).toThrow("Shard 2/3 is repeated");
    await merging(first, (await shardsOf(2))[1]).toThrow("is one of 3 shards");
    await merging(first, second, (await shardsOf(3, setting("run", people(9)), "other"))[2]).toThrow(
      "shards of different inputs",
    );
    await merging(first, second, await saved("none.jsonl", run, { shard: "3/3", labeler: "none" })).toThrow(
      "measured differently",
    );
    await expect(saved("zero.jsonl", run, { shard: "0/3" })).rejects.toThrow("I from 1 to N");
  });
});

test("outputs are replaced all together or not at all", async () => {
  const kept = save("out/kept.txt", "before");
  function* failing() {
    yield "half";
    throw new Error("the disk is full");
  }
  await expect(
    writeAllAtomically([
      [kept, "after"],
      [join(folder, "out/new.txt"), failing()],
    ]),
  ).rejects.toThrow("full");
  expect(readdirSync(join(folder, "out"))).toEqual(["kept.txt"]);
  expect(textOf(kept)).toBe("before");
});
