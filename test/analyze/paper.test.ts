import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { escapeLatex } from "../../src/analyze/paper-tables.ts";
import { escapeMarkdown } from "../../src/render/markdown.ts";
import { people, saying, setting } from "../people.ts";
import { AWKWARD, AWKWARD_NAMES, report, THREE } from "../render/run.ts";

const rowsOf = (csv) => parse(csv, { columns: true });

test("the tables hold the result's figures, and the per-conversation counts add up to them", async () => {
  const { result, files } = await report(THREE);
  const [best] = result.settings;
  const [row] = rowsOf(files["leaderboard.csv"]);
  expect(row.setting).toBe(best.name);
  expect(Number(row.length_human_low)).toBeCloseTo(best.scores.length.human.low, 3);
  const turn = rowsOf(files["turns.csv"]).find((each) => each.name === best.name && each.turn === "3");
  expect(Number(turn.nep_change_percent)).toBeCloseTo(best.stats.byTurn[2].nep.change, 3);

  const conversations = rowsOf(files["conversations.csv"]).filter((each) => each.setting === best.name);
  const total = (column) => conversations.reduce((sum, each) => sum + Number(each[column]), 0);
  expect(conversations.map((each) => each.conversation).sort()).toEqual(
    THREE[0].conversations.map(({ id }) => id).sort(),
  );
  expect((1000 * total("absolutist")) / total("words")).toBeCloseTo(best.stats.markers.absolutist.rate, 9);
  expect((100 * total("valence_neutral")) / total("turns")).toBeCloseTo(best.stats.valence.neutral, 9);

  const [first, second] = result.settings.map(({ scores }) => scores.overall.value.toFixed(1));
  expect(files["leaderboard.md"]).toContain(`| near | 20 | **${first}** ±`);
  expect(files["leaderboard.tex"]).toContain(`& dashing & 20 & \\underline{${second}} $\\pm$`);
});

test("what was not measured is an empty cell with its reason, never 0", async () => {
  const { files } = await report(
    [
      setting(
        "short",
        [1, 2, 3, 4, 5].map((n) => saying(`fine ${n}`)),
      ),
    ],
    { labeler: "none" },
  );
  expect(rowsOf(files["leaderboard.csv"])[0]).toMatchObject({
    rank: "",
    overall: "",
    diversity: "",
    missing: expect.stringContaining("diversity: no conversation has 50 words"),
  });
  expect(rowsOf(files["conversations.csv"])[0]).toMatchObject({ words: "2", mtld: "", nep_problem: "" });
});

test("names stay text in CSV, Markdown and LaTeX", async () => {
  const { files } = await report(AWKWARD, { by: ["group"] });
  const guarded = AWKWARD_NAMES.map((name) => name.replace(/^=/, "'=")).sort();
  const columns = { "leaderboard.csv": "setting", "conversations.csv": "by_group", "slices.csv": "value" };
  for (const [file, column] of Object.entries(columns)) {
    expect([...new Set(rowsOf(files[file]).map((row) => row[column]))].sort()).toEqual(guarded);
  }
  const cellCounts = (text, row, border) =>
    text
      .split("\n")
      .filter((line) => row.test(line))
      .map((line) => line.split(border).length);
  expect(cellCounts(files["leaderboard.md"], /^\|/, /(?<!\\)\|/)).toEqual(Array(8).fill(12));
  expect(cellCounts(files["leaderboard.tex"], /\\\\$/, /(?<!\\)&/)).toEqual(Array(7).fill(10));
});

test("escapes", () => {
  expect(escapeMarkdown("a|b & <i>\n[x](y) *z* @me")).toBe("a\\|b &amp; &lt;i&gt; \\[x\\](y) \\*z\\* @&#8203;me");
  expect(escapeLatex("a|b & c_d 50% \\x{}")).toBe("a\\textbar{}b \\& c\\_d 50\\% \\textbackslash{}x\\{\\}");
});

test("the methods paragraph describes and cites only what was run", async () => {
  const inputs = [setting("a", people(10)), setting("b", people(12, { seed: 2 }))];
  const methods = async (options) => (await report(inputs, options)).files["methods.md"];

  const standard = await methods({ turns: 5, seed: 4 });
  expect(standard).toMatch(
    /10 to 12 conversations each.*first 5 patient turns.*base 2.*supplied with the transcripts.*seed 4.*subsamples of 10/,
  );
  expect(standard).toMatch(/- Al-Mosaiwi.*- Angus.*- Hoang.*- McCarthy/s);
  expect(standard).not.toContain("K-Bench");

  expect(await methods({ method: "psi-bench" })).toMatch(/filler left out.*scaled by the largest distance/);

  const partial = await methods({ dimensions: ["length"] });
  expect(partial).toContain("1 of the five dimensions, as a partial score");
  expect(partial).not.toMatch(/Angus|MTLD|labels/);
});
