/** `npm run bench -- [OPTIONS] [TRANSCRIPTS...]`; docs/speed.md has the options. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { stringify } from "csv-stringify/sync";
import { sum } from "simple-statistics";
import { shippedPath } from "../../src/io/installation.ts";
import { markdownTable } from "../../src/render/markdown.ts";
import type { Conversation } from "../../src/transcripts/conversation.ts";
import { buildCorpus } from "./corpus.ts";
import { type Timing, timeProcess } from "./time-process.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    words: { type: "string", default: "30e6" },
    python: { type: "string", default: "python3" },
    "no-python": { type: "boolean" },
    peer: { type: "string" },
    tenfold: { type: "boolean" },
    keep: { type: "string" },
  },
});
const demo = ["naive", "improved", "regressed"].map((name) => shippedPath(`corpora/demo/${name}.jsonl`));
const sources = positionals.length > 0 ? positionals : demo;
const folder = values.keep ?? mkdtempSync(join(tmpdir(), "psifi-bench-"));
const MAIN = "dist/cli/main.js";

type Run = readonly [name: string, args: readonly string[], clone?: string];

/** The median of each. They take turns, so that a machine whose speed drifts favours none. A clone is a built psifi. */
async function timePsifi(rounds: number, ...runs: readonly Run[]): Promise<[string, Timing][]> {
  const timings = runs.map((): Timing[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, [, args, clone = shippedPath("")]] of runs.entries()) {
      const report = mkdtempSync(join(folder, "report-"));
      const out = args[0] === "analyze" ? ["--out", report] : [];
      // A check that fails has done all its work too.
      timings[index].push(await timeProcess([process.execPath, join(clone, MAIN), ...args, ...out], [0, 1]));
      rmSync(report, { recursive: true });
    }
  }
  return runs.map(([name], index) => [name, timings[index].sort((a, b) => a.seconds - b.seconds)[rounds >> 1]]);
}

function saved(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function linesOf(file: string, most?: number): string[] {
  return readFileSync(file, "utf8").trim().split("\n", most);
}

/** A row a message. */
function asCsv(file: string): string {
  const rows = linesOf(file).flatMap((line) => {
    const { id, profile, messages }: Conversation = JSON.parse(line);
    return messages.map(({ role, content }) => [id, profile, role, content]);
  });
  return stringify(rows, { header: true, columns: ["conversation_id", "profile", "role", "content"] });
}

/** Each row's time is also given as a multiple of the first's. */
function print(title: string, rows: readonly (readonly [string, Timing])[]): void {
  const cells = rows.map(([name, { seconds, megabytes }]) => [
    name,
    seconds.toFixed(seconds < 10 ? 2 : 1),
    megabytes?.toFixed(0) ?? "not measured",
    (seconds / rows[0][1].seconds).toFixed(seconds < rows[0][1].seconds / 4 ? 3 : 2),
  ]);
  console.log(`${markdownTable([title, "Seconds", "Peak MB", "Time, against the first row"], cells)}\n`);
}

function besidePeer(name: string, args: readonly string[]): Run[] {
  return [...(values.peer ? [[`${name}, by the peer`, args, values.peer] as const] : []), [name, args]];
}

try {
  mkdirSync(folder, { recursive: true });
  const { files, conversations, words } = await buildCorpus(folder, Number(values.words), sources);
  const megabytes = sum(files.map((file) => statSync(file).size)) / 1e6;
  console.log(
    `${words} patient words, ${conversations} conversations, ${files.length} settings, ${megabytes.toFixed(0)} MB`,
  );
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}\n`);

  const [old, next] = [0, 1].map((index) => saved(`forty-${index}.jsonl`, linesOf(files[index], 40).join("\n")));
  print("40 conversations", await timePsifi(9, ...besidePeer("`analyze`", ["analyze", next])));
  print("40 against 40", await timePsifi(9, ...besidePeer("`check`", ["check", next, "--against", old])));

  const unlabelled: Run = ["`analyze --labeler none`", ["analyze", ...files, "--labeler", "none"]];
  const whole = await timePsifi(3, ...besidePeer("`analyze`", ["analyze", ...files]), unlabelled);
  const reference = [values.python, shippedPath("scripts/reference/psi_bench.py"), old, ...files];
  print("Whole corpus", [
    ...(values["no-python"] ? [] : [["Python", await timeProcess(reference)] as const]),
    ...whole,
  ]);

  const some = files.slice(0, 4);
  const tables = some.map((file, index) => saved(`table-${index}.csv`, asCsv(file)));
  const formats: Run[] = [
    ["JSON Lines", ["analyze", ...some]],
    ["CSV, a row a message", ["analyze", ...tables]],
  ];
  print("Four of the settings", await timePsifi(3, ...formats));

  if (values.tenfold) {
    const larger = await buildCorpus(folder, 10 * Number(values.words), sources);
    print("Growth", [
      whole[whole.length - 2],
      ...(await timePsifi(1, ["Ten times the words", ["analyze", ...larger.files]])),
    ]);
  }
} finally {
  if (!values.keep) rmSync(folder, { recursive: true });
}
