/** The second half of `npm run build`: bundles the pages' scripts and the command, from what tsc wrote. */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";

/** What most runs load. The other packages stay outside the bundle, and cost nothing until they are needed. */
const BUNDLED =
  /^(?:@exodus\/bytes|cli-table3|commander|csv-stringify|fastest-levenshtein|p-queue|preact.*|pure-rand|simple-statistics|yaml|zod)$/;

for (const folder of ["render", "blind"]) {
  const entryPoints = ["ts", "css"].map((kind) => `src/${folder}/browser/page.${kind}`);
  buildSync({ entryPoints, bundle: true, minify: true, outdir: `dist/${folder}/assets` });
}

const dependencies = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies);
const { metafile } = buildSync({
  entryPoints: ["dist/cli/program.js"],
  outfile: "dist/cli/bundle.cjs",
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: ["esbuild", ...dependencies.filter((name) => !BUNDLED.test(name))],
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "bundleUrl" },
  legalComments: "none",
  metafile: true,
});

const packages = Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
const licences = [...new Set(packages)].sort().map((folder) => {
  const texts = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  return [folder.replace(/.*node_modules\//, ""), ...texts.map((name) => readFileSync(join(folder, name), "utf8"))];
});
writeFileSync("dist/cli/bundle.licences.txt", licences.flat().join("\n\n"));

const psifi = (args: readonly string[], env: NodeJS.ProcessEnv = {}): Buffer =>
  execFileSync(process.execPath, ["dist/cli/main.js", ...args], { env: { ...process.env, ...env }, stdio: "pipe" });

writeFileSync("dist/psifi.schema.json", psifi(["schema"]));

// V8 compiles a function when it is first called, so each trial run adds to what is kept.
const scratch = mkdtempSync(join(tmpdir(), "psifi-build-"));
const [old, next] = ["corpora/demo/naive.jsonl", "corpora/demo/improved.jsonl"];
mkdirSync("dist/compiled");
for (const trial of [
  ["check", next, "--against", old],
  ["analyze", old, "--out", scratch, "--jobs", "1"],
]) {
  psifi(trial, { PSIFI_KEEP_COMPILED: "1" });
}
rmSync(scratch, { recursive: true });
