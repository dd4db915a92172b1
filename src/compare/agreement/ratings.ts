import { shortHash } from "../../fingerprint/hash.ts";
import { type Conversation, patientTurns } from "../../transcripts/conversation.ts";
import { LABEL_KINDS } from "../../transcripts/labels.ts";

/** One rater's answer to one question about one item. */
export interface Rating {
  /** The label's column, or `nep` or `valence`. */
  question: string;
  /** The values that together name the item. */
  item: string[];
  rater: string;
  /** Empty where none was given. */
  label: string;
  conversation?: string;
  /** The value of the column that `by` names. */
  group?: string;
  /** File and line, for messages. */
  where: string;
}

/**
 * Names a conversation by its text, since ids need not be unique and would tell a blind rater where it came from.
 * The letter keeps a spreadsheet from reading the name as a number.
 */
export function conversationKey({ messages }: Conversation): string {
  return `c${shortHash(JSON.stringify(messages.map(({ role, content }) => [role, content])))}`;
}

/** Of conversations with the same text, the first. */
export function byKey(conversations: readonly Conversation[]): Map<string, Conversation> {
  return new Map(conversations.map((conversation) => [conversationKey(conversation), conversation] as const).reverse());
}

export function ratingsInTranscripts(conversations: Map<string, Conversation>, rater: string): Rating[] {
  return [...conversations].flatMap(([key, conversation]) =>
    patientTurns(conversation).flatMap((message, index) =>
      LABEL_KINDS.map((question) => ({
        question,
        item: [key, String(index + 1)],
        rater,
        label: message[question] ?? "",
        conversation: key,
        where: `${rater}, ${conversation.id}`,
      })),
    ),
  );
}
