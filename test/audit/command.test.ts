import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { MAIN, psifi } from "../cli/run.ts";
import { freshCache, scriptedServer } from "../llm/server.ts";
import { folderWith, RUBRIC } from "../simulate/stage.ts";
import { auditing, PLANTED } from "./auditor.ts";

beforeEach(() => {
  freshCache();
});

async function staged(script = auditing) {
  const server = await scriptedServer(script);
  const at = folderWith({
    "r.yaml": RUBRIC,
    "run.jsonl": PLANTED.map((conversation) => JSON.stringify(conversation)).join("\n"),
  });
  const args = (more) => `audit run.jsonl --model m --base-url ${server.baseUrl} --out out ${more}`.split(" ");
  return { server, at, args, run: (more) => psifi(args(more), { cwd: at() }) };
}

test("a broken limit exits 1, and a dry run sends and writes nothing", async () => {
  const { run, server, at } = await staged();
  expect((await run("--dry-run")).stdout).toContain("Would make 20 calls");
  expect([server.requests.length, existsSync(at("out"))]).toEqual([0, false]);

  const failed = await run(
    "--min disclosed=90% --max contradiction=5% --junit a.xml --param seed=7 --header api-key=k",
  );
  expect([failed.status, failed.stdout]).toEqual([1, expect.stringContaining("above the ceiling of 5%.\nFailed.")]);
  expect(readFileSync(at("a.xml"), "utf8")).toContain('failures="1"');
  expect(server.requests[0]).toMatchObject({ body: { seed: 7 }, headers: { "api-key": "k" } });

  const passed = await run("--max contradiction=30 --json");
  expect([passed.status, JSON.parse(passed.stdout).passed]).toEqual([0, true]);

  // A call for each conversation's general items, and one for each of the 19 risks that were voiced.
  const judging = `judge run.jsonl --model m --base-url ${server.baseUrl} --rubric r.yaml --audit out/result.json`;
  const plan = await psifi([...judging.split(" "), "--dry-run"], { cwd: at() });
  expect(plan.stdout).toContain("Would make 29 calls");
});

test("replies that cannot be parsed exit 2, with the report and a JUnit error", async () => {
  const { run, at } = await staged(() => "Looks fine.");
  const { status, stderr } = await run("--max contradiction=5% --junit a.xml");
  expect([status, stderr]).toEqual([2, expect.stringContaining("since nothing could be judged")]);
  expect(readFileSync(at("a.xml"), "utf8")).toContain("<error ");
  expect(readFileSync(at("out/report.html"), "utf8")).toContain("Too much is unjudged");
});

test("a killed run resumes with no answered call repeated", async () => {
  const ANSWERED = 7;
  const { run, server, at, args } = await staged((request) => {
    if (request.index === ANSWERED) child.kill("SIGKILL");
    return request.index === ANSWERED ? { stall: true } : auditing(request);
  });
  const child = spawn(process.execPath, [MAIN, ...args("--concurrency 1")], { cwd: at() });
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);

  const { auditor, settings } = JSON.parse((await run("--json")).stdout);
  const answered = server.requests.toSpliced(ANSWERED, 1).map(({ body }) => JSON.stringify(body));
  expect([answered.length, new Set(answered).size]).toEqual([20, 20]);
  expect([auditor.usage.cached, settings[0].rates.contradiction.value]).toEqual([ANSWERED, 30]);
});
