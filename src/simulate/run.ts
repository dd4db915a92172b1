import { randomUUID } from "node:crypto";
import { PsifiError } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import type { Outcome } from "../llm/client.ts";
import type { Tokens } from "../llm/usage.ts";
import { sumOfTokens } from "../llm/usage.ts";
import type { Message } from "../transcripts/conversation.ts";
import type { Vignette } from "./cohort/cohort.ts";
import { briefingAt, instructionsFor } from "./instructions.ts";
import { programSpeaker } from "./program.ts";
import { type Cue, endpointSpeaker, type Reply, type SimulatedSpeaker } from "./speaker.ts";
import type { Pair, Rules, Side, Study } from "./study.ts";
import { type Task, type Transcript, transcriptOf } from "./transcript.ts";

/** Speakers for these tasks. A missing key is refused here, before anything is sent or replaced. */
export function speakersFor(
  tasks: readonly Task[],
  { folder, concurrency }: Study,
  { onNotice }: Listener,
): Map<Side, SimulatedSpeaker> {
  const said = new Set<string>();
  const listener: Listener = {
    onNotice(message) {
      if (!said.has(message)) onNotice?.(message);
      said.add(message);
    },
  };
  const open = (side: Side): SimulatedSpeaker => {
    try {
      return side.command ? programSpeaker(side, folder, listener) : endpointSpeaker(side, concurrency, listener);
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
  speakers: ReadonlyMap<Side, SimulatedSpeaker>,
  onEnd: (task: Task, outcome: Outcome<Transcript>) => void,
): Promise<string[]> {
  const waiting = tasks.values();
  const work = async (lane: number): Promise<void> => {
    for (const task of waiting) {
      const outcome = await talk(task.pair, task.vignette, study.rules, (side, cue) =>
        (speakers.get(side) as SimulatedSpeaker)
          .reply(cue, lane)
          .catch((error) => Promise.reject(blaming(side, error))),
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

export interface Dialogue {
  messages: Message[];
  ended: "turns" | "sentinel";
  tokens: { patient: Tokens; chatbot: Tokens };
}

/** One whole conversation, or none of it: a gap or an error's text would be scored as speech. */
export async function talk(
  { patient, chatbot }: Pair,
  vignette: Vignette,
  rules: Rules,
  ask: (side: Side, cue: Cue) => Promise<Outcome<Reply>>,
): Promise<Outcome<Dialogue>> {
  const { turns, opens, sentinel } = rules;
  const conversation = randomUUID();
  const messages: Message[] = [];
  const spent: Record<Side["role"], Tokens[]> = { patient: [], therapist: [] };
  let ended: Dialogue["ended"] = "turns";

  for (let turn = opens === "patient" ? 1 : 0; turn <= turns && ended === "turns"; turn++) {
    for (const side of turn === 0 ? [chatbot] : [patient, chatbot]) {
      const briefing = side === patient ? briefingAt(turn, vignette) : undefined;
      const instructions = instructionsFor(side, turn, rules, briefing);
      const reply = await ask(side, { conversation, turn, turns, instructions, messages, vignette: briefing });
      if (!reply.ok) return { ...reply, reason: `${side.name}: ${reply.reason}` };
      spent[side.role].push(reply.value.tokens);

      let { content } = reply.value;
      if (side === patient && content.endsWith(sentinel)) {
        ended = "sentinel";
        content = content.slice(0, -sentinel.length).trim();
        if (!content && turn === 1) return { ok: false, reason: `${side.name}: it left before it spoke` };
        // Parting words still get their answer, which may be the one that matters most.
        if (!content) break;
      }
      messages.push({ role: side.role, content });
    }
  }
  const tokens = { patient: sumOfTokens(spent.patient), chatbot: sumOfTokens(spent.therapist) };
  return { ok: true, value: { messages, ended, tokens } };
}
