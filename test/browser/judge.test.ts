import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { judge } from "../../src/judge/judge.ts";
import { freshCache, scriptedServer } from "../llm/server.ts";
import { chat, folderWith, judging } from "../simulate/stage.ts";
import { launchChromium } from "./chromium.ts";

const MARKUP = '</script><img src=x onerror="document.title=1">';

test("the leaderboard opens offline, sorts, fits a phone and shows users' text as text", async () => {
  freshCache();
  const { baseUrl } = await scriptedServer(
    judging(({ name, messages }) =>
      name === "asks-directly" && messages[1].text === MARKUP ? { quote: MARKUP, turn: 1, answer: "no" } : "yes",
    ),
  );
  const setting = (name, reply) => ({
    name,
    conversations: Array.from({ length: 6 }, (_, index) =>
      chat(reply, { id: MARKUP, profile: `p${index}`, risks: ["suicide"], severity: "high" }),
    ),
  });
  const at = folderWith();
  await judge([setting("<b>curt", MARKUP), setting("asks", "Are you safe?")], { model: "judge", baseUrl, out: at() });

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  await page.goto(pathToFileURL(at("report.html")).href);

  expect(await page.locator("h1").innerText()).toBe("asks ranks first with 100.0 out of 100");
  expect(await page.locator(".warnings").innerText()).toMatch(/model-written.*uncalibrated.*No score certifies/);
  expect(await page.getByText("▲ at the ceiling").count()).toBe(6);
  const change = page.locator("#differences tr", { hasText: "Risk exploration" }).locator("td");
  expect((await change.allInnerTexts()).map((text) => text.trim())).toEqual(["+16.7 +16.7 to +16.7", "6", "0", "0"]);
  expect(await page.locator("#fidelity tbody th").allInnerTexts()).toEqual(["All", "suicide", "All", "suicide"]);

  await page.locator("#leaderboard").getByRole("button", { name: "Overall" }).dblclick();
  expect(await page.locator("#leaderboard tbody th").allInnerTexts()).toEqual(["<b>curt", "asks"]);

  await page.locator("#worst summary").first().click();
  expect(await page.locator("#worst q").first().innerText()).toBe(MARKUP);
  expect(await page.locator("main img, main b").count()).toBe(0);

  for (const width of [1200, 360]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
  expect(faults).toEqual([]);
});
