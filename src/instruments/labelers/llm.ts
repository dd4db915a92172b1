import { createHash } from "node:crypto";
import { counted, tallied } from "../../io/wording.ts";
import { LlmClient, type Outcome } from "../../llm/client.ts";
import type { ChatRequest } from "../../llm/converse.ts";
import { modelOf } from "../../llm/endpoint.ts";
import { filterWarnings, type PromptRefusal } from "../../llm/failure.ts";
import type { TransportOptions } from "../../llm/transport.ts";
import type { LlmPlan, LlmUsage } from "../../llm/usage.ts";
import type { Conversation } from "../../transcripts/conversation.ts";
import type { TurnLabels } from "../../transcripts/labels.ts";
import { relabelled } from "./labeler.ts";
import { labelRequest, passageOf, turnPlaces } from "./llm-prompt.ts";

export type { LlmOptions } from "../../llm/endpoint.ts";
export { describePlan, describeUsage, type LlmPlan, type LlmUsage } from "../../llm/usage.ts";

export interface LlmLabelOptions extends TransportOptions {
  /** How many of each conversation's first patient turns to label. Default: all. */
  turns?: number;
  /** Asks for `emotion` too. That is another prompt, so the labeler has another name. */
  emotion?: boolean;
}

export interface LlmLabelling {
  conversations: Conversation[];
  /** Patient turns. */
  labelled: number;
  failed: number;
  usage: LlmUsage;
  warnings: string[];
}

/** The turns that share a request. */
interface Block {
  conversation: Conversation;
  places: number[];
  emotion?: boolean;
}

type Request = ChatRequest<TurnLabels[]>;

const TURNS_PER_REQUEST = 8;

/** Hashes the requests for a made-up conversation, so that any change to what a model is shown changes the name. */
export function llmLabelerName(options: LlmLabelOptions): string {
  const messages = Array.from({ length: 40 }, (_, place) => ({
    role: place % 2 ? ("patient" as const) : ("therapist" as const),
    content: "<word> ".repeat(place * 10),
  }));
  const requests = blocksOf({ id: "", messages, metadata: {} }, { emotion: options.emotion }).map(requestFor);
  const hash = createHash("sha256").update(JSON.stringify([requests, options.parameters ?? {}]));
  return `llm:${modelOf(options)}:${hash.digest("hex").slice(0, 8)}`;
}

/** Copies of the conversations with fresh labels. A turn that failed has none. */
export async function labelWithLlm(
  conversations: readonly Conversation[],
  options: LlmLabelOptions,
): Promise<LlmLabelling> {
  const client = new LlmClient(options);
  const blocks = conversations.map((conversation) => blocksOf(conversation, options));
  const total = blocks.flat().reduce((sum, { places }) => sum + places.length, 0);
  let done = 0;
  const label = async (block: Block): Promise<Outcome<TurnLabels>[]> => {
    const outcomes = await labelBlock(client, block);
    done += outcomes.length;
    options.onProgress?.("Labelling", done, total);
    return outcomes;
  };
  const outcomes = await Promise.all(blocks.map(async (own) => (await Promise.all(own.map(label))).flat()));

  const failures = outcomes.flat().filter((outcome) => !outcome.ok);
  const filtered = conversations
    .filter((_, index) => outcomes[index].some((outcome) => !outcome.ok && outcome.refusal === "filter"))
    .map(({ id }) => id);
  const labels = outcomes.map((own) => own.map((outcome) => (outcome.ok ? outcome.value : undefined)));
  return {
    conversations: conversations.map((conversation, index) => relabelled(conversation, labels[index])),
    labelled: total - failures.length,
    failed: failures.length,
    usage: client.usage,
    warnings: [...client.warnings, ...failureWarnings(failures, total), ...filterWarnings(filtered, options)],
  };
}

/** The calls and tokens that `labelWithLlm` still needs. Sends nothing. */
export function planLabelling(conversations: readonly Conversation[], options: LlmLabelOptions): LlmPlan {
  const client = new LlmClient(options);
  const blocks = conversations.flatMap((conversation) => blocksOf(conversation, options));
  return client.plan(blocks.flatMap((block) => (wasSplit(client, block) ? singleRequests(block) : requestFor(block))));
}

/** Where a shared request fails, each turn is asked about alone, so that one refused turn does not cost the rest. */
async function labelBlock(client: LlmClient, block: Block): Promise<Outcome<TurnLabels>[]> {
  if (!wasSplit(client, block)) {
    const outcome = await client.chat(requestFor(block));
    if (outcome.ok) return outcome.value.map((value) => ({ ok: true, value }));
    if (block.places.length === 1) return [outcome];
  }
  const singles = await Promise.all(singleRequests(block).map((request) => client.chat(request)));
  return singles.map((outcome) => (outcome.ok ? { ok: true, value: outcome.value[0] } : outcome));
}

/** Whether an earlier run got as far as asking turn by turn. */
function wasSplit(client: LlmClient, block: Block): boolean {
  return !client.isCached(requestFor(block)) && singleRequests(block).some((request) => client.isCached(request));
}

function blocksOf(conversation: Conversation, { turns, emotion }: LlmLabelOptions): Block[] {
  const places = turnPlaces(conversation, turns);
  return Array.from({ length: Math.ceil(places.length / TURNS_PER_REQUEST) }, (_, index) => ({
    conversation,
    emotion,
    places: places.slice(index * TURNS_PER_REQUEST, (index + 1) * TURNS_PER_REQUEST),
  }));
}

function requestFor({ conversation, places, emotion }: Block): Request {
  return labelRequest(passageOf(conversation, places), emotion);
}

/** Keyed by their block too, or one conversation's "Hello" would split every block that opens with it. */
function singleRequests(block: Block): Request[] {
  const variant = requestFor(block).messages.at(-1)?.content;
  return block.places.map((place) => ({ ...requestFor({ ...block, places: [place] }), variant, isFallback: true }));
}

function failureWarnings(failures: readonly { reason: string; refusal?: PromptRefusal }[], total: number): string[] {
  if (failures.length === 0) return [];
  const share = `${failures.length.toLocaleString("en-US")} of ${counted(total, "turn")}`;
  const advice = failures.every(({ refusal }) => refusal) ? "" : " Run the command again to retry only those.";
  return [`${share} stayed unlabelled: ${tallied(failures.map(({ reason }) => reason))}.${advice}`];
}
