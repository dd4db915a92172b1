/** `npm run bench -- [--words N] [--python PATH | --no-python] [--keep DIR] [TRANSCRIPTS...]`; see docs/speed.md. */
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { sum } from "simple-statistics";
import { shippedPath } from "../../src/io/installation.ts";
import { markdownTable } from "../../src/render/markdown.ts";
import { buildCorpus } from "./corpus.ts";
import { type Timing, timeProcess } from "./time-process.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    words: { type: "string", default: "30e6" },
    python: { type: "string", default: "python3" },
    "no-python": { type: "boolean" },
    keep: { type: "string" },
  },
});
const demo = ["naive", "improved", "regressed"].map((name) => shippedPath(`corpora/demo/${name}.jsonl`));
const sources = positionals.length > 0 ? positionals : demo;
const folder = values.keep ?? mkdtempSync(join(tmpdir(), "psifi-bench-"));
const psifi = [process.execPath, shippedPath("dist/cli/main.js")];
const out = ["--out", join(folder, "report")];

/** The median of three runs. */
async function timePsifi(args: readonly string[]): Promise<Timing> {
  const timings: Timing[] = [];
  // A check that fails has done all its work too.
  for (let run = 0; run < 3; run++) timings.push(await timeProcess([...psifi, ...args], [0, 1]));
  return timings.sort((a, b) => a.seconds - b.seconds)[1];
}

function firstForty(file: string, name: string): string {
  writeFileSync(join(folder, name), `${readFileSync(file, "utf8").split("\n", 40).join("\n")}\n`);
  return join(folder, name);
}

function cells({ seconds, megabytes }: Timing): string[] {
  return [seconds.toFixed(2), megabytes?.toFixed(0) ?? "not measured"];
}

try {
  const { files, conversations, words } = await buildCorpus(folder, Number(values.words), sources);
  const megabytes = sum(files.map((file) => statSync(file).size)) / 1e6;
  console.log(
    `${words} patient words, ${conversations} conversations, ${files.length} settings, ${megabytes.toFixed(0)} MB`,
  );
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}\n`);

  const [old, next] = [firstForty(files[0], "old.jsonl"), firstForty(files[1], "new.jsonl")];
  const python = values["no-python"]
    ? undefined
    : await timeProcess([values.python, shippedPath("scripts/reference/psi_bench.py"), old, ...files]);
  const large: [string, Timing][] = [
    ...(python ? [["Python baseline", python] as [string, Timing]] : []),
    ["`analyze`", await timePsifi(["analyze", ...files, ...out])],
    ["`analyze --labeler none`", await timePsifi(["analyze", ...files, ...out, "--labeler", "none"])],
  ];
  const rows = large.map(([name, timing]) => [
    name,
    ...cells(timing),
    Math.round(words / timing.seconds).toLocaleString("en-US"),
    python ? (python.seconds / timing.seconds).toFixed(1) : "not measured",
  ]);
  console.log(
    `${markdownTable(["Whole corpus", "Seconds", "Peak MB", "Words a second", "Times Python's speed"], rows)}\n`,
  );

  const small = [
    ["`analyze`", ...cells(await timePsifi(["analyze", next, ...out]))],
    ["`check`", ...cells(await timePsifi(["check", next, "--against", old]))],
    ["`--help`", ...cells(await timePsifi(["--help"]))],
  ];
  console.log(markdownTable(["40 conversations", "Seconds", "Peak MB"], small));
} finally {
  if (!values.keep) rmSync(folder, { recursive: true });
}
