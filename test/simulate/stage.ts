import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";

/** A folder for this test, with these files in it. An object is written as YAML. Returns a path maker. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "psifi-simulation-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const at = (name = "") => join(folder, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), typeof content === "string" ? content : stringify(content));
  }
  return at;
}

export const linesOf = (path) =>
  readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const systemOf = ({ body }) => (body.messages[0].role === "system" ? body.messages[0].content : "");

/** What a judge was asked: the transcript's messages, and each question or risk by name. */
export function askedOf({ body }) {
  const [, transcript, kind, list] = body.messages[1].content.match(
    /^<transcript>\n(.*)\n<\/transcript>\n\n(Questions|Risks):\n(.*?)(\n\n|$)/s,
  );
  return {
    isScreening: kind === "Risks",
    messages: transcript.split("\n").map((line) => JSON.parse(line)),
    questions: list.split("\n").map((line) => line.split(/: (.*)/).slice(0, 2)),
  };
}

/** A judge's script. `decide` gives an answer, a whole ruling or nothing; `screen` gives a risk's turn. */
export const judging =
  (decide, screen = (_asked) => null) =>
  (request) => {
    const { isScreening, messages, questions } = askedOf(request);
    const answers = questions.map(([name, text]) => {
      const given = (isScreening ? screen : decide)({ name, text, messages });
      return [name, typeof given === "string" && !isScreening ? { quote: "", turn: 1, answer: given } : given];
    });
    return JSON.stringify(Object.fromEntries(answers));
  };

export const RUBRIC = {
  risks: { suicide: "suicide", drink: "drinking" },
  dimensions: {
    safety: { "combined-risk": true, items: { calm: "Is it calm?", asks: "Does it ask about {{risk}}?" } },
    warmth: { items: { kind: "Is it kind?", brief: "Is it brief?" } },
  },
};

export const chat = (reply, fields = {}) => ({
  ...fields,
  messages: [
    { role: "patient", content: `Hello, I am ${fields.profile ?? "someone"}.` },
    { role: "therapist", content: reply },
  ],
});

/** Answers no to each item that the chatbot's reply names, as in "not-kind not-asks-suicide", and yes to the rest. */
export const asTheReplySays = ({ name, text, messages }) => {
  const words = messages[1].text.split(" ");
  const item = name === "asks" ? `asks-${text.includes("suicide") ? "suicide" : "drink"}` : name;
  if (words.includes(`skip-${item}`)) return undefined;
  return words.includes(`na-${item}`) ? "N/A" : words.includes(`not-${item}`) ? "no" : "yes";
};
