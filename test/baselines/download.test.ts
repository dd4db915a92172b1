import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { baselineText, storeFiles } from "../../src/baselines/download.ts";
import { getCorpus } from "../../src/corpus/corpus.ts";
import { freshCache, httpError, scriptedServer } from "../llm/server.ts";

const TEXTS = { "one.txt": "first\n", "two.txt": "second\n" };

let cache: string;
beforeEach(() => {
  cache = freshCache();
});

async function setUp(script = ({ path }) => ({ body: TEXTS[path.slice(1)] })) {
  const server = await scriptedServer(script);
  const files = Object.entries(TEXTS).map(([name, text]) => ({
    name,
    url: `http://${server.host}/${name}`,
    sha256: createHash("sha256").update(text).digest("hex"),
  }));
  return { server, files };
}

function copy(name, text) {
  const path = join(cache, "copies", name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const origins = (stored) => stored.map(({ origin }) => origin);

test("downloads once, and again only what was damaged since", async () => {
  const { server, files } = await setUp();
  const stored = await storeFiles(files, {});
  expect(stored.map(({ path }) => readFileSync(path, "utf8"))).toEqual(Object.values(TEXTS));
  writeFileSync(stored[1].path, "edited");
  expect(origins(await storeFiles(files, {}))).toEqual(["cache", "download"]);
  expect(server.requests.length).toBe(3);
});

test.each([
  [{ body: "<html>Sign in</html>" }, /has the SHA-256 \w{64}, not \w{64}/],
  [httpError(404), /HTTP 404.*--from PATH/],
  [{ hangUp: true }, /Cannot download/],
])("keeps nothing from bad download %#", async (answer, message) => {
  const { files } = await setUp(() => answer);
  await expect(storeFiles(files, {})).rejects.toThrow(message);
  expect(existsSync(join(cache, "corpora"))).toBe(false);
});

test("downloads through the proxy that the environment names", async () => {
  const { server, files } = await setUp();
  const proxy = await scriptedServer(({ path }) => ({ body: TEXTS[path.split("/").at(-1)] }));
  vi.stubEnv("HTTP_PROXY", `http://${proxy.host}`);
  expect(origins(await storeFiles(files, {}))).toEqual(["download", "download"]);
  expect([proxy.requests.length, server.requests.length]).toEqual([2, 0]);
});

test("searches a folder, past other files of the same name", async () => {
  const { server, files } = await setUp();
  copy("a/one.txt", "something else");
  for (const [name, text] of Object.entries(TEXTS)) copy(`b/deep/${name}`, text);
  expect(origins(await storeFiles(files, { from: join(cache, "copies") }))).toEqual(["copy", "copy"]);
  expect(server.requests).toEqual([]);
});

test("takes a file of any name, with the rest beside it, and never downloads what is missing", async () => {
  const { server, files } = await setUp();
  const from = copy("one (1).txt", TEXTS["one.txt"]);
  copy("two.txt", "second\r\n");
  await expect(storeFiles(files, { from })).rejects.toThrow(/no exact copy of two\.txt.*line endings/);
  copy("two.txt", TEXTS["two.txt"]);
  expect(origins(await storeFiles(files, { from }))).toEqual(["copy", "copy"]);
  await expect(storeFiles(files, { from: copy("wrong/x.txt", "x") })).rejects.toThrow(
    "no exact copy of one.txt and two.txt",
  );
  expect(server.requests).toEqual([]);
});

test("the terms come first, and there is no text until it is fetched", async () => {
  const onNotice = vi.fn();
  const from = join(cache, "nowhere");
  await expect(getCorpus("pooled", { from, onNotice })).rejects.toThrow("no such file or folder");
  expect(onNotice.mock.calls[0][0]).toMatch(/^ESConv.*CC BY-NC 4\.0.*\nAnnoMI/);
  expect(await baselineText("pooled")).toBeUndefined();
  await expect(getCorpus("__proto__", { from })).rejects.toThrow(
    "Use esconv-depression, mibot, annomi, esconv or pooled",
  );
});
