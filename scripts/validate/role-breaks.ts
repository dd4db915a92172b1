/** Prints the role-break figures in docs/integrity.md: `npx tsx scripts/validate/role-breaks.ts`. It shows no set-aside text. */
import { HABIT_COUNTERS } from "../../src/instruments/registry.ts";
import { markdownTable } from "../../src/render/markdown.ts";
import { scan } from "../../src/text/scan.ts";
import { SIMULATORS, transcripts } from "./data.ts";
import { HUMAN_SETS, roleBreakExamples, UNLEARNED_SETS } from "./integrity-data.ts";

function row(name: string, texts: readonly string[]): string[] {
  const flagged = HABIT_COUNTERS.map(
    (habits) =>
      texts.filter(
        (content) => habits.count([{ content, scanned: scan(content), prompt: undefined, given: {} }]).roleBreak[0],
      ).length,
  );
  return [name, String(texts.length), ...flagged.map(String)];
}

const setAside = roleBreakExamples("set-aside");
const rows = [...new Set(setAside.map(({ kind }) => kind))].map((kind) =>
  row(
    `set aside: ${kind}`,
    setAside.flatMap((each) => (each.kind === kind ? each.text : [])),
  ),
);
for (const name of [...HUMAN_SETS, ...SIMULATORS]) {
  const all = transcripts(name);
  const parts = UNLEARNED_SETS.includes(name)
    ? { [name]: all }
    : {
        [`${name}, test`]: all.filter(({ split }) => split === "test"),
        [`${name}, the rest`]: all.filter(({ split }) => split !== "test"),
      };
  for (const [title, conversations] of Object.entries(parts)) {
    const messages = conversations.flatMap((each) => each.messages);
    rows.push(
      row(
        title,
        messages.flatMap(({ role, content }) => (role === "patient" ? content : [])),
      ),
    );
  }
}
console.log(
  markdownTable(["Messages", "In all", ...HABIT_COUNTERS.map(({ version }) => `Flagged by ${version}`)], rows),
);
