import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { fingerprint, history } from "../../src/index.ts";
import { people, setting } from "../people.ts";
import { scratch } from "../transcripts/scratch.ts";
import { launchChromium } from "./chromium.ts";

const { folder } = scratch();

test("the history page fits a phone, and draws a line for each set of instruments", async () => {
  const runs = [1, 2, 3, 4].map((seed) => setting(`<i>a prompt with a long name, ${seed}`, people(12, { seed })));
  const snapshots = [0, 1].map((index) => join(folder, `old-${index}.jsonl`));
  for (const [index, save] of snapshots.entries())
    await fingerprint(runs[index], { save, method: "standard-1", labeler: "none" });
  await history([...snapshots, ...runs.slice(2)], {
    method: "standard-2",
    labeler: "none",
    dimensions: ["length"],
    out: join(folder, "page"),
  });

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(pathToFileURL(join(folder, "page/history.html")).href);
  const overall = page.locator("figure.drawn[data-name=overall] .live");
  await overall.waitFor();
  expect(await overall.locator(".mark-line path").count()).toBe(2);
  expect(await page.locator("h1").textContent()).toContain("<i>a prompt with a long name, 4");
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  expect(faults).toEqual([]);
});
