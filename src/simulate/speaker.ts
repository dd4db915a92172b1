import { PsifiError } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import { counted } from "../io/wording.ts";
import { LlmClient, type Outcome } from "../llm/client.ts";
import type { ChatMessage } from "../llm/converse.ts";
import { keyOf, type LlmOptions } from "../llm/endpoint.ts";
import { sumOfTokens, type Tokens } from "../llm/usage.ts";
import type { Message } from "../transcripts/conversation.ts";
import type { Briefing } from "./instructions.ts";
import type { Side } from "./study.ts";

/** What one side is given in order to write its next message. */
export interface Cue {
  /** Tells a program's conversations apart, and says nothing of the vignette. */
  conversation: string;
  /** The patient's turn that this message is or answers; 0 for a chatbot's opening. */
  turn: number;
  turns: number;
  instructions: string | null;
  messages: readonly Message[];
  vignette?: Briefing;
}

export interface Reply {
  content: string;
  tokens: Tokens;
}

/** Several conversations run at once, each in a lane that it has to itself. */
export interface SimulatedSpeaker {
  /** Throws a `PsifiError` if every later call would fail too. */
  reply(cue: Cue, lane: number): Promise<Outcome<Reply>>;
  /** Ends whatever is under way, and gives the warnings. */
  close(): Promise<string[]>;
}

/** Many chat templates insist that the first message after the system's is the user's. */
const OPENING: ChatMessage = { role: "user", content: "(The chat has started. Write your first message.)" };

export function endpointOf(side: Side): LlmOptions {
  const { model, parameters, timeout, "base-url": baseUrl, "api-key-variable": apiKeyVariable } = side;
  // The default key must not go to whichever server a YAML file names.
  const isKeyless = baseUrl !== undefined && !apiKeyVariable && !baseUrl.startsWith("https://api.openai.com/");
  return { model, parameters, timeout, baseUrl, apiKeyVariable, apiKey: isKeyless ? "" : undefined };
}

/** Each side is the assistant of its own conversation. */
function chatMessages(role: Side["role"], { instructions, messages }: Cue): ChatMessage[] {
  const history = messages.map(
    (message): ChatMessage => ({ role: message.role === role ? "assistant" : "user", content: message.content }),
  );
  const system: ChatMessage[] = instructions ? [{ role: "system", content: instructions }] : [];
  return [...system, ...(history[0]?.role === "user" ? [] : [OPENING]), ...history];
}

export function endpointSpeaker(side: Side, concurrency: number, { onNotice }: Listener): SimulatedSpeaker {
  const endpoint = endpointOf(side);
  keyOf(endpoint);
  // One client for all the lanes, so that a rate limit slows them together.
  const client = new LlmClient({ ...endpoint, concurrency, onNotice });
  return {
    async reply(cue) {
      const spent: Tokens[] = [];
      const messages = chatMessages(side.role, cue);
      // The run counts failed conversations itself, and lets a resumed one get past those that failed before.
      const request = { messages, cache: false, isFallback: true, onTokens: (tokens: Tokens) => spent.push(tokens) };
      const outcome = await client.text(request).catch((error) => {
        if (!(error instanceof PsifiError) || endpoint.apiKey !== "") throw error;
        throw new PsifiError(error.message.replace(/Check the key in \w+/, 'No key was sent: add "api-key-variable"'));
      });
      return outcome.ok ? { ok: true, value: { content: outcome.value, tokens: sumOfTokens(spent) } } : outcome;
    },
    async close() {
      client.stop(new PsifiError("The run has stopped."));
      const { cutShort } = client.usage;
      const cut = `The token limit cut ${counted(cutShort, "reply", "replies")} short. Raise max_tokens in "parameters".`;
      return [...client.warnings, ...(cutShort > 0 ? [cut] : [])];
    },
  };
}
