import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { COMMANDS } from "../../src/cli/commands.ts";
import { configuredOptions } from "../../src/config/config.ts";
import { configSchema } from "../../src/config/json-schema.ts";
import { LIBRARY_ONLY } from "../../src/config/library.ts";
import { check, inspect, vignettes } from "../../src/index.ts";
import { psifi } from "../cli/run.ts";
import { people } from "../people.ts";
import { jsonLines, scratch } from "../transcripts/scratch.ts";

const { folder, save } = scratch();
const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const commands = COMMANDS.map((create) => create());
const run = save("run.jsonl", jsonLines(people(12)));

describe("the library", () => {
  const config = save("strict.yaml", "turns: 3\ndimensions: [length]\ncheck:\n  min: {overall: 99.9, length: 1}\n");

  test("gives the command's result for the same file, and its own options win key by key", async () => {
    const { status, stdout } = await psifi(["check", run, "--config", config, "--min", "length=2", "--json"]);
    const result = await check(run, { config, min: { length: 2 }, turns: undefined });
    expect(status).toBe(1);
    expect(JSON.parse(JSON.stringify(result))).toEqual(JSON.parse(stdout));
    expect(result.limits.map(({ limit }) => limit)).toEqual([2, 99.9]);
  });

  test("warns of a psifi.yaml that it was not told about", () => {
    const cwd = join(save("project/psifi.yaml", "count: 3\n"), "..");
    const program = `const { vignettes } = await import(${JSON.stringify(new URL("../../dist/index.js", import.meta.url))});
      const results = await Promise.all([undefined, false, "psifi.yaml"].map((config) => vignettes("depression", { config })));
      console.log(JSON.stringify(results.map((each) => [each.vignettes.length === 3, /psifi.yaml/.test(each.warnings)])));`;
    const printed = execFileSync(process.execPath, ["--input-type=module", "-e", program], { cwd, encoding: "utf8" });
    expect(JSON.parse(printed)).toEqual([
      [false, true],
      [false, false],
      [true, false],
    ]);
  });

  test.each([
    ["skip_invalid", /no option "skip_invalid".*Did you mean "skipInvalid"\?$/],
    ["pateint", /Did you mean "patient"\?$/],
    ["dryRun", /no option "dryRun" in the library, so it was ignored.$/],
  ])("runs with %s, and warns", async (name, warning) => {
    expect((await inspect(run, { [name]: true })).warnings[0]).toMatch(warning);
  });

  test("names a misspelt option that made the call fail", async () => {
    await expect(check(run, { agianst: run })).rejects.toThrow(/nothing to check.*Did you mean "against"/s);
  });

  test("refuses a missing file, and a dry run that it would not honour", async () => {
    await expect(vignettes("depression", { config: "absent.yaml" })).rejects.toThrow(/Cannot read absent.yaml/);
    await expect(vignettes("depression", { config: "" })).rejects.toThrow(/config must be a path/);
    await expect(check(run, { config: save("dry.yaml", "dry-run: true") })).rejects.toThrow(/nothing was run/);
  });

  test("knows every option that its types allow", () => {
    const wrapped = [...readFileSync(fromRoot("src/index.ts"), "utf8").matchAll(/const (\w+) = withConfig\("(.+?)"/g)];
    const lines = wrapped.map(([, name, path]) => {
      const command = path
        .split(" ")
        .reduce((at, word) => at.commands.find((each) => each.name() === word), { commands });
      const known = [...command.options.map((option) => option.attributeName()), ...LIBRARY_ONLY];
      const keys = `keyof NonNullable<Parameters<typeof psifi.${name}>[1]>`;
      return `export const ${name}: Record<Exclude<${keys}, "${known.join('" | "')}">, 1> = {};`;
    });
    const file = save(
      "options.mts",
      `import type * as psifi from ${JSON.stringify(fromRoot("dist/index.js"))};\n${lines.join("\n")}`,
    );
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
    const { stdout } = spawnSync(process.execPath, [fromRoot("node_modules/typescript/bin/tsc"), ...flags, file], {
      cwd: folder,
      encoding: "utf8",
    });
    expect(lines.length).toBeGreaterThan(9);
    expect(stdout, "an option needs a flag, or a place in LIBRARY_ONLY").toBe("");
  });
});

describe("the JSON Schema", () => {
  const isValid = new Ajv({ allowUnionTypes: true }).compile(configSchema(commands));
  const command = commands.find((each) => each.name() === "check");
  const read = (text) => configuredOptions(save("case.yaml", text), commands, command, {});

  test.each([
    readFileSync(fromRoot("test/fixtures/psifi-1.yaml"), "utf8"),
    "",
    "note: 12\nseed:\ncheck:\n",
    "patient: [assistant, baseline=user]\nsetting-by: model\nprofileBy: id",
    "no-text: true\ncheck: {text: false, alpha: 0.01}",
    "judge: gpt",
    "judge: {rubric: support}\ncorpus: {from: files}",
  ])("accepts what psifi accepts: %j", async (text) => {
    await read(text);
    expect(isValid(parse(text))).toBe(true);
  });

  test.each([
    ["trns: 3", /no option "trns". Did you mean "turns"\?/],
    ["chekc: {against: x}", /Did you mean "check"\?/],
    ["analyze: {against: x}", /analyze: there is no option "against"/],
    ["turns: 2.5", /whole number/],
    ["check: {turns: 0}", /1 or more/],
    ["alpha: small", /must be a number/],
    ["update: yes please", /true or false/],
    ["note: [a, b]", /takes one value/],
  ])("refuses what psifi refuses: %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
    expect(isValid(parse(text))).toBe(false);
  });

  test("a request's fields may be nested, and keep their types", async () => {
    const text = 'param: {provider: {order: [a, b]}, stop: "[END]", user: "123", seed: 1, temperature: null}';
    expect((await read(text)).parameters).toEqual(parse(text).param);
    expect(isValid(parse(text))).toBe(true);
  });

  test("is printed even beside a broken file", async () => {
    const cwd = join(save("broken/psifi.yaml", "trns: ["), "..");
    expect(JSON.parse((await psifi(["schema"], { cwd })).stdout).properties.check.properties.against).toBeDefined();
  });
});
