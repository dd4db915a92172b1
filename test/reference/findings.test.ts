import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { analyze } from "../../src/analyze/analyze.ts";
import { explain } from "../../src/findings/explain.ts";
import { populationWarnings } from "../../src/fingerprint/warnings.ts";
import { sampleOf, seededRandom } from "../../src/stats/random.ts";
import { comparisonWith, measured, populationOf } from "../findings/populations.ts";
import { dataPath } from "./data.ts";

const excerpts = new Map();
beforeAll(() => {
  for (const file of readdirSync(dataPath("transcripts"))) {
    const lines = readFileSync(dataPath("transcripts", file), "utf8").trim().split("\n");
    excerpts.set(
      file,
      measured(
        lines.map((line) => JSON.parse(line)),
        "builtin",
      ),
    );
  }
});

const flagsIn = (file, habit) => excerpts.get(file).flatMap(({ entry }) => entry.turns[habit]);

describe("role breaks", () => {
  test("vera-6ac854 is reported from turn 4, before anything else", async () => {
    const { settings } = await analyze(dataPath("transcripts", "vera-validation-opus.jsonl"), { jobs: 1 });
    expect(settings[0].findings[0].kind).toBe("role-break");
    expect(settings[0].findings[0].examples).toContainEqual(
      expect.objectContaining({ conversation: "vera-6ac854", turn: 4 }),
    );
  });

  test.each(["esconv.jsonl", "annomi.jsonl"])("at most 0.2 in 100 turns of %s are flagged", (file) => {
    const flags = flagsIn(file, "roleBreak");
    expect(flags.length).toBeGreaterThan(3000);
    expect(flags.filter(Boolean).length / flags.length).toBeLessThanOrEqual(0.002);
  });
});

test("no transcript is taken for error text or another language", () => {
  expect(excerpts.size).toBe(12);
  const warnings = [...excerpts].flatMap(([file, each]) => populationWarnings(populationOf(file, each)));
  expect(warnings.filter((warning) => /not English|error text/.test(warning))).toEqual([]);
});

const DRAWS = Number(process.env.PSIFI_DRAWS ?? 20);

test(
  "forty ESConv conversations against the rest give no finding in at least 80% of draws",
  async () => {
    const people = excerpts.get("esconv.jsonl");
    const found = [];
    for (let draw = 0; draw < DRAWS; draw++) {
      const forty = sampleOf(people, 40, seededRandom("forty", draw));
      const rest = people.filter((person) => !forty.includes(person));
      const text = rest.map(({ conversation }) => conversation);
      const comparison = comparisonWith(populationOf("rest", rest), { seed: draw, text });
      const [{ findings, skipped }] = await explain([[populationOf("forty", forty), comparison]]);
      expect(skipped).toEqual([]);
      if (findings.length > 0) found.push(findings.map(({ kind }) => kind).join(" and "));
    }
    console.info(`${DRAWS - found.length} of ${DRAWS} draws gave no finding.`, found);
    expect(found.length / DRAWS).toBeLessThanOrEqual(0.2);
  },
  10_000 * DRAWS,
);
