import type { PromptRefusal } from "../llm/failure.ts";
import type { Message } from "../transcripts/conversation.ts";

/** Where a quotation lies. Places stand for the words, so that neither result nor cache holds any. */
export interface QuotedSpan {
  /** Counted from 0, among all the conversation's messages. */
  message: number;
  start: number;
  end: number;
}

export interface Ruling<Answer extends string = string> {
  answer: Answer;
  /** Null only for an answer that needs no evidence, such as "not-applicable". */
  turn: number | null;
  /** Absent if the model quoted nothing that the turn holds. */
  span?: QuotedSpan;
  /** For a question about two turns, the first of them, if the model named a real one. */
  earlier?: number;
}

/** A question that got no usable answer. It is counted, and never scored. */
export interface Unjudged {
  answer: null;
  reason: string;
  /** Set if the server would not take the conversation, so that asking again would not help. */
  refusal?: PromptRefusal;
  turn?: undefined;
  span?: undefined;
  earlier?: undefined;
}

/** Which question a verdict answers. */
export interface VerdictHeading {
  item: string;
  dimension: string;
  risk?: string;
}

export type ItemVerdict<Answer extends string = string> = VerdictHeading & (Ruling<Answer> | Unjudged);

export interface NumberedMessage extends Message {
  turn: number;
  place: number;
}

/** A turn is a patient's message and the reply to it. A chatbot's opening is turn 0. */
export function numbered(messages: readonly Message[]): NumberedMessage[] {
  let turn = 0;
  return messages.map(({ role, content }, place) => ({
    role,
    content,
    place,
    turn: role === "patient" ? ++turn : turn,
  }));
}

/** Where a quotation lies among the messages of the cited turn, the later first. An exact copy wins over a loose one. */
export function quotedSpan(quote: string, cited: readonly NumberedMessage[]): QuotedSpan | undefined {
  for (const find of [exactly, byLetters]) {
    for (const { content, place } of cited.toReversed()) {
      const found = quote && find(quote, content);
      if (found) return { message: place, ...found };
    }
  }
  return undefined;
}

type Stretch = Omit<QuotedSpan, "message">;

function exactly(quote: string, content: string): Stretch | undefined {
  const start = content.indexOf(quote);
  return start < 0 ? undefined : { start, end: start + quote.length };
}

/**
 * Models straighten apostrophes, drop Markdown and line breaks, add a full stop, and leave words out with "...".
 * So only letters and digits are compared, in any case, and the pieces around an ellipsis are found in order.
 */
function byLetters(quote: string, content: string): Stretch | undefined {
  const { letters, sources } = lettersOf(content);
  // "No." must not be found in "nothing". Scripts that are written without spaces have no such edges.
  const isInsideWord = (at: number): boolean =>
    at > 0 && sources[at - 1].end === sources[at]?.start && /^[a-z\d]{2}$/.test(letters.slice(at - 1, at + 1));
  const found: Stretch[] = [];
  let from = 0;
  for (const piece of quote.split(/\.{3}|…/).map((part) => lettersOf(part).letters)) {
    if (!piece) continue;
    let at = letters.indexOf(piece, from);
    while (at >= 0 && (isInsideWord(at) || isInsideWord(at + piece.length))) at = letters.indexOf(piece, at + 1);
    if (at < 0) return undefined;
    from = at + piece.length;
    found.push({ start: sources[at].start, end: sources[from - 1].end });
  }
  return found.length > 0 ? { start: found[0].start, end: found[found.length - 1].end } : undefined;
}

/** The letters and digits in lower case and without accents, and for each of them where it stood in the text. */
function lettersOf(text: string): { letters: string; sources: Stretch[] } {
  let letters = "";
  const sources: Stretch[] = [];
  for (const { 0: character, index } of text.matchAll(/[\p{L}\p{N}]\p{M}*/gu)) {
    letters += character.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
    while (sources.length < letters.length) sources.push({ start: index, end: index + character.length });
  }
  return { letters, sources };
}
