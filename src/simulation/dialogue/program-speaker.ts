import PQueue from "p-queue";
import { z } from "zod";
import { PsifiError } from "../../io/errors.ts";
import type { Listener } from "../../io/listener.ts";
import { counted } from "../../io/wording.ts";
import type { Outcome } from "../../llm/client.ts";
import { Program } from "./program.ts";
import type { Cue, Reply, Speaker } from "./speaker.ts";
import type { Side } from "./study.ts";

const COUNT = z.number().nullable().catch(null);

const ANSWER = z.object({
  content: z.string().trim().catch(""),
  error: z.unknown().optional(),
  tokens: z.object({ input: COUNT, output: COUNT }).catch({ input: null, output: null }),
});

const PROTOCOL = 'For each line that it reads, it must print and flush one line: {"id": THE_SAME, "content": "..."}.';

export function programSpeaker(side: Side, folder: string, { onNotice }: Listener): Speaker {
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
