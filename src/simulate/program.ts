import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import PQueue from "p-queue";
import * as z from "zod";
import { PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import type { Listener } from "../io/listener.ts";
import { counted } from "../io/wording.ts";
import type { Outcome } from "../llm/client.ts";
import type { Cue, Reply, SimulatedSpeaker } from "./speaker.ts";
import type { Side } from "./study.ts";

const COUNT = z.number().nullable().catch(null);

const ANSWER = z.object({
  content: z.string().trim().catch(""),
  error: z.unknown().optional(),
  tokens: z.object({ input: COUNT, output: COUNT }).catch({ input: null, output: null }),
});

const PROTOCOL = 'For each line that it reads, it must print and flush one line: {"id": THE_SAME, "content": "..."}.';

export function programSpeaker(side: Side, folder: string, { onNotice }: Listener): SimulatedSpeaker {
  const { command = [], processes = 1, role, parameters, timeout } = side;
  const queues = Array.from({ length: processes }, () => new PQueue({ concurrency: 1 }));
  const programs = new Map<number, Program>();
  const stray = { lines: 0, first: "" };
  let hasAnswered = false;
  let isClosed = false;

  const onStray = (line: string): void => {
    if (stray.lines++ === 0) stray.first = JSON.stringify(line.slice(0, 100));
  };

  const ask = async (cue: Cue, slot: number): Promise<Outcome<Reply>> => {
    if (isClosed) throw new PsifiError("The run has stopped.");
    const earlier = programs.get(slot);
    const program = earlier?.isAlive ? earlier : new Program(command, folder, onStray);
    programs.set(slot, program);
    const response = await program.ask({ kind: "cue", schema: 1, role, parameters, ...cue }, timeout);
    if ("fault" in response) {
      const printed = stray.lines > 0 ? ` It printed ${stray.first}.` : "";
      const stderr = response.stderr && ` Its standard error ends:\n${response.stderr}`;
      const fault = `"${command.join(" ")}" ${response.fault}.`;
      if (!hasAnswered) throw new PsifiError(`${fault} ${PROTOCOL}${printed}${stderr}`);
      if (!isClosed) onNotice?.(`${fault} It will be started again.${stderr}`);
      return { ok: false, reason: `the program ${response.fault}` };
    }
    hasAnswered = true;
    const { content, error, tokens } = ANSWER.parse(response.json);
    if (error) {
      onNotice?.(`"${command.join(" ")}" reported an error: ${JSON.stringify(error).slice(0, 300)}`);
      return { ok: false, reason: "the program reported an error" };
    }
    return content ? { ok: true, value: { content, tokens } } : { ok: false, reason: 'its reply had no "content"' };
  };

  return {
    // A lane keeps to one process, which may therefore hold state for its conversations.
    reply: (cue, lane) => queues[lane % processes].add(() => ask(cue, lane % processes)),
    async close() {
      isClosed = true;
      await Promise.all([...programs.values()].map((program) => program.close()));
      if (stray.lines === 0) return [];
      return [
        `Ignored ${counted(stray.lines, "line")} of other output, from ${stray.first} on. Log to standard error.`,
      ];
    },
  };
}

/** How a request ended: with the JSON that bears its id, or with the end of the program. */
export type Response = { json: object } | { fault: string; stderr: string };

const MOST_BYTES_PER_REPLY = 16_000_000;
const KEPT_STDERR = 1000;
const GRACE_MILLISECONDS = 1000;
/** In a process group of its own, a program behind a wrapper such as `uv run` is killed with the wrapper. */
const HAS_GROUPS = process.platform !== "win32";

const running = new Set<Program>();
// A program that hangs would not notice that its input has closed.
process.once("exit", () => {
  for (const program of running) program.kill();
});

/** One run of a user's program, which is asked one thing at a time over JSON Lines. */
class Program {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<void>;
  #stderr = "";
  #bytes = 0;
  #id = 0;
  #settle: ((response: Response) => void) | undefined;
  #fault: string | undefined;

  constructor([file, ...words]: readonly string[], folder: string, onStray: (line: string) => void) {
    const child = spawn(file, words, {
      cwd: folder,
      env: { PYTHONUNBUFFERED: "1", ...process.env },
      detached: HAS_GROUPS,
    });
    this.#child = child;
    running.add(this);
    child.on("error", (error: NodeJS.ErrnoException) => this.kill(`could not be started (${error.code})`));
    // A broken pipe means that the program has ended, which is reported with its status.
    child.stdin.on("error", () => undefined);
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR);
    });
    child.stdout.on("data", (chunk: Buffer) => {
      this.#bytes += chunk.length;
      if (this.#bytes > MOST_BYTES_PER_REPLY) this.kill("printed over 16 MB without a reply");
    });
    createInterface({ input: child.stdout }).on("line", (line) => {
      // Stray output without a newline, such as a progress bar, may come before the reply.
      const json = jsonIn(line.slice(line.search(/\{\s*"/))) as { id?: unknown } | undefined;
      if (json?.id === this.#id) this.#settle?.({ json });
      else if (line.trim()) onStray(line);
    });
    this.#closed = new Promise((resolve) =>
      child.on("close", (status, signal) => {
        this.kill(signal ? `was ended by ${signal}` : `exited with status ${status}`);
        resolve();
      }),
    );
  }

  get isAlive(): boolean {
    return this.#fault === undefined;
  }

  async ask(request: object, seconds: number): Promise<Response> {
    const timer = setTimeout(() => this.kill(`gave no reply within ${seconds} s`), seconds * 1000);
    this.#bytes = 0;
    this.#child.stdin.write(`${inAscii(JSON.stringify({ id: ++this.#id, ...request }))}\n`);
    const response = await new Promise<Response>((resolve) => {
      this.#settle = resolve;
    });
    clearTimeout(timer);
    return response;
  }

  /** Closes its input, and gives it a moment to finish by itself. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.kill(), GRACE_MILLISECONDS);
    this.#child.stdin.end();
    await this.#closed;
    clearTimeout(timer);
  }

  kill(fault = "was stopped"): void {
    this.#fault ??= fault;
    const { pid } = this.#child;
    try {
      if (running.delete(this) && pid) process.kill(HAS_GROUPS ? -pid : pid, "SIGKILL");
    } catch {
      // It has already ended.
    }
    // A process that the program started may hold the pipes open.
    for (const pipe of [this.#child.stdin, this.#child.stdout, this.#child.stderr]) pipe.destroy();
    this.#settle?.({ fault: this.#fault, stderr: this.#stderr.trim() });
  }
}

/** A program then reads the same text whatever encoding it takes its input to have. */
function inAscii(json: string): string {
  return json.replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
