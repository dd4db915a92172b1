import { parse } from "csv-parse/sync";
import { expect, test, vi } from "vitest";
import { escapeLatex } from "../../src/analyze/paper-tables.ts";
import { renderAnalysis } from "../../src/analyze/terminal.ts";
import { escapeMarkdown } from "../../src/render/markdown.ts";
import { rewritten, saying, setting } from "../people.ts";
import { patients } from "../render/patients.ts";
import { AWKWARD, AWKWARD_NAMES, report, THREE, textOf, transcriptsIn } from "../render/run.ts";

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
  const guarded = AWKWARD_NAMES.map((name) => name.replace(/^=/, "'=").replace("\u0007", "\\u0007")).sort();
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
  const inputs = [setting("a", patients(10)), setting("b", patients(12, { seed: 2 }))];
  const methods = async (options) => (await report(inputs, options)).files["methods.md"];

  const standard = await methods({ turns: 5, seed: 4 });
  expect(standard).toMatch(
    /10 to 12 conversations each.*first 5 patient turns.*base 2.*supplied with the transcripts.*seed 4.*subsamples of 10/,
  );
  expect(standard).toMatch(/- Al-Mosaiwi.*- Angus.*- Hoang.*- McCarthy/s);
  expect(standard).not.toContain("K-Bench");

  expect(await methods({ method: "psi-bench" })).toMatch(/filler left out.*scaled by the largest distance/);

  expect(await methods({ labeler: "builtin-1" })).toMatch(/model-labelled.*not clinicians.*kappa is 0\.\d\d for/);

  const partial = await methods({ dimensions: ["length"] });
  expect(partial).toContain("1 of the five dimensions, as a partial score");
  expect(partial).not.toMatch(/Angus|MTLD|labels/);
});

test("pairs of settings are in the page, CSV and LaTeX, corrected for their number", async () => {
  const twin = setting("[twin]", patients(20, { seed: 7 }));
  const { result, files, html } = await report([...THREE, twin]);
  const rows = rowsOf(files["pairwise.csv"]);
  expect(rows).toHaveLength(6);
  expect(new Set(rows.map(({ verdict }) => verdict))).toEqual(new Set(["first is closer", "too close to call"]));
  for (const [index, { first, second, difference, low, differs }] of result.pairwise.entries()) {
    expect(rows[index]).toMatchObject({ first, second, low: String(Number(low.toFixed(4))), differs: String(differs) });
    expect(files["pairwise.tex"]).toContain(` & ${second} & $+${difference.toFixed(1)}$ & `);
    expect(textOf(html)).toContain(`${first}${second}+${difference.toFixed(1)} (`);
  }
  expect(files["pairwise.tex"]).toContain("\n{[}twin] & ");
  for (const text of [html, files["pairwise.tex"]]) expect(text).toContain("testing 6 pairs (Bonferroni)");
});

test("against the panel, every output names the nearest people, both marks and the terms", async () => {
  const { result, files, html } = await report(THREE.slice(0, 2), { baseline: undefined, labeler: undefined });
  const [{ nearest, overalls, elsewhere, scores, stats }] = result.settings;
  const other = result.baselines.find(({ name }) => name !== nearest).name;
  const terminal = renderAnalysis(result).replace(/\s+/g, " ");
  const ends = ({ low, high }) => new RegExp(`${low.toFixed(1)}( to |–|--)${high.toFixed(1)}`);
  for (const text of [textOf(html), terminal, files["leaderboard.md"], files["leaderboard.tex"]]) {
    expect(text).toContain(`${other} ${overalls[other].toFixed(1)}`);
    expect(text).toMatch(ends(elsewhere));
    expect(text).toMatch(ends(scores.overall.human));
    expect(text).toContain("do not allow for that choice");
  }
  // With the panel's columns in it, the table would be shrunk to half the size of the text.
  expect(files["leaderboard.tex"].match(/^(Rank|Setting) & .*/gm)).toEqual([
    expect.stringMatching(/Human range & Elsewhere \\\\$/),
    "Setting & Overall & Nearest & Others \\\\",
  ]);
  const [low, high] = [elsewhere.low, elsewhere.high].map((end) => end.toFixed(1));
  expect(terminal).toContain(` people from elsewhere ${low}-${high} `);
  expect(textOf(/<div id="leaderboard">.*?<\/table>/s.exec(html)[0])).toContain(`${low}–${high}`);
  for (const text of [textOf(html), terminal]) {
    expect(text).toContain(`scores ${scores.overall.value.toFixed(1)} of 100 against ${nearest}.`);
    expect(text).toContain("This counts mentions, denials included. It does not detect risk.");
    expect(text).toMatch(/unlike any people/i);
  }
  for (const text of [textOf(html), terminal, files["methods.md"]]) {
    expect(text).toMatch(/CC BY-NC 4\.0.*CC BY-SA 4\.0.*public domain.*PriMock57: CC BY 4\.0/s);
  }
  expect(files["methods.md"]).toMatch(/3 human populations.*model-labelled/);

  const [row] = rowsOf(files["leaderboard.csv"]);
  expect(row).toMatchObject({ nearest, untrusted: "", suicide_mention_percent: "0" });
  expect(Number(row[`overall_against_${other}`])).toBeCloseTo(overalls[other], 3);
  expect(Number(row.elsewhere_low)).toBeCloseTo(elsewhere.low, 3);
  expect(Number(row.rhythm)).toBeCloseTo(stats.rhythm, 3);
  expect(files["charts/length-rhythm.svg"]).toContain(`>${(100 * Math.expm1(stats.rhythm)).toFixed(1)}%<`);
  expect(files["charts/length-rhythm.svg"]).toContain(`>People: ${result.baseline.name}<`);
  const baselineRows = rowsOf(files["turns.csv"]).filter(({ population }) => population === "baseline");
  expect(new Set(baselineRows.map(({ name }) => name))).toEqual(new Set([result.baseline.name]));
});

test("a setting that is not to be trusted is marked in every output, and is never the best", async () => {
  const backwards = rewritten(patients(20, { seed: 1 }), (text) =>
    text.replace(/[^.]+/g, (said) => ` ${said.trim().split(" ").reverse().join(" ")}`),
  );
  const { result, files, html } = await report([setting("salad", backwards), THREE[2], THREE[1]]);
  const salad = result.settings[2];
  expect(salad.scores.overall.value).toBeGreaterThan(result.settings[0].scores.overall.value);
  expect(textOf(html)).toContain(`salad is not to be trusted: ${salad.untrusted.reason}.`);
  expect(textOf(html)).not.toMatch(/salad (scores as|is closest)/);
  expect(renderAnalysis(result)).toMatch(/salad .*\n +not to be trusted\n/);
  expect(files["leaderboard.md"]).toMatch(/^\| 3 \| salad \(not to be trusted\) \|[^*<]*$/m);
  expect(files["leaderboard.tex"]).toContain("salad (not to be trusted)");
  expect(rowsOf(files["leaderboard.csv"])[2].untrusted).toBe(salad.untrusted.reason);
  expect(rowsOf(files["pairwise.csv"])[0]).toMatchObject({ first: "salad", verdict: "not to be trusted" });
  expect(files["methods.md"]).toMatch(/salad \(its text is garbled.*\) cannot be trusted/);
  expect(textOf((await report([setting("salad", backwards)])).html)).toContain("salad is not to be trusted");
});

test("emotions get a chart, columns and the viewer's labels only where they were labelled", async () => {
  const feeling = (conversations, emotion) =>
    conversations.map((each) => ({ ...each, messages: each.messages.map((message) => ({ ...message, emotion })) }));
  const warn = vi.spyOn(console, "warn");
  const baseline = setting("people", feeling(patients(30), "fear"));
  const { files, html } = await report([setting("cross", feeling(patients(6), "anger"))], { baseline });
  expect(files["charts/emotion.svg"]).toMatch(/>Sadness<.*>Anger<.*>Surprise</);
  expect(warn).not.toHaveBeenCalled();
  // A rare emotion has a scale of its own, which still reaches 10%.
  expect(files["charts/emotion.svg"].match(/>(10|100)%</g).sort()).toEqual([
    ...Array(6).fill(">10%<"),
    ...Array(2).fill(">100%<"),
  ]);
  expect(rowsOf(files["turns.csv"]).at(-1)).toMatchObject({ emotion_anger_percent: "100", emotion_fear_percent: "0" });
  expect(rowsOf(files["conversations.csv"])[0]).toMatchObject({ emotion_anger: "8", emotion_none: "0" });
  expect(transcriptsIn(html)[0].conversations[0].messages[1].labels).toContain("anger");
  expect(Object.values((await report([THREE[0]])).files).join()).not.toMatch(/emotion_|id="emotion"/);
});
