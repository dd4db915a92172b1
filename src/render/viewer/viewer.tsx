import type { ComponentChildren, VNode } from "preact";
import type { SettingResult } from "../../findings/analysis.ts";
import { type Excerpt, excerptsOf, type Sample } from "../../fingerprint/sample.ts";
import { LABEL_CLASSES, LABEL_KINDS } from "../../transcripts/labels.ts";
import type { ReportContent } from "../csv-tables.ts";
import { Json } from "../page/blocks.tsx";
import { MARK_FINDERS, type Mark, type MarkFinder } from "./markers.ts";

/** A therapist's message has only text. */
export interface ShownMessage {
  text: string;
  turn?: number;
  labels?: string[];
  marks?: Mark[];
}

export interface ShownConversation {
  id: string;
  /** Whether a finding cites it, in which case it is no random pick. */
  cited: boolean;
  /** Patient turns past the end of `messages`. */
  turnsLeftOut: number;
  messages: ShownMessage[];
}

/** What the viewer shows of a setting. */
export interface ShownSetting {
  name: string;
  /** All that the setting has, shown or not. */
  total: number;
  conversations: ShownConversation[];
}

/** Shared evenly among the settings. */
const BUDGET_BYTES = 1_000_000;
const LONGEST_MESSAGE = 3000;

/** For each setting, the conversations that its findings cite and then random ones, as far as the budget goes. */
export function shownSettings({ result, settings, method, lexicons, text }: ReportContent): ShownSetting[] {
  const findMarks = MARK_FINDERS[method.matches](lexicons);
  return result.settings.map((setting, index) => {
    const sample = text ? settings[index].sample : undefined;
    const cited = sample ? citedBy(setting, sample) : [];
    const conversations: ShownConversation[] = [];
    let room = BUDGET_BYTES / settings.length;
    for (const excerpt of new Set([...cited, ...(sample?.random ?? [])])) {
      const conversation = shown(excerpt, cited.includes(excerpt), findMarks);
      room -= Buffer.byteLength(JSON.stringify(conversation).replaceAll("<", "\\u003c"));
      if (room < 0 && conversations.length > 0) break;
      conversations.push(conversation);
    }
    return { name: setting.name, total: setting.conversations, conversations };
  });
}

/** Every finding's first example comes before any finding's second. */
function citedBy({ findings }: SettingResult, sample: Sample): Excerpt[] {
  const excerpts = excerptsOf(sample);
  return findings
    .flatMap(({ examples }) => [...examples.entries()])
    .sort(([first], [second]) => first - second)
    .flatMap(([, example]) => excerpts.find(({ conversation }) => conversation.id === example.conversation) ?? []);
}

function shown({ conversation, entry }: Excerpt, cited: boolean, findMarks: MarkFinder): ShownConversation {
  let turn = 0;
  const messages = conversation.messages.map(({ role, content }): ShownMessage => {
    const text = content.length > LONGEST_MESSAGE ? `${content.slice(0, LONGEST_MESSAGE)} […]` : content;
    if (role === "therapist") return { text };
    const labels = LABEL_KINDS.flatMap((kind) => LABEL_CLASSES[kind][entry.turns[kind]?.[turn] ?? -1] ?? []);
    const marks = findMarks(text).filter(([start, end]) => start < end);
    return { text, turn: ++turn, labels, marks: marks.sort((a, b) => a[0] - b[0] || b[1] - a[1]) };
  });
  return { id: conversation.id, cited, turnsLeftOut: entry.patientTurns - turn, messages };
}

export function hasText(settings: readonly ShownSetting[]): boolean {
  return settings.some(({ conversations }) => conversations.length > 0);
}

/** The frame and data of the transcript viewer, which the page's script fills. */
export function Viewer({ settings }: { settings: readonly ShownSetting[] }): VNode | null {
  if (!hasText(settings)) return null;
  return (
    <dialog id="viewer" aria-label="Transcripts">
      <header>
        <div class="pickers">
          <select name="setting" aria-label="Setting" />
          <select name="conversation" aria-label="Conversation" />
          <button type="button" data-step="-1" aria-label="Previous conversation">
            ←
          </button>
          <button type="button" data-step="1" aria-label="Next conversation">
            →
          </button>
          <button type="button" data-close>
            Close
          </button>
        </div>
        <p>
          <span role="status" />
          <span>
            <mark class="absolutist">absolutist</mark> <mark class="depressive">depressive</mark>{" "}
            <mark class="nonfluency">non-fluency</mark>
          </span>
        </p>
      </header>
      <ol class="messages" tabIndex={-1} />
      <Json id="transcripts" value={settings} />
    </dialog>
  );
}

/** Where to open the viewer: a setting, and perhaps one of its shown conversations and a turn. */
export type Place = [series: number, conversation?: number, turn?: number];

export function ReadButton({ place, ...rest }: { place: Place; title?: string; children: ComponentChildren }): VNode {
  return <button type="button" class="link scripted" data-read={place.join()} {...rest} />;
}
