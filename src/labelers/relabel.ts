import type { Conversation } from "../transcripts/conversation.ts";
import type { TurnLabels } from "../transcripts/labels.ts";

/** A copy whose patient turns carry `labels`, in order, and no older ones: two labelers' work is never mixed. */
export function relabelled(conversation: Conversation, labels: readonly (TurnLabels | undefined)[]): Conversation {
  let turn = 0;
  const messages = conversation.messages.map(({ role, content }) => ({
    role,
    content,
    ...(role === "patient" && labels[turn++]),
  }));
  return { ...conversation, messages };
}
