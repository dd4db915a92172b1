/** The command is one bundle, which loads the packages outside it in another way than the library does. */
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inspect } from "../../src/index.ts";
import { shippedPath } from "../../src/io/installation.ts";
import { scratch } from "../transcripts/scratch.ts";
import { psifi } from "./run.ts";

const { folder } = scratch();

test.each(["workbook.xlsx", "psi-bench-structs.parquet", "counted/word.docx", "counted/inspect-eval.eval"])(
  "it reads %s as the library does",
  async (name) => {
    const file = shippedPath(`test/transcripts/${name}`);
    const patient = name.endsWith(".eval") ? ["assistant"] : undefined;
    const { stdout } = await psifi(["inspect", file, "--json", ...(patient ? ["--patient", ...patient] : [])]);
    expect(JSON.parse(stdout)).toEqual(await inspect(file, { patient }));
  },
);

test("compiled code that this Node cannot use changes nothing", async () => {
  const copy = join(folder, "copy");
  mkdirSync(copy);
  for (const name of ["dist", "package.json"]) cpSync(shippedPath(name), join(copy, name), { recursive: true });
  for (const name of ["corpora", "lexicons", "node_modules"])
    symlinkSync(shippedPath(name), join(copy, name), "junction");
  const compiled = readdirSync(join(copy, "dist/compiled"));
  expect(compiled).toHaveLength(4);
  for (const name of compiled) writeFileSync(join(copy, "dist/compiled", name), "from another version");

  const args = ["analyze", shippedPath("corpora/demo/naive.jsonl"), "--json", "--out", join(folder, "report")];
  const usual = await psifi(args);
  expect(usual.status).toBe(0);
  expect(await psifi(args, { main: join(copy, "dist/cli/main.js") })).toEqual(usual);
});
