import type { ComponentChildren, VNode } from "preact";
import { Json } from "../page/blocks.tsx";
import type { MarkFinder } from "./markers.ts";
import { type CitedSpan, partsOfText, type ViewerSetting, withinBudget } from "./shown.ts";

export function hasText(settings: readonly ViewerSetting[]): boolean {
  return settings.some(({ conversations }) => conversations.length > 0);
}

interface ViewerProps {
  settings: readonly ViewerSetting[];
  /** The other speaker's name, on a page that is about what it says. Otherwise it is a therapist, in the background. */
  other?: string;
  /** Underlines the word lists' markers in the patient's messages. */
  findMarks?: MarkFinder;
}

/** The frame and data of the transcript viewer, which the page's script fills. */
export function Viewer({ settings, other, findMarks }: ViewerProps): VNode | null {
  if (!hasText(settings)) return null;
  return (
    <dialog id="viewer" aria-label="Transcripts" data-other={other}>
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
        <h2>Transcripts</h2>
        <p class="names" />
        <p>
          <span role="status" />
          {findMarks && (
            <span>
              <mark class="absolutist">absolutist</mark> · <mark class="depressive">depressive</mark> ·{" "}
              <mark class="nonfluency">non-fluency</mark>
            </span>
          )}
        </p>
      </header>
      <ol class="messages" tabIndex={-1} />
      <Json id="transcripts" value={withinBudget(settings, findMarks)} />
    </dialog>
  );
}

/** Where to open the viewer, as indexes into what it was given. */
export type Place = [setting: number, conversation?: number, citation?: number];

export function ReadButton({ place, ...rest }: { place: Place; title?: string; children: ComponentChildren }): VNode {
  return <button type="button" class="link scripted" data-read={place.join()} {...rest} />;
}

/** In characters: a quotation's usual length, and the most of a long span that it shows. */
const QUOTED = { usual: 170, span: 320 };

interface QuotationProps {
  text: string;
  spans?: readonly Omit<CitedSpan, "message">[];
  /** Small print under it. */
  children?: ComponentChildren;
}

/** A few lines of a message, cut around the first of its spans, with the spans marked. */
export function Quotation({ text, spans = [], children }: QuotationProps): VNode {
  const marked = spans.flatMap(({ start, end = 0 }) => (start === undefined ? [] : { start, end }));
  marked.sort((a, b) => a.start - b.start);
  const [{ start, end } = { start: 0, end: 0 }] = marked;
  const length = Math.max(QUOTED.usual, Math.min(end - start, QUOTED.span) + 40);
  const lead = Math.max(20, (length - (end - start)) / 2);
  const first = Math.max(0, Math.floor(Math.min(start - lead, text.length - length)));
  const [[from, quoted]] = partsOfText(text, [[first, first + length]]);
  const to = from + quoted.length;

  const pieces: ComponentChildren[] = [];
  let done = from;
  for (const span of marked) {
    const [left, right] = [Math.max(span.start, done), Math.min(span.end, to)];
    if (left >= right) continue;
    pieces.push(text.slice(done, left), <mark class="cited">{text.slice(left, right)}</mark>);
    done = right;
  }
  return (
    <blockquote class="quotation" dir="auto">
      {from > 0 && "… "}
      {pieces}
      {text.slice(done, to).trimEnd()}
      {to < text.length && " …"}
      {children && <small>{children}</small>}
    </blockquote>
  );
}
