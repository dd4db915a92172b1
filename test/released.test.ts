/** What users have stored must open in every later release, and a released name must keep its meaning. */
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { loadFingerprint } from "../src/fingerprint/file.ts";
import * as psifi from "../src/index.ts";
import { shippedPath } from "../src/io/installation.ts";
import { psifi as run } from "./cli/run.ts";
import { freshCache, scriptedServer } from "./llm/server.ts";
import { judging } from "./simulate/stage.ts";
import { scratch } from "./transcripts/scratch.ts";

const fixtures = fileURLToPath(new URL("fixtures", import.meta.url));
const fixture = (name) => join(fixtures, name);
const parsed = (name) => JSON.parse(readFileSync(fixture(name), "utf8"));
const { folder } = scratch();

test.each(["standard-1", "psi-bench-1"])("%s still measures what its stored fingerprint holds", async (method) => {
  const save = join(folder, `${method}.jsonl`);
  await psifi.fingerprint(fixture("transcripts-1.jsonl"), { save, method, labeler: "builtin-1" });
  const [fresh, stored] = await Promise.all([save, fixture(`fingerprint-1.${method}.jsonl`)].map(loadFingerprint));
  expect(stored.settings[0].conversations).toHaveLength(6);
  expect(fresh.signature).toMatchObject(stored.signature);
  expect(fresh.settings[0].conversations).toMatchObject(stored.settings[0].conversations);
});

test("a stored configuration and snapshot still give every field of a stored check", async () => {
  const { stdout } = await run(["check", "transcripts-1.jsonl", "--config", "psifi-1.yaml", "--json"], {
    cwd: fixtures,
  });
  const { version, ...stored } = parsed("check-1.json");
  expect(JSON.parse(stdout)).toMatchObject(nearly(stored));
});

test("a stored fingerprint still gives every field of a stored analysis", async () => {
  const result = await psifi.analyze(fixture("fingerprint-1.standard-1.jsonl"), { baseline: "esconv-depression-1" });
  const { version, ...stored } = parsed("analysis-1.json");
  expect(result).toMatchObject(nearly(stored));
});

describe("on the demo, with the released versions named", () => {
  const demo = (name) => shippedPath(`corpora/demo/${name}.jsonl`);
  const runs = ["naive", "improved", "regressed"].map(demo);
  const pinned = ["--method", "standard-1", "--labeler", "builtin-1"];
  const out = ["--out", join(folder, "report")];
  const judged = () =>
    scriptedServer(judging(({ name, messages }) => ((name + messages[1].text).length % 3 ? "yes" : "no")));
  const COMMANDS = {
    "analyze-standard": () => ["analyze", ...runs, ...pinned, ...out, "--json"],
    "analyze-psi-bench": () => ["analyze", ...runs, "--method", "psi-bench", ...out, "--json"],
    check: () => ["check", demo("regressed"), "--against", demo("improved"), ...pinned, "--json"],
    label: () => ["label", demo("improved"), "--labeler", "builtin-1", "--json"],
    judge: async () => [
      "judge",
      ...runs,
      "--model",
      "m",
      "--base-url",
      (await judged()).baseUrl,
      "--no-fidelity",
      ...out,
      "--json",
    ],
  };

  // To record a release's outputs, set PSIFI_RECORD to the path of its dist/cli/main.js.
  test.each(Object.keys(COMMANDS))("%s gives every field of its released output", async (name) => {
    freshCache();
    const [file, main] = [fixture(`demo-1.${name}.json.gz`), process.env.PSIFI_RECORD];
    const { stdout } = await run(await COMMANDS[name](), { main });
    if (main) writeFileSync(file, gzipSync(stdout));
    const { version, ...stored } = JSON.parse(gunzipSync(readFileSync(file)).toString(), withoutStatedCause);
    expect(JSON.parse(stdout, withoutStatedCause)).toMatchObject(nearly(stored));
  });
});

test.each(Object.entries({ ...parsed("shipped-1.json"), ...parsed("shipped-2.json") }))(
  "%s is as it was released",
  (file, sha256) => {
    expect(
      createHash("sha256")
        .update(readFileSync(shippedPath(file)))
        .digest("hex"),
    ).toBe(sha256);
  },
);

test("the library exports what it did", () => {
  const released =
    "PsifiError agreement analyze check fingerprint getCorpus inspect judge label listCorpora simulate vignettes";
  expect(Object.keys(psifi)).toEqual(expect.arrayContaining(released.split(" ")));
});

/** The first release could name a cause that had moved towards people, so its wording is not kept. */
function withoutStatedCause(key, value) {
  if (key === "failures") return value.map((failure) => failure.split("): ")[0]);
  return key === "moved" ? typeof value : value;
}

/** The last digits of a logarithm may differ between versions of Node. */
function nearly(value) {
  if (typeof value === "number") return expect.closeTo(value, 6);
  if (Array.isArray(value)) return value.map(nearly);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, nearly(each)]));
}
