import type { TurnLabels } from "./labels.ts";

export interface Message extends TurnLabels {
  role: "patient" | "therapist";
  content: string;
}

/** A conversation as read: roles settled, empty messages dropped, same-speaker runs joined with a newline. */
export interface Conversation {
  id: string;
  /** What pairs this conversation with one in another run. */
  profile?: string;
  messages: Message[];
  /** The record's other top-level fields. */
  metadata: Record<string, unknown>;
  /** The profile in full, where `profile` is only its hash or another name. For prompts: it is never stored. */
  profileText?: string;
  /** For each of the patient's replies that was null or empty, how many patient turns came before it. Absent if none was. */
  emptyReplies?: number[];
}

/** A conversation as a program hands it to the library: the native format, or a chat API's message list. */
export interface ConversationInput {
  id?: string | number;
  profile?: string | number;
  messages: readonly { role: string; content?: unknown; nep?: string; valence?: string; emotion?: string }[];
  [field: string]: unknown;
}

export function patientTurns(conversation: Conversation): Message[] {
  return conversation.messages.filter((message) => message.role === "patient");
}

/** One line of a native JSON Lines file, without the newline. */
export function toNativeLine({ id, profile, metadata, messages }: Conversation): string {
  return JSON.stringify({ id, profile, ...metadata, messages });
}
