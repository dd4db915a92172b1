import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { check } from "../../src/check/check.ts";
import { styleOf } from "../../src/render/charts/theme.ts";
import { embeddings, freshCache, scriptedServer } from "../llm/server.ts";
import { rewritten, setting } from "../people.ts";
import { AGAINST_PATIENTS, patients } from "../render/patients.ts";
import { AWKWARD, AWKWARD_NAMES, MARKUP, report, THREE, written } from "../render/run.ts";
import { launchChromium } from "./chromium.ts";
import { openEveryExample } from "./examples.ts";

const PHONE = { viewport: { width: 360, height: 740 } };
const SOON = { timeout: 30_000 };
const folder = mkdtempSync(join(tmpdir(), "psifi-browser-"));
const browser = await launchChromium();
const three = await report([...THREE, setting("tiny", patients(3))]);

afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Opens a report from a file. The test fails if the page logs anything or makes a request. */
async function open({ html }, options = {}) {
  const path = join(folder, "report.html");
  writeFileSync(path, html);
  const page = await browser.newPage(options);
  const url = pathToFileURL(path).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  if (options.javaScriptEnabled !== false)
    await expect.poll(() => page.locator(".chart:not(.drawn)").count(), SOON).toBe(0);
  return page;
}

const order = (page) => page.locator("#leaderboard tbody .name button").allTextContents();
const sidewaysScroll = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test("columns sort by mouse and keyboard, with unscored settings last either way", async () => {
  const page = await open(three);
  await page.locator("#leaderboard").getByRole("button", { name: "Setting" }).click();
  expect(await order(page)).toEqual(["dashing", "near", "tiny", "wordy"]);
  await page.getByRole("button", { name: "Length" }).press("Enter");
  expect(await order(page)).toEqual(["near", "dashing", "wordy", "tiny"]);
  await page.keyboard.press("Space");
  expect(await order(page)).toEqual(["wordy", "dashing", "near", "tiny"]);
  expect(await page.locator("th[aria-sort=ascending] .title").allTextContents()).toEqual(["Length"]);
});

test("rows highlight their settings in every chart, by mouse and keyboard", async () => {
  const page = await open(three);
  const chartsWhereLit = (series) =>
    page.locator(".live").evaluateAll((charts, colour) => {
      const marks = `.mark-line [stroke="${colour}"], .mark-rect [fill="${colour}"]`;
      const isLit = (mark) => getComputedStyle(mark).opacity * getComputedStyle(mark).strokeOpacity === 1;
      return charts.filter((chart) => [...chart.querySelectorAll(marks)].some(isLit)).length;
    }, styleOf(series).colour);
  const lit = () => Promise.all([0, 1, 2].map(chartsWhereLit));
  expect(await lit()).toEqual([7, 7, 7]);
  await page.locator("#leaderboard tbody tr", { hasText: "dashing" }).locator(".wide").click();
  await expect.poll(lit, SOON).toEqual([0, 7, 0]);
  const wordy = page.locator("#leaderboard").getByRole("button", { name: "wordy" });
  await wordy.press("Enter");
  await expect.poll(lit, SOON).toEqual([0, 7, 7]);
  expect(await wordy.getAttribute("aria-pressed")).toBe("true");
  await page.locator("#leaderboard").getByRole("button", { name: "Show all" }).click();
  await expect.poll(lit, SOON).toEqual([7, 7, 7]);
});

test("marker tabs switch by mouse and arrow keys", async () => {
  const page = await open(three);
  const shown = () => page.locator("#markers .live").textContent();
  await page.getByRole("tab", { name: "Absolutist" }).click();
  await expect.poll(shown, SOON).toContain("Absolutist: rate");
  expect(await shown()).toContain(three.result.settings[0].stats.markers.absolutist.rate.toFixed(1));
  expect(await shown()).not.toContain("Combined");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await expect.poll(shown, SOON).toContain("Non-fluency: prevalence");
});

test("a finding opens its example, with labels and markers, and the keyboard moves on and closes it", async () => {
  const page = await open(three);
  const { title, examples } = three.result.settings[1].findings.find(({ kind }) => kind === "em-dashes");
  const [{ conversation, turn }] = examples;
  const message = THREE[1].conversations.find(({ id }) => id === conversation).messages[2 * turn - 1];
  await page.locator(".findings > summary", { hasText: "dashing" }).press("Enter");
  const fold = page.locator(".findings[open] details summary", { hasText: title });
  if ((await fold.count()) > 0) await fold.press("Enter");
  const example = page
    .locator(".findings", { hasText: "dashing" })
    .locator(".cards > li", { hasText: title })
    .getByRole("button", { name: "Example 1" });
  await example.press("Enter");

  const current = page.locator("#viewer [aria-current]");
  expect(await current.locator("p").textContent()).toBe(message.content);
  expect(await current.locator(".label").allTextContents()).toEqual([
    message.nep,
    message.valence,
    expect.stringMatching(/^\d+ words$/),
  ]);
  expect(await current.locator("mark.absolutist").first().textContent()).toBe("never");
  expect(await current.locator("mark.cited").allTextContents()).toEqual(["—"]);
  expect(await page.locator("#viewer h2").textContent()).toBe(title);
  const picked = () => page.getByLabel("Conversation", { exact: true }).inputValue();
  expect(await picked()).toBe(`${conversation} (cited)`);
  await page.getByRole("button", { name: "Next conversation" }).click();
  expect(await picked()).toBe(`${examples[1].conversation} (cited)`);
  await page.keyboard.press("ArrowRight");
  expect(await current.locator("small").textContent()).toContain(`turn ${examples[2].turn}`);
  await page.locator("#viewer h2").click();
  await page.keyboard.press("ArrowRight");
  expect(await picked()).not.toContain("(cited)");
  expect(await current.count()).toBe(0);
  await page.keyboard.press("Escape");
  expect(await page.locator("#viewer").isVisible()).toBe(false);
  expect(await example.evaluate((button) => button === document.activeElement)).toBe(true);
});

test("a point on a chart has a tooltip, and opens its setting at its turn", async () => {
  const page = await open(three);
  const point = page.locator(`[data-name=length-by-turn] .live .mark-symbol [fill="${styleOf(2).colour}"]`).nth(2);
  await point.hover();
  expect(await page.locator("#vg-tooltip-element").textContent()).toMatch(/^wordy, turn 3: .* \(20 conversations\)$/);
  await point.click();
  expect(await page.getByLabel("Setting", { exact: true }).inputValue()).toBe("wordy");
  expect(await page.locator("#viewer [aria-current] small").textContent()).toContain("turn 3");
  await page.getByRole("button", { name: "Close" }).click();
  expect(await page.locator("#viewer").isVisible()).toBe(false);
});

test("a chart's menu saves PNG, SVG with its legend, and the spec", async () => {
  const page = await open(three);
  const save = async (format) => {
    const download = page.waitForEvent("download");
    await page.locator("#nep .menu summary").click();
    await page.locator("#nep").getByRole("button", { name: format }).click();
    return readFileSync(await (await download).path());
  };
  await page.locator("#nep .menu summary").click();
  await page.keyboard.press("Escape");
  expect(await page.locator("#nep .menu[open]").count()).toBe(0);
  expect((await save("PNG")).toString("latin1", 1, 4)).toBe("PNG");
  expect(String(await save("SVG"))).toContain(">dashing<");
  expect(JSON.parse(await save("Vega-Lite"))).toEqual(JSON.parse(three.files["charts/nep.vl.json"]));
});

test("with scripts off, and in print, every chart is there and no dead control is", async () => {
  const [still, printed] = [await open(three, { javaScriptEnabled: false }), await open(three)];
  await printed.emulateMedia({ media: "print", colorScheme: "dark" });
  for (const page of [still, printed]) {
    expect(await page.locator(".chart svg.marks:visible").count()).toBe(7);
    expect(await page.locator("#markers .still").textContent()).toMatch(/Combined.*Non-fluency/);
    expect(await page.locator("[data-read]:visible, [role=tab]:visible, .menu:visible").count()).toBe(0);
  }
  expect(await printed.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(255, 255, 255)");
});

test("in the dark, the human line is as light as the text", async () => {
  const page = await open(three, { colorScheme: "dark" });
  const line = page.locator('#nep .live .mark-line [stroke-width="3"]').first();
  const colours = await line.evaluate((path) => [getComputedStyle(path).stroke, getComputedStyle(document.body).color]);
  expect(colours).toEqual(["rgb(231, 233, 236)", "rgb(231, 233, 236)"]);
});

test("names and messages that look like code are shown as they are", async () => {
  const page = await open(await report(AWKWARD, { by: ["group"], note: MARKUP }), PHONE);
  expect((await order(page)).sort()).toEqual(AWKWARD_NAMES.toSorted());
  await page.getByRole("button", { name: "Read its conversations" }).first().click();
  expect(await page.locator("#viewer .patient p").first().textContent()).toContain(MARKUP);
  expect(await page.locator("img").count()).toBe(0);
  expect(await sidewaysScroll(page)).toBe(0);
});

test("15 settings with long names and a semantic map fit a phone, as does a check", async () => {
  freshCache();
  const vectorOf = (text) => [..."aeiost"].map((letter) => text.split(letter).length);
  const { baseUrl } = await scriptedServer(({ body }) => embeddings(body.input.map(vectorOf)));
  const many = Array.from({ length: 15 }, (_, seed) =>
    setting(`${"long_name_".repeat(6)}${seed}`, patients(6 + seed, { seed })),
  );
  const page = await open(await report(many, { embeddings: baseUrl, embeddingModel: "letters" }), PHONE);
  await page.getByText("How many conversations reach each turn").click();
  expect(await page.locator("#overlap tbody tr").count()).toBe(15);
  expect(await page.locator("#overlap .live .mark-symbol").count()).toBe(30);
  expect(await sidewaysScroll(page)).toBe(0);

  const checked = await open(
    await written((out) => check(THREE[2], { ...AGAINST_PATIENTS, against: THREE[0], out })),
    PHONE,
  );
  expect(await checked.locator("h1").textContent()).toMatch(/^Failed/);
  expect(await sidewaysScroll(checked)).toBe(0);
});

test("where ids repeat across files, every example opens in the conversation that has its words", async () => {
  const habits = (text, turn) => (turn % 2 ? `You know what, ${text} — *sighs* Thank you, maybe.` : text);
  const runs = [patients(20, { seed: 5 }), rewritten(patients(20, { seed: 6, words: 90 }), habits)];
  const inputs = join(folder, "runs");
  mkdirSync(inputs);
  for (const [index, run] of runs.entries()) {
    writeFileSync(join(inputs, `${index}.jsonl`), run.map((each) => JSON.stringify(each)).join("\n"));
  }
  const repeated = await report([inputs]);
  const counts = await openEveryExample(await open(repeated), repeated.result, (_, { conversation, turn }) =>
    runs.map((run) => run.find(({ id }) => id === conversation).messages[2 * turn - 1].content),
  );
  expect(repeated.result.settings[0].conversations).toBe(40);
  expect(counts.marked).toBeGreaterThanOrEqual(12);
});

test("a faded line takes neither a tooltip nor a click", async () => {
  const page = await open(three);
  const points = page.locator(`[data-name=length-by-turn] .live .mark-symbol [fill="${styleOf(2).colour}"]`);
  await points.nth(2).scrollIntoViewIfNeeded();
  const { x, y, width, height } = await points.nth(2).boundingBox();
  await page.locator("#length .legend").getByRole("button", { name: "near" }).click();
  await expect.poll(() => points.count(), SOON).toBe(0);
  await page.mouse.click(x + width / 2, y + height / 2);
  expect(await page.locator("#viewer:visible, #vg-tooltip-element.visible").count()).toBe(0);
});

test("one switch changes who the people are in every chart", async () => {
  const panel = await report([THREE[0]], { baseline: undefined, labeler: undefined });
  const page = await open(panel);
  const other = panel.result.baselines.find(({ name }) => name !== panel.result.baseline.name);
  const line = () => page.locator('#nep .live .mark-line [stroke-width="3"]').first().getAttribute("d");
  const bars = () => page.locator("[data-name=length] .live").textContent();
  const before = await line();
  const { values } = JSON.parse(panel.files["charts/length.vl.json"]).data;
  const [first, second] = [0, 1].map((member) => values.find((row) => row.member === member).text);
  expect(await bars()).toContain(first);
  expect(await bars()).not.toContain(second);
  await page.locator("#markers").getByLabel("People").first().selectOption(other.name);
  await expect.poll(bars, SOON).toContain(second);
  await expect.poll(line, SOON).not.toBe(before);
  expect(await page.locator("#nep select").inputValue()).toBe(other.name);
});

test("on a phone the viewer shows whole names, starts a long turn at its top, and closes on Back", async () => {
  const name = `${"a-long-name-".repeat(6)}end`;
  const page = await open(await report([setting(name, patients(8, { words: 500 }))]), PHONE);
  const example = page.locator(".cards > li", { hasText: "Talks too much" }).getByRole("button").first();
  await example.click();
  const names = page.locator("#viewer .names");
  expect(await names.textContent()).toContain(name);
  expect(await names.evaluate((line) => line.clientHeight > 0 && line.scrollWidth <= line.clientWidth)).toBe(true);
  const [turn, list] = await Promise.all(
    ["[aria-current]", ".messages"].map((part) => page.locator(`#viewer ${part}`).boundingBox()),
  );
  expect(turn.height).toBeGreaterThan(list.height);
  expect(turn.y).toBeGreaterThanOrEqual(list.y);
  expect(turn.y).toBeLessThan(list.y + list.height / 3);

  await page.evaluate(() => history.back());
  await expect.poll(() => page.locator("#viewer").isVisible(), SOON).toBe(false);
  expect(page.url()).toMatch(/report\.html$/);
  await example.click();
  await page.getByRole("button", { name: "Close" }).click();
  await expect.poll(() => page.evaluate(() => navigation.canGoForward), SOON).toBe(true);
});

test("a check shows old beside new for one profile, and its charts open the new run", async () => {
  const [old, next] = [30, 150].map((words) => patients(12, { profiles: 12, words }));
  const options = { ...AGAINST_PATIENTS, against: setting("before", old) };
  const page = await open(await written((out) => check(setting("after", next), { ...options, out })));
  const row = page.locator("#moved tbody tr").first();
  const profile = await row.locator("th").textContent();
  await row.getByRole("button", { name: "Read side by side" }).click();
  const firstTurn = page.locator("#viewer .pair:has(.patient)").first().locator(".patient p");
  expect(await firstTurn.allTextContents()).toEqual(
    [old, next].map((run) => run.find((each) => each.profile === profile).messages[1].content),
  );
  const [left, right] = await Promise.all([0, 1].map((side) => firstTurn.nth(side).boundingBox()));
  expect(right.y).toBe(left.y);
  expect(right.x).toBeGreaterThan(left.x + left.width);

  await page.keyboard.press("Escape");
  await page.locator("#nep").getByRole("button", { name: "read the conversations" }).click();
  expect(await page.getByLabel("Setting", { exact: true }).inputValue()).toBe("new");
});
