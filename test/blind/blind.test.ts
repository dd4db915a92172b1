import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { drawExcerpts } from "../../src/blind/excerpts.ts";
import { blind, blindResults } from "../../src/index.ts";
import { readSettings } from "../../src/transcripts/read.ts";
import { people, saying, setting } from "../people.ts";
import { scratch } from "../transcripts/scratch.ts";
import { WORKED_FIGURES, workedAnswers, workedStudy } from "./study.ts";

const { folder, save } = scratch();

describe("excerpts", () => {
  const draw = async (settings, design = {}) =>
    drawExcerpts(await readSettings(settings, {}), { count: 6, length: 4, withTherapist: false, seed: 0, ...design });

  test("match in number, length and place, and avoid greetings and goodbyes", async () => {
    const { excerpts } = await draw([
      setting("short", people(9, { turns: 10 })),
      setting("long", people(30, { turns: 30, seed: 2 })),
    ]);
    const [short, long] = [0, 1].map((index) =>
      excerpts
        .filter(({ source }) => source === index)
        .map(({ firstTurn }) => firstTurn)
        .sort(),
    );
    expect(short).toHaveLength(6);
    expect(long).toEqual(short);
    expect(short.filter((turn) => turn < 2 || turn > 5)).toEqual([]);
    expect(excerpts.map(({ turns }) => turns.length)).toEqual(Array(12).fill(4));
    expect(excerpts.map(({ source }) => source).join("")).not.toMatch(/^(0+1+|1+0+|(01)+)$/);
  });

  test("show the same words alike, whichever tool wrote them, and the therapist only if asked", async () => {
    const styles = [
      "I don't know. It is hard.",
      "*sighs* I don’t know.\n\nIt is **hard**.",
      "I don't know.  [unintelligible 00:01:02] It is hard.",
    ];
    const settings = styles.map((text, index) => setting(`s${index}`, [saying(...Array(7).fill(text))]));
    expect((await draw(settings)).excerpts.flatMap(({ turns }) => turns)).toEqual(
      Array(12).fill({ patient: styles[0] }),
    );
    expect((await draw(settings, { withTherapist: true })).excerpts[0].turns[0].therapist).toBe("Go on.");
  });

  test("tell no profile's story twice while there is another, and warn when there is not", async () => {
    const settings = [1, 2].map((seed) => setting(`s${seed}`, people(12, { seed, profiles: 12 })));
    const { excerpts, warnings } = await draw(settings);
    expect([new Set(excerpts.map(({ conversation }) => conversation)).size, warnings]).toEqual([12, []]);
    expect((await draw(settings, { count: 8 })).warnings).toEqual([expect.stringMatching(/repeats a profile 4 times/)]);
  });

  test("need conversations that are long enough", async () => {
    await expect(draw([setting("brief", people(9, { turns: 6 }))])).rejects.toThrow(/brief has 0 .*--excerpt-turns/);
  });
});

describe("a study", async () => {
  const study = await workedStudy(join(folder, "study"));
  const answered = (path, rater, answers, fields = {}) =>
    save(path, JSON.stringify({ kind: "blind-answers", schema: 1, study: study.study, rater, answers, ...fields }));
  const read = (...files) => blindResults(files, { key: study.key });

  test("keeps the key out of the page", () => {
    const page = readFileSync(study.page, "utf8");
    expect(page).not.toMatch(/brief|chatty|wordy|clinic|Go on/);
    const data = JSON.parse(/id="study">(.*?)<\/script>/s.exec(page)[1]);
    expect(Object.keys(data)).toEqual(["study", "excerpts"]);
    expect(new Set(data.excerpts.flat().flatMap(Object.keys))).toEqual(new Set(["patient"]));
  });

  test("never replaces a key", async () => {
    await expect(workedStudy(join(folder, "study"))).rejects.toThrow(/key.json exists/);
  });

  test("says how to get people's words", async () => {
    vi.stubEnv("PSIFI_CACHE", join(folder, "empty"));
    await expect(blind(setting("a", people(8)), { out: join(folder, "none") })).rejects.toThrow(
      /--baseline PATH.*psifi corpus get/,
    );
    vi.unstubAllEnvs();
  });

  test("gives the worked figures from a folder, where a file saved midway counts once", async () => {
    for (const rater of ["Ana", "Ben"]) answered(`study/${rater}.json`, rater, workedAnswers(study, rater));
    answered("study/Ana (1).json", "Ana", workedAnswers(study, "Ana").slice(0, 7));
    const result = await read(join(folder, "study"));
    expect(result).toMatchObject(WORKED_FIGURES);
    expect(result.agreement.realism.low).toBeLessThan(result.agreement.realism.value);
  });

  test("gives reasons for what one rater's few answers cannot show", async () => {
    const { sources, agreement, rankCorrelation, warnings } = await read(
      answered("few.json", "Ana", workedAnswers(study, "Ana").slice(0, 2)),
    );
    expect(sources[0].realism).toEqual({ value: 3.5, low: null, high: null, reason: "an interval needs 5 excerpts" });
    for (const estimate of [sources[1].realism, sources[1].takenForPerson, agreement.guess, rankCorrelation]) {
      expect(estimate).toMatchObject({ value: null, reason: expect.any(String) });
    }
    expect(warnings).toEqual(['"Ana" answered 2 of 20 excerpts in full.']);
  });

  test.each([
    [[{ excerpt: 1, realism: 1 }], { study: "another" }, /answers the study another/],
    [[{ excerpt: 99, realism: 1 }], {}, /no excerpt 99/],
    [[{ excerpt: 1, realism: 6 }], {}, /answers.1.realism/],
    [[1, 2].map((realism) => ({ excerpt: 1, realism })), {}, /two different answers/],
    [[], {}, /no answers/],
    [[], { kind: "analysis" }, /not a file that the study's page saved/],
  ])("refuses %j %j", async (answers, fields, message) => {
    await expect(read(answered("bad.json", "Ana", answers, fields))).rejects.toThrow(message);
  });
});
