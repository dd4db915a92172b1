import { PsifiError } from "../../io/errors.ts";
import type { Listener } from "../../io/listener.ts";
import type { Outcome } from "../../llm/client.ts";
import { endpointSpeaker } from "./endpoint-speaker.ts";
import { programSpeaker } from "./program-speaker.ts";
import type { Speaker } from "./speaker.ts";
import type { Side, Study } from "./study.ts";
import { talk } from "./talk.ts";
import { type Task, type Transcript, transcriptOf } from "./transcript.ts";

/** Speakers for these tasks. A missing key is refused here, before anything is sent or replaced. */
export function speakersFor(tasks: readonly Task[], { folder }: Study, { onNotice }: Listener): Map<Side, Speaker> {
  const said = new Set<string>();
  const listener: Listener = {
    onNotice(message) {
      if (!said.has(message)) onNotice?.(message);
      said.add(message);
    },
  };
  const open = (side: Side): Speaker => {
    try {
      return side.command ? programSpeaker(side, folder, listener) : endpointSpeaker(side, listener);
    } catch (error) {
      throw blaming(side, error);
    }
  };
  const sides = new Set(tasks.flatMap(({ pair }) => [pair.patient, pair.chatbot]));
  return new Map([...sides].map((side) => [side, open(side)]));
}

/** Has the conversations, several at once, and hands each over as it ends. Returns the speakers' warnings. */
export async function runTasks(
  tasks: readonly Task[],
  study: Study,
  speakers: ReadonlyMap<Side, Speaker>,
  onEnd: (task: Task, outcome: Outcome<Transcript>) => void,
): Promise<string[]> {
  const waiting = tasks.values();
  const work = async (lane: number): Promise<void> => {
    for (const task of waiting) {
      const outcome = await talk(task.pair, task.vignette, study.rules, (side, cue) =>
        (speakers.get(side) as Speaker).reply(cue, lane).catch((error) => Promise.reject(blaming(side, error))),
      );
      onEnd(task, outcome.ok ? { ok: true, value: transcriptOf(task, outcome.value, study) } : outcome);
    }
  };
  const lanes = Array.from({ length: study.concurrency }, (_, lane) => work(lane));
  const [run] = await Promise.allSettled([Promise.all(lanes)]);
  const warnings = await Promise.all(
    [...speakers].map(async ([{ name }, speaker]) => (await speaker.close()).map((warning) => `${name}: ${warning}`)),
  );
  await Promise.allSettled(lanes);
  if (run.status === "rejected") throw run.reason;
  return warnings.flat();
}

function blaming({ role, name }: Side, error: unknown): unknown {
  if (!(error instanceof PsifiError)) return error;
  const message = error.message.replace("--base-url", '"base-url"');
  return new PsifiError(`The ${role === "patient" ? "patient" : "chatbot"} "${name}": ${message}`);
}
