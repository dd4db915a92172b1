import { sum } from "simple-statistics";
import { PsifiError } from "../io/errors.ts";
import type { Conversation, Message } from "../transcripts/conversation.ts";
import { readSettings } from "../transcripts/read.ts";
import type { ReadOptions } from "../transcripts/reading.ts";

/** The options that a reader's error offers, such as `--patient user` or `--patient "speaker 1"`. */
const OFFERED_ROLE = /--patient (?:"([^"]+)"|(\w+)\b(?![^ ]*=))/g;
const CLEAR_SHARE = 0.8;
const LEAST_CONVERSATIONS = 5;

export interface RoleChoice {
  option: Pick<ReadOptions, "patient" | "therapist">;
  /** Why, as a clause. */
  evidence: string;
}

/**
 * Works out who the patient is where logs say only `user` and `assistant`, or give names. A patient talks about "I" and
 * a therapist about "you". Undefined unless `error` asks for a role, and that holds in four conversations of five.
 */
export async function chooseRole(
  input: string,
  options: ReadOptions,
  error: PsifiError,
): Promise<RoleChoice | undefined> {
  if (options.patient !== undefined || options.therapist !== undefined) return undefined;
  const roles = Array.from(error.message.matchAll(OFFERED_ROLE), ([, quoted, bare]) => quoted ?? bare);
  // Where each patient has a name of their own, only the therapist's is common to all.
  for (const option of [...roles.map((patient) => ({ patient })), ...roles.map((therapist) => ({ therapist }))]) {
    const settings = await readSettings([input], { ...options, ...option }).catch((fault) =>
      fault instanceof PsifiError ? [] : Promise.reject(fault),
    );
    const conversations = settings.flatMap((setting) => setting.conversations);
    const fitting = conversations.filter((each) => selfFocus(each, "patient") > selfFocus(each, "therapist")).length;
    if (fitting >= Math.max(LEAST_CONVERSATIONS, CLEAR_SHARE * conversations.length)) {
      const evidence = `the patient then leans more to "I" than to "you" than the other speaker does, in ${fitting} of ${conversations.length} conversations`;
      return { option, evidence };
    }
  }
  return undefined;
}

/** Of one side's words for "I" and "you", the share for "I". NaN if it uses neither. */
function selfFocus({ messages }: Conversation, side: Message["role"]): number {
  const count = (words: RegExp): number =>
    sum(messages.map(({ role, content }) => (role === side ? (content.match(words)?.length ?? 0) : 0)));
  const self = count(/\b(i|im|me|my|myself)\b/gi);
  return self / (self + count(/\b(you|u|your|youre|yourself)\b/gi));
}
