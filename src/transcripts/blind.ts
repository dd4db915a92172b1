import { shortHash } from "../io/hash.ts";
import type { Conversation } from "./conversation.ts";

/**
 * Names a conversation by its text, since ids need not be unique and would tell a blind rater where it came from.
 * The letter keeps a spreadsheet from reading the name as a number.
 */
export function blindKey({ messages }: Conversation): string {
  return `c${shortHash(JSON.stringify(messages.map(({ role, content }) => [role, content])))}`;
}

/** Of conversations with the same text, the first. */
export function byKey(conversations: readonly Conversation[]): Map<string, Conversation> {
  return new Map(conversations.map((conversation) => [blindKey(conversation), conversation] as const).reverse());
}
