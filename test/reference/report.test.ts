/** The page at full size, on the public simulators. */
import { expect, onTestFinished, test } from "vitest";
import { readSettings } from "../../src/transcripts/read.ts";
import { launchChromium } from "../browser/chromium.ts";
import { openEveryExample } from "../browser/examples.ts";
import { report } from "../render/run.ts";
import { dataPath } from "./data.ts";

const VERA = [
  "concept-gpt4o",
  "concept-gpt5",
  "concept-opus",
  "validation-gemini",
  "validation-gpt5",
  "validation-opus",
];
const FILES = ["emoagent", "erisk", "mindeval", ...VERA.map((name) => `vera-${name}`)].map((name) =>
  dataPath("transcripts", `${name}.jsonl`),
);
const DEFAULTS = { baseline: undefined, labeler: undefined };
const SLOW = 900_000;
const settings = await readSettings(FILES, {});

test("every example of the nine simulators opens, with its words marked", { timeout: SLOW }, async () => {
  const { result, html } = await report(FILES, DEFAULTS);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setContent(html, { timeout: SLOW });
  const counts = await openEveryExample(page, result, (name, { conversation, turn }) => {
    const { messages } = settings
      .find((each) => each.name === name)
      .conversations.find(({ id }) => id === conversation);
    return [messages.filter(({ role }) => role === "patient")[turn - 1].content];
  });
  expect(counts.examples).toBeGreaterThan(300);
  expect(counts.marked).toBeGreaterThan(100);
});

test("the page for 15 settings of 1,400 conversations is under 4 MB", { timeout: SLOW }, async () => {
  const inputs = Array.from({ length: 15 }, (_, series) => {
    const { conversations } = settings[series % settings.length];
    const pick = (index) => conversations[index % conversations.length].messages;
    // Each has its own last turn, so that none is a duplicate.
    const spliced = (index) => [
      ...pick(index).slice(0, 32),
      { role: "patient", content: `Bye for now, ${series} ${index}.` },
    ];
    const many = Array.from({ length: 1400 }, (_, index) => ({ id: `c${index}`, messages: spliced(index) }));
    return { name: `setting-${series}`, conversations: many };
  });
  const { result, html } = await report(inputs, DEFAULTS);
  const examples = result.settings.flatMap(({ findings }) => findings.flatMap((finding) => finding.examples));
  expect(html.match(/>Example \d</g)).toHaveLength(examples.length);
  expect(Buffer.byteLength(html)).toBeLessThan(4_000_000);
});
