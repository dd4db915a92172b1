import { expect, test, vi } from "vitest";
import { analyze } from "../../src/index.ts";
import { embeddings, freshCache, scriptedServer } from "../llm/server.ts";
import { AGAINST_PEOPLE, people, rewritten, setting } from "../people.ts";

const letterCounts = (text) => [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => text.split(letter).length - 1);

test("a setting on another topic lies further from people than people do", async () => {
  freshCache();
  vi.stubEnv("OPENAI_API_KEY", "for-another-server");
  const server = await scriptedServer(({ body }) => embeddings(body.input.map(letterCounts)));
  const other = rewritten(people(20, { seed: 3 }), (text) => text.replaceAll("e", "zz"));
  const inputs = [
    setting("alike", people(20, { seed: 2 })),
    setting("other", other),
    setting("terse", people(5, { words: 2 })),
  ];
  const { overlap } = await analyze(inputs, {
    ...AGAINST_PEOPLE,
    embeddings: server.baseUrl,
    embeddingModel: "letters",
  });

  const [alike, unlike, terse] = ["alike", "other", "terse"].map((name) =>
    overlap.settings.find((each) => each.name === name),
  );
  for (const figure of ["toHuman", "fromHuman", "mmd", "frechet"]) {
    expect(unlike[figure].value).toBeGreaterThan(3 * Math.max(alike[figure].value, unlike[figure].human));
  }
  expect(alike.toHuman.value / alike.toHuman.human).toBeCloseTo(1, 0);
  expect(alike.map).toHaveLength(alike.chunks);
  expect(terse).toEqual({ name: "terse", reason: "it has under 20 chunks of 20 words" });
  expect(new Set(server.requests.flatMap(({ body }) => body.input.map((text) => text.split(" ").length)))).toEqual(
    new Set([20]),
  );
  expect(JSON.stringify(server.requests.map(({ headers }) => headers))).not.toContain("for-another-server");
});

test("a chunk's nearest neighbour is never from its own conversation", async () => {
  const server = await scriptedServer(({ body }) => embeddings(body.input.map(letterCounts)));
  const options = { ...AGAINST_PEOPLE, embeddings: server.baseUrl, embeddingModel: "letters" };
  const [{ fromHuman }] = (await analyze(AGAINST_PEOPLE.baseline, options)).overlap.settings;
  expect(fromHuman.value).toBeGreaterThan(0.85 * fromHuman.human);
});

test("without the baseline's text, the message gives the command", async () => {
  freshCache();
  const server = await scriptedServer(() => embeddings([]));
  const analysis = analyze(setting("run", people(5)), { embeddings: server.baseUrl, embeddingModel: "letters" });
  await expect(analysis).rejects.toThrow("psifi corpus get esconv-depression");
  expect(server.requests).toEqual([]);
});
