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

/** The median run. `clone` is a built psifi, by default this one. */
async function timePsifi(args: readonly string[], runs: number, clone = shippedPath("")): Promise<Timing> {
  const timings: Timing[] = [];
  const command = [process.execPath, join(clone, MAIN), ...args];
  for (let run = 0; run < runs; run++) {
    const report = mkdtempSync(join(folder, "report-"));
    // A check that fails has done all its work too.
    timings.push(await timeProcess(args[0] === "analyze" ? [...command, "--out", report] : command, [0, 1]));
    rmSync(report, { recursive: true });
  }
  return timings.sort((a, b) => a.seconds - b.seconds)[Math.floor(runs / 2)];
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

async function besidePeer(name: string, args: readonly string[], runs: number): Promise<[string, Timing][]> {
  const own: [string, Timing] = [name, await timePsifi(args, runs)];
  return values.peer ? [[`${name}, by the peer`, await timePsifi(args, runs, values.peer)], own] : [own];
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
  print("40 conversations", await besidePeer("`analyze`", ["analyze", next], 9));
  print("40 against 40", await besidePeer("`check`", ["check", next, "--against", old], 9));

  const whole = await besidePeer("`analyze`", ["analyze", ...files], 3);
  const reference = [values.python, shippedPath("scripts/reference/psi_bench.py"), old, ...files];
  print("Whole corpus", [
    ...(values["no-python"] ? [] : [["Python", await timeProcess(reference)] as const]),
    ...whole,
    ["`analyze --labeler none`", await timePsifi(["analyze", ...files, "--labeler", "none"], 3)],
    [
      "`analyze --baseline esconv-depression`",
      await timePsifi(["analyze", ...files, "--baseline", "esconv-depression"], 3),
    ],
  ]);

  const some = files.slice(0, 4);
  const tables = some.map((file, index) => saved(`table-${index}.csv`, asCsv(file)));
  print("Four of the settings", [
    ["JSON Lines", await timePsifi(["analyze", ...some], 3)],
    ["CSV, a row a message", await timePsifi(["analyze", ...tables], 3)],
  ]);

  if (values.tenfold) {
    const larger = await buildCorpus(folder, 10 * Number(values.words), sources);
    print("Growth", [
      whole[whole.length - 1],
      ["Ten times the words", await timePsifi(["analyze", ...larger.files], 1)],
    ]);
  }
} finally {
  if (!values.keep) rmSync(folder, { recursive: true });
}
