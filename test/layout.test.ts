import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** From the bottom up. Any other folder but `cli` is a feature, and stands above all of these. */
const LAYERS = "io text stats llm transcripts instruments fingerprint baselines scoring findings render rating".split(
  " ",
);

const root = new URL("../src/", import.meta.url);
const sources = new Map(
  readdirSync(root, { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => [file.replaceAll("\\", "/"), readFileSync(new URL(file, root), "utf8")]),
);
const imports = [...sources].flatMap(([from, text]) =>
  [...text.matchAll(/^(?:import|export) (type )?[^;]*?from "(\.[^"]+)"|import\("(\.[^"]+)"\)/gm)].map(
    ([, isType, path, lazyPath]) => ({ from, to: posix.join(from, "..", path ?? lazyPath), isType }),
  ),
);
const folderOf = (file) => file.split("/")[0];

function isAllowed({ from, to }) {
  const [own, other] = [folderOf(from), folderOf(to)];
  if (own === other || own === "cli" || own === "index.ts") return true;
  if (LAYERS.includes(own)) return LAYERS.includes(other) && LAYERS.indexOf(other) < LAYERS.indexOf(own);
  // A feature may call another's library function, which is in the file named after it.
  return LAYERS.includes(other) || to === `${other}/${other}.ts`;
}

test("a folder imports only from the layers below it", () => {
  expect(imports.length).toBeGreaterThan(sources.size);
  expect(imports.filter((each) => !isAllowed(each))).toEqual([]);
});

test.each([
  ["files", (file) => file, imports.filter(({ isType }) => !isType)],
  ["folders", folderOf, imports],
])("no %s import each other in a circle", (_, nodeOf, links) => {
  let left = links.map(({ from, to }) => [nodeOf(from), nodeOf(to)]).filter(([from, to]) => from !== to);
  // A link to something that imports nothing is in no circle. What survives the pruning is one.
  for (let before = Infinity; left.length < before; ) {
    before = left.length;
    const [importers, imported] = [0, 1].map((end) => new Set(left.map((link) => link[end])));
    left = left.filter(([from, to]) => importers.has(to) && imported.has(from));
  }
  expect(left).toEqual([]);
});

test("no two exports have one name", () => {
  const declared = /^export (?:async )?(?:function\*?|const|class|interface|type) (\w+)/gm;
  const names = [...sources.values()].flatMap((text) => [
    ...new Set([...text.matchAll(declared)].map(([, name]) => name)),
  ]);
  expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([]);
});
