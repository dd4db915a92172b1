import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { blind } from "../../src/index.ts";
import { WORKED_FIGURES, workedAnswers, workedStudy } from "../blind/study.ts";
import { psifi } from "../cli/run.ts";
import { people, rewritten, setting } from "../people.ts";
import { scratch } from "../transcripts/scratch.ts";
import { launchChromium } from "./chromium.ts";

const { folder } = scratch();
const browser = await launchChromium();
afterAll(() => browser.close());
const QUICK = { labeler: "none", dimensions: ["length"] };

async function open(file) {
  const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(pathToFileURL(file).href);
  return { page, faults };
}

async function start(page, rater) {
  await page.getByLabel("Your name").fill(rater);
  await page.keyboard.press("Enter");
}

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test("two raters answer a study and reload midway, and their files give the worked figures", async () => {
  const study = await workedStudy(join(folder, "study"));
  const { page, faults } = await open(study.page);
  const texts = JSON.parse(await page.locator("#study").textContent()).excerpts.map((turns) =>
    turns.map(({ patient }) => `Patient${patient}`).join(""),
  );
  const orders = [];
  for (const rater of ["Ana", "Ben"]) {
    await start(page, rater);
    const order = [];
    for (let place = 1; place <= 20; place++) {
      const shown = texts.indexOf(await page.locator("#turns").textContent()) + 1;
      const { realism, guess } = workedAnswers(study, rater).find(({ excerpt }) => excerpt === shown);
      order.push(shown);
      await page.check(`[name=realism][value="${realism}"]`);
      if (place === 9) {
        await page.reload();
        await page.getByText("Next").click();
        expect(await page.locator("#place").textContent()).toBe("Excerpt 9 of 20");
        expect(await page.locator(":checked").inputValue()).toBe(String(realism));
        expect(await overflow(page)).toBe(0);
      }
      await page.check(`[name=guess][value=${guess}]`);
      await page.keyboard.press("Enter");
    }
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save my answers").click()]);
    await download.saveAs(join(folder, "answers", download.suggestedFilename()));
    await page.getByText("Clear this browser").click();
    orders.push(order);
  }
  expect(orders[0]).not.toEqual(orders[1]);
  expect(faults).toEqual([]);

  const line = ["blind", join(folder, "answers"), "--key", study.key];
  expect(JSON.parse((await psifi([...line, "--json"])).stdout)).toMatchObject(WORKED_FIGURES);
  expect((await psifi(line)).stdout).toMatch(/^brief +5 +3.3 \(2.2 to 4.4\) +40% \(12% to 77%\)/m);
});

test("markup in an excerpt stays text", async () => {
  const markup = "</script><img src=x>";
  const marked = (seed) => rewritten(people(6, { seed }), (text) => `${markup} ${text}`);
  const study = await blind(setting("a", marked(1)), {
    ...QUICK,
    baseline: setting("b", marked(2)),
    out: join(folder, "markup"),
  });
  const { page, faults } = await open(study.page);
  await start(page, "Ana");
  expect(await page.locator("#turns").textContent()).toContain(markup);
  expect([await page.locator("img").count(), faults]).toEqual([0, []]);
});
