/** The very words of a cited turn that a finding counted. */
import { MEASURES } from "../../findings/counts.ts";
import type { Example } from "../../findings/finding.ts";
import { type TextSpan, writtenSpans } from "../../findings/text/places.ts";
import type { Habits } from "../../instruments/habits/habits.ts";
import type { MarkerKind } from "../../instruments/measurements.ts";
import { largest } from "../../io/grouping.ts";
import { scan } from "../../text/scan.ts";
import type { Conversation } from "../../transcripts/conversation.ts";
import type { MarkFinder } from "./markers.ts";
import type { CitedSpan } from "./shown.ts";

/** What a setting was measured with. */
export interface Counters {
  findMarks: MarkFinder;
  habits: Habits | undefined;
}

/** `prompt` is the therapist's message before this one. */
type Locator = (content: string, counters: Counters, prompt: string | undefined) => TextSpan[];

const MOST_SPANS = 12;
/** However long a message is, the work on it stays bounded. */
const MOST_CHARACTERS = 20_000;
const WORD = /[^\s—]+/g;
const SENTENCE = /\S.*?(?:[.!?](?=\s)|$)/gm;

const markers =
  (wanted: MarkerKind): Locator =>
  (content, { findMarks }) =>
    findMarks(content).flatMap(([start, end, kind]): TextSpan[] => (kind === wanted ? [[start, end]] : []));

/** By the finding's kind. Any other that is not about a habit is about the turn as a whole: its length, or its label. */
const LOCATORS: Record<string, Locator> = {
  "many-absolutes": markers("absolutist"),
  "many-depressive-words": markers("depressive"),
  "many-nonfluencies": markers("nonfluency"),
  "long-sentences": (content) => {
    const scanned = scan(content);
    const runs = scanned.sentences.map(({ end }, index, all): TextSpan => [all[index - 1]?.end ?? 0, end]);
    return runs.length > 0 ? writtenSpans(content, scanned, [largest(runs, ([start, end]) => end - start)]) : [];
  },
  "cut-off": locatorOfHabit("cutOff"),
  "role-break": locatorOfHabit("roleBreak"),
};

/** The cited turn's spans come first. */
export function evidenceSpans(
  kind: string,
  example: Example,
  conversation: Conversation,
  counters: Counters,
): CitedSpan[] {
  const { needs } = MEASURES.find(({ more }) => more?.kind === kind) ?? {};
  const locate = LOCATORS[kind] ?? (needs && "habit" in needs ? locatorOfHabit(needs.habit) : () => []);
  const cited = spansInTurn(conversation, example.turn, (...args) => example.spans ?? locate(...args), counters);
  // A step in length takes two replies to show.
  return kind === "even-length"
    ? [...cited, ...spansInTurn(conversation, example.turn - 1, () => [], counters)]
    : cited;
}

/** `turn` counts from 1. Where no words are found, the span is the whole message. */
export function spansInTurn(
  { messages }: Conversation,
  turn: number,
  locate: Locator,
  counters: Counters,
): CitedSpan[] {
  const message = messages.flatMap(({ role }, index) => (role === "patient" ? index : []))[turn - 1];
  const { content } = messages[message];
  const prompt = messages[message - 1]?.role === "therapist" ? messages[message - 1].content : undefined;
  const spans = content.length > MOST_CHARACTERS ? [] : locate(content, counters, prompt).slice(0, MOST_SPANS);
  return spans.length > 0 ? spans.map(([start, end]) => ({ message, start, end })) : [{ message }];
}

/**
 * Finds a habit by asking its own counter, so that what is marked cannot differ from what was counted: the shortest
 * opening of the message that has the habit, less as much of its start as can go. Each end is found by bisection.
 * A few habits need no search, being one character, the last word or the whole message.
 */
export function locatorOfHabit(habit: string): Locator {
  if (habit === "emDash") return (content) => [...content.matchAll(/—/g)].map(({ index }) => [index, index + 1]);
  if (habit === "cutOff") return (content) => tokensOf(content, WORD).slice(-1);
  if (habit === "garbled" || habit === "loggedError") return () => [];
  return (content, { habits }, prompt) => {
    // A role break may be found by a model that weighs all the words, so less than a sentence would mislead.
    const tokens = tokensOf(content, habit === "roleBreak" ? SENTENCE : WORD);
    const hasHabit = (first: number, last: number): boolean => {
      const part = content.slice(tokens[first][0], tokens[last][1]);
      return Boolean(habits?.count([{ content: part, scanned: scan(part), prompt, given: {} }])[habit]?.[0]);
    };
    if (tokens.length === 0 || !hasHabit(0, tokens.length - 1)) return [];
    const last = boundary(tokens.length - 1, -1, (place) => hasHabit(0, place));
    const first = boundary(0, last + 1, (place) => hasHabit(place, last));
    return [[tokens[first][0], tokens[last][1]]];
  };
}

/** From a place where a test holds towards one where it does not, the last at which it holds. */
function boundary(holds: number, fails: number, test: (place: number) => boolean): number {
  if (Math.abs(holds - fails) <= 1) return holds;
  const middle = (holds + fails) >> 1;
  return test(middle) ? boundary(middle, fails, test) : boundary(holds, middle, test);
}

function tokensOf(content: string, pattern: RegExp): TextSpan[] {
  return [...content.matchAll(pattern)].map(({ 0: token, index }) => [index, index + token.length]);
}
