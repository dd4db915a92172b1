// Feeds the readers damaged files, and reports whatever is neither a reading nor a clean refusal, or takes too long.
// Usage: npx tsx scripts/fuzz-readers.ts [SECONDS OF CPU] [SEED] [PATTERN OF SAMPLES' NAMES]
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { PsifiError } from "../src/io/errors.ts";
import { jsonIn } from "../src/io/json.ts";
import { readSettings } from "../src/transcripts/read.ts";

// Parquet is left out unless asked for, since its library can spin on a damaged page.
const [seconds = "180", seed = "1", pattern = "(?<!parquet)$"] = process.argv.slice(2);
const SLOW_SECONDS = 2;
/** What the parsers give a meaning to. */
const TOKENS = [
  ...[
    "\n",
    "\r",
    "\t",
    " ",
    ",",
    ";",
    ":",
    '"',
    "'",
    "\\",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "#",
    "*",
    "-",
    "1",
    "😔",
  ],
  ...[
    "\n---\n",
    "\n## ",
    "\n> ",
    "\nDoctor: ",
    "Patient 2: ",
    "[patient] ",
    "10:03",
    " --> ",
    "<v A>",
    "<thought>",
    "\u200e",
  ],
  ...["None", "array(", "\\U0001", "__proto__", "constructor", "parent", "model", "id", "turn"],
];
const VALUES: unknown[] = [
  null,
  0,
  "",
  "Patient: No.",
  "[{'a'",
  true,
  [],
  {},
  [[]],
  [null],
  [{}],
  ["a"],
  { role: null },
  { toString: 1 },
];
const NAMES = [
  "messages",
  "dialogue",
  "input",
  "output",
  "response",
  "error",
  "parent",
  "id",
  "session_id",
  "speakers",
  "user",
  "data",
];

const random = xoroshiro128plus(Number(seed));
const below = (limit: number): number => uniformInt(random, 0, Math.max(0, limit - 1));
const pick = <T>(items: readonly T[]): T => items[below(items.length)];

function withDamagedBytes(bytes: Buffer): Buffer {
  const [at, from] = [below(bytes.length + 1), below(bytes.length)];
  const inserted = pick([
    () => Buffer.from(pick(TOKENS)),
    () => Buffer.from(pick(TOKENS).repeat(pick([2, 3, 50, 20_000]))),
    () => Buffer.of(below(256)),
    () => bytes.subarray(from, from + below(200)),
  ])();
  return Buffer.concat([
    bytes.subarray(0, at),
    inserted,
    bytes.subarray(at + pick([0, 0, 1, inserted.length, below(100)])),
  ]);
}

/** Most damage to bytes only breaks the syntax, so JSON is also damaged as a value. */
function withDamagedValue(value: unknown): unknown {
  if (typeof value !== "object" || value === null || below(12) === 0) return pick(VALUES);
  if (Array.isArray(value)) return value.toSpliced(below(value.length), below(2), withDamagedValue(pick(value)));
  const [name, child] = pick(Object.entries(value)) ?? [];
  return { ...value, [name && below(4) ? name : pick(NAMES)]: below(5) ? withDamagedValue(child) : child };
}

const root = fileURLToPath(new URL("../test/transcripts", import.meta.url));
const samples = [root, join(root, "counted")].flatMap((folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter(
      (entry) => entry.isFile() && !/\.(ts|expected\.json)$/.test(entry.name) && new RegExp(pattern).test(entry.name),
    )
    .map(({ name }) => ({ name, bytes: readFileSync(join(folder, name)) })),
);
const folder = mkdtempSync(join(tmpdir(), "psifi-fuzz-"));
const cpuSeconds = (): number => process.cpuUsage().user / 1e6;
const outcomes = { read: 0, refused: 0, failed: 0 };
const reported = new Set<string>();
while (cpuSeconds() < Number(seconds)) {
  const sample = pick(samples);
  let bytes: Buffer = sample.bytes;
  for (let edits = 1 + below(3); edits > 0; edits--) {
    const value = below(4) ? jsonIn(bytes.toString()) : undefined;
    bytes =
      value && bytes.length < 20_000 ? Buffer.from(JSON.stringify(withDamagedValue(value))) : withDamagedBytes(bytes);
  }
  const path = join(folder, sample.name);
  writeFileSync(path, bytes);
  const start = cpuSeconds();
  let failure: string | undefined;
  try {
    await readSettings([path], {
      patient: ["assistant", "Robin Ash", "Robin", "Participant"],
      skipInvalid: below(2) === 0,
    });
    outcomes.read++;
  } catch (error) {
    if (error instanceof PsifiError) outcomes.refused++;
    else
      failure = String((error as Error).stack)
        .split("\n", 4)
        .join("\n");
  }
  if (cpuSeconds() - start > SLOW_SECONDS) failure ??= `${sample.name} was slow`;
  if (!failure) continue;
  const kept = join(folder, `failure-${++outcomes.failed}-${sample.name}`);
  if (reported.has(failure)) continue;
  reported.add(failure);
  writeFileSync(kept, bytes);
  console.log(`${kept}\n${failure}\n`);
}
console.log(outcomes);
process.exitCode = outcomes.failed > 0 ? 1 : 0;
