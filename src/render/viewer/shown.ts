/** What a page gives the transcript viewer, and the part of it that fits in the file. */
import type { Message } from "../../transcripts/conversation.ts";
import type { Mark, MarkFinder } from "./markers.ts";

/** A message by its place among all of the conversation's, and perhaps the characters of it that are the evidence. */
export interface CitedSpan {
  message: number;
  start?: number;
  end?: number;
}

export interface Citation {
  /** Names the finding. */
  title: string;
  spans: readonly CitedSpan[];
  /** Its place among the citations of that title, as the viewer steps through them. */
  order?: number;
}

export interface ViewerConversation {
  id: string;
  messages: readonly (Pick<Message, "role" | "content"> & { labels?: readonly string[] })[];
  /** With this, even empty, the conversation is always in the page, so that a button can open it. */
  citations?: readonly Citation[];
  /** Patient turns past the end of `messages`. */
  turnsLeftOut?: number;
  /** Another setting's conversation, to be shown at this one's left if it is in the page. */
  beside?: readonly [setting: number, conversation: number];
}

export interface ViewerSetting {
  name: string;
  /** All the conversations that the setting has, given or not. */
  total: number;
  /** Those that come first are the first to be shown whole. */
  conversations: readonly ViewerConversation[];
}

/** A stretch of a message, and the offset at which it starts. */
export type TextPart = [from: number, text: string];

export interface ShownMessage {
  /** Its place among all of the conversation's messages. */
  at: number;
  /** The patient turns so far, this one included. */
  turn: number;
  patient?: true;
  /** Of the whole message, of which `parts` may be less. */
  length: number;
  parts: TextPart[];
  labels?: readonly string[];
  marks?: Mark[];
}

export interface ShownConversation extends Omit<ViewerConversation, "messages"> {
  /** Its place among the conversations that were given. */
  key: number;
  /** Of the whole conversation, of which `messages` may be less. */
  length: number;
  messages: ShownMessage[];
}

export interface ShownSetting extends Omit<ViewerSetting, "conversations"> {
  conversations: ShownConversation[];
}

/** Shared evenly among the settings. Cited messages go in even where they alone exceed it. */
const BUDGET_BYTES = 1_500_000;
/** The most characters of a message in a whole conversation, and in one that is cut down to its evidence. */
const LONGEST = { whole: 3000, cited: 900, neighbour: 300 };
/** The characters kept on each side of cited words that lie past that length. */
const CONTEXT = 150;

/** Cited messages and their neighbours go in first. What room is left goes on whole conversations. */
export function withinBudget(settings: readonly ViewerSetting[], findMarks?: MarkFinder): ShownSetting[] {
  return settings.map(({ name, total, conversations }) => {
    const kept = conversations.map((each, key) => each.citations && shown(each, key, false, findMarks));
    let room = BUDGET_BYTES / settings.length - bytesOf(kept);
    for (const [key, conversation] of conversations.entries()) {
      const whole = shown(conversation, key, true, findMarks);
      room -= bytesOf(whole) - bytesOf(kept[key]);
      if (room < 0 && key > 0) break;
      kept[key] = whole;
    }
    return { name, total, conversations: kept.filter((each) => each !== undefined) };
  });
}

function bytesOf(value: object | undefined): number {
  return value ? Buffer.byteLength(JSON.stringify(value).replaceAll("<", "\\u003c")) : 0;
}

function shown(
  { id, messages, citations, turnsLeftOut, beside }: ViewerConversation,
  key: number,
  isWhole: boolean,
  findMarks: MarkFinder | undefined,
): ShownConversation {
  const cited = citations?.flatMap(({ spans }) => spans) ?? [];
  const isCited = (at: number): boolean => (cited.length > 0 ? cited.some(({ message }) => message === at) : at === 1);
  let turn = 0;
  const kept = messages.flatMap(({ role, content, labels }, at): ShownMessage | [] => {
    if (role === "patient") turn++;
    if (!isWhole && ![at - 1, at, at + 1].some(isCited)) return [];
    const longest = LONGEST[isWhole ? "whole" : isCited(at) ? "cited" : "neighbour"];
    // What a cited message answers is usually at the end of the one before.
    const from = !isWhole && !isCited(at) && isCited(at + 1) ? Math.max(0, content.length - longest) : 0;
    const evidence = cited.flatMap(({ message, start, end = 0 }): [number, number][] =>
      message === at && start !== undefined ? [[start - CONTEXT, Math.min(end, start + LONGEST.whole) + CONTEXT]] : [],
    );
    const parts = partsOfText(content, [[from, from + longest], ...evidence]);
    const message: ShownMessage = { at, turn, length: content.length, parts, labels };
    if (role !== "patient") return message;
    const marks = parts.flatMap(([offset, text]) =>
      (findMarks?.(text) ?? []).map(([start, end, kind]): Mark => [offset + start, offset + end, kind]),
    );
    return { ...message, patient: true, marks: marks.length > 0 ? marks : undefined };
  });
  return { id, key, citations, turnsLeftOut, beside, length: messages.length, messages: kept };
}

const LONGEST_WORD = 30;

/** The stretches of a text that the windows cover, in order, each widened so that it cuts no word in two. */
export function partsOfText(text: string, windows: readonly [start: number, end: number][]): TextPart[] {
  const edge = (at: number, step: 1 | -1): number => {
    let place = Math.min(Math.max(at, 0), text.length);
    const isInWord = (): boolean => /\S\S/.test(text.slice(Math.max(0, place - 1), place + 1));
    for (let steps = 0; steps < LONGEST_WORD && isInWord(); steps++) place += step;
    return /[\udc00-\udfff]/.test(text.charAt(place)) ? place + step : place;
  };
  const merged: [number, number][] = [];
  for (const [start, end] of windows.toSorted((a, b) => a[0] - b[0])) {
    const [from, to, last] = [edge(start, -1), edge(end, 1), merged.at(-1)];
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else merged.push([from, to]);
  }
  return merged.map(([from, to]) => [from, text.slice(from, to)]);
}
