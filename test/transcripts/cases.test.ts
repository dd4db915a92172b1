import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { inspect } from "../../src/inspect/inspect.ts";
import { outcome } from "./outcome.ts";

const folder = dirname(fileURLToPath(import.meta.url));
const casesIn = (path) => readdirSync(path).filter((name) => !/\.(ts|expected\.json)$|^counted$/.test(name));
const expectedOf = (path, name) => JSON.parse(readFileSync(`${path}/${name.split(".")[0]}.expected.json`, "utf8"));

// To add a case, put a file or a folder here beside `<case>.expected.json`: its options, and its settings or error.
test.each(casesIn(folder))("%s", async (name) => {
  const { options, ...expected } = expectedOf(folder, name);
  expect(await outcome(folder, name, options)).toEqual(expected);
});

// A case in `counted/` gives only the totals. Where it is `refused`, the message must hold what `orRefuse` lists.
test.each(casesIn(`${folder}/counted`))("counted/%s", async (name) => {
  const { args, why, orRefuse, refused, ...expected } = expectedOf(`${folder}/counted`, name);
  const reading = inspect(`${folder}/counted/${name}`, { patient: args[1] });
  if (refused) return await expect(reading).rejects.toThrow(orRefuse[0]);
  const { settings } = await reading;
  const total = (key) => settings.reduce((sum, setting) => sum + setting[key], 0);
  const [conversations, patientTurns, patientWords] = ["conversations", "patientTurns", "patientWords"].map(total);
  expect({ settings: settings.length, conversations, patientTurns, patientWords }, why).toEqual(expected);
});
