/**
 * Tries action.yml without GitHub: `tsx scripts/check-action.ts TARBALL`. It lints the action and every workflow that
 * psifi documents or writes, and then runs the action's own scripts under bash in a Python project. Steps that use other
 * actions are not run. Needs actionlint on the PATH.
 */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parse, stringify } from "yaml";
import { shippedPath } from "../src/io/installation.ts";

interface Step {
  id?: string;
  run?: string;
  env?: Record<string, string>;
}

const action: { inputs: Record<string, { default: string }>; runs: { steps: Step[] } } = parse(
  readFileSync(shippedPath("action.yml"), "utf8"),
);
const scratch = mkdtempSync(join(tmpdir(), "psifi-action-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

function save(path: string, text: string): string {
  const file = join(scratch, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

/** actionlint reads an action's steps only inside a workflow, and checks `with` only for an action in the repository. */
function lint(workflows: readonly string[]): void {
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const steps = {
    on: { workflow_call: { inputs } },
    jobs: { all: { "runs-on": "ubuntu-latest", steps: action.runs.steps } },
  };
  for (const [index, workflow] of [stringify(steps), ...workflows].entries()) {
    save(`lint/.github/workflows/${index}.yml`, workflow.replace(/uses: \S+\/psifi@\S+/g, "uses: ./"));
  }
  cpSync(shippedPath("action.yml"), join(scratch, "lint/action.yml"));
  mkdirSync(join(scratch, "lint/.git"));
  execFileSync("actionlint", { cwd: join(scratch, "lint"), stdio: "inherit" });
  console.log(`actionlint passed the action and ${workflows.length} workflows.`);
}

function documentedWorkflows(): string[] {
  const pages = ["README.md", ...readdirSync(shippedPath("docs")).map((name) => `docs/${name}`)];
  return pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) => [...readFileSync(shippedPath(page), "utf8").matchAll(/^```yaml\n(.*?)^```/gms)])
    .flatMap(([, yaml]) => (/^jobs:/m.test(yaml) ? yaml : []));
}

/** Runs the steps as a runner does, until one fails. RUNNER_TEMP outlasts a run, and so stands in for the cache. */
function runAction(given: Record<string, string>): { status: number | null; summary: string; values: typeof given } {
  const values: Record<string, string> = {};
  for (const [name, input] of Object.entries(action.inputs)) values[`inputs.${name}`] = given[name] ?? input.default;
  const summary = save("runner/summary", "");
  let status: number | null = 0;
  for (const { id, run, env = {} } of action.runs.steps) {
    if (run === undefined || status !== 0) continue;
    assert.doesNotMatch(run, /\$\{\{/, "an expression in a script would let an input run as a command");
    const output = save("runner/output", "");
    const filled = Object.entries(env).map(([name, text]) => [name, values[text.replace(/^\$\{\{ | \}\}$/g, "")]]);
    const runner = { RUNNER_OS: "Linux", RUNNER_TEMP: dirname(output), GITHUB_ACTION_PATH: shippedPath("") };
    const step = spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", save("runner/step.sh", run)], {
      cwd: project,
      env: {
        ...process.env,
        ...runner,
        ...Object.fromEntries(filled),
        GITHUB_OUTPUT: output,
        GITHUB_STEP_SUMMARY: summary,
      },
      stdio: ["ignore", "ignore", "inherit"],
    });
    status = step.status;
    for (const [, name, value] of readFileSync(output, "utf8").matchAll(/^(\w+)=(.*)$/gm)) {
      values[`steps.${id}.outputs.${name}`] = value;
    }
  }
  return { status, summary: readFileSync(summary, "utf8"), values };
}

const project = dirname(save("project/simulator.py", 'print("hello")\n'));
const useDemo = (name: string, to: string): void =>
  cpSync(shippedPath(`corpora/demo/${name}.jsonl`), join(project, to));
useDemo("improved", "logs/run.jsonl");
execFileSync(process.execPath, [shippedPath("dist/cli/main.js"), "init", "logs", "--ci", "github"], { cwd: project });
lint([readFileSync(join(project, ".github/workflows/psifi.yml"), "utf8"), ...documentedWorkflows()]);

const source = { package: resolve(process.argv[2]) };
const before = readdirSync(project);
const [first, rerun] = [runAction(source), runAction({ ...source, args: "--min overall=1\n--no-text" })];
assert.deepEqual([first.status, rerun.status], [0, 0]);
assert.deepEqual(
  [first, rerun].map(({ values }) => values["steps.install.outputs.fresh"]),
  ["true", undefined],
);
assert.match(rerun.summary, /psifi check passed.*at least 1/s);
assert.deepEqual(readdirSync(project), before, "the action leaves nothing in the repository");

const awkward = "-new run $(touch ran).jsonl";
useDemo("regressed", awkward);
const regressed = runAction({ ...source, input: awkward, against: "patient.snapshot.jsonl" });
assert.equal(regressed.status, 1);
assert.match(regressed.summary, /psifi check failed.*regressed/s);
assert(existsSync(join(regressed.values["steps.check.outputs.report"], "report.html")));
assert(!existsSync(join(project, "ran")));

// With no package, the action builds its own checkout.
const missing = runAction({ input: "no-such-run" });
assert.deepEqual([missing.status, missing.values["steps.install.outputs.fresh"]], [2, "true"]);
assert.match(missing.summary, /could not be made/);
assert.equal(runAction({}).status, 0);
console.log("The action passed a rerun, failed the regressed run and reported a missing one.");
