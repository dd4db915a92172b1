/** A conversation as the viewer lays it out. */
import { counted } from "../../io/wording.ts";
import type { Citation, CitedSpan, ShownConversation, ShownMessage } from "../viewer/shown.ts";
import { all, element } from "./dom.ts";

interface TranscriptItem {
  item: HTMLElement;
  /** Items of two conversations that have the same row stand side by side. */
  row: number;
}

/** `other` names the patient's partner where the page is about it. */
export function transcriptItems(
  { messages, length, turnsLeftOut = 0 }: ShownConversation,
  citation: Citation | undefined,
  other: string | undefined,
): TranscriptItem[] {
  const items: TranscriptItem[] = [];
  const gap = (text: string, row: number): number => items.push({ item: element("li", "gap", text), row });
  let next = 0;
  for (const message of messages) {
    const row = 2 * message.turn + (message.patient ? 0 : 1);
    if (message.at > next) gap(`${counted(message.at - next, "message")} not in this file`, row - 0.5);
    const spans = citation?.spans.filter((span) => span.message === message.at) ?? [];
    items.push({ item: messageItem(message, spans, other), row });
    next = message.at + 1;
  }
  if (next < length) gap("The rest is not in this file", Infinity);
  else if (turnsLeftOut > 0) gap(`${counted(turnsLeftOut, "later turn")} not in this file`, Infinity);
  return items;
}

/** Two named conversations, turn against turn. */
export function sideBySide(...sides: [name: string, items: TranscriptItem[]][]): HTMLElement[] {
  const rows = [...new Set(sides.flatMap(([, items]) => items.map(({ row }) => row)))].sort((a, b) => a - b);
  const cells = (row: number): HTMLElement[] =>
    sides.map(([name, items]) => {
      const cell = element("ol", "", ...items.flatMap((each) => (each.row === row ? each.item : [])));
      for (const speaker of all("small", cell)) speaker.dataset.side = name;
      return cell;
    });
  const head = element("li", "pair head", ...sides.map(([name]) => element("b", "", name)));
  return [head, ...rows.map((row) => element("li", "pair", ...cells(row)))];
}

function messageItem(message: ShownMessage, spans: readonly CitedSpan[], other: string | undefined): HTMLElement {
  const { patient, turn, labels = [] } = message;
  const speaker = patient ? `Patient, turn ${turn}` : other ? `${other}, turn ${turn}` : "Therapist";
  const head = element("small", "", speaker, ...labels.map((label) => element("span", "label", label)));
  const item = element("li", patient ? "patient" : "therapist", head, messageText(message, spans));
  if (spans.length > 0) item.ariaCurrent = "true";
  return item;
}

function messageText({ parts, length, marks = [] }: ShownMessage, spans: readonly CitedSpan[]): HTMLElement {
  const cited = spans.flatMap(({ start, end = 0 }): Stretch[] => (start === undefined ? [] : [[start, end, "cited"]]));
  const body = Object.assign(element("p", ""), { dir: "auto" });
  let done = 0;
  for (const [from, text] of parts) {
    if (from > done) body.append(done > 0 ? " […] " : "[…] ");
    const words = (start: number, end: number): (Node | string)[] => [text.slice(start - from, end - from)];
    done = from + text.length;
    body.append(...marked(from, done, cited, (start, end) => marked(start, end, marks, words)));
  }
  if (done < length) body.append(" […]");
  return body;
}

type Stretch = readonly [start: number, end: number, className: string];

/** The content from one offset to another, with each stretch in a mark. Of two that overlap, the later has the rest. */
function marked(
  from: number,
  to: number,
  stretches: readonly Stretch[],
  content: (start: number, end: number) => (Node | string)[],
): (Node | string)[] {
  const nodes: (Node | string)[] = [];
  let done = from;
  for (const [start, end, className] of stretches.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
    const [left, right] = [Math.max(start, done), Math.min(end, to)];
    if (left >= right) continue;
    nodes.push(...content(done, left), element("mark", className, ...content(left, right)));
    done = right;
  }
  return [...nodes, ...content(done, to)];
}
