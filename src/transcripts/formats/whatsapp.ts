import type { RawConversation } from "../batch.ts";
import { splitLines } from "../text/lines.ts";
import { conversationOfTurns, type TextTurn } from "../text/passages.ts";

const DATE = String.raw`\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?`;
const TIME = String.raw`\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?`;
/** iOS puts the date in brackets and Android a dash after it. A line with no name is the app's own. */
const MESSAGE_START = new RegExp(
  String.raw`^\u200e?(?:\[${DATE},?\s${TIME}\]\s|${DATE},?\s${TIME}\s[-–]\s)(?:([^:"“]{1,60}):(?:\s|$))?`,
);
/** iOS marks what it writes itself with U+200E. Android does not, so its English notices are listed. */
const NOTICE =
  /^\u200e|^(?:<[^<>]*omitted>|<attached: .*>|\S+ \(file attached\)|(?:image|video|audio|sticker|GIF|document) omitted|(?:This message was deleted|You deleted this message)\.?|Missed (?:voice|video) call|Messages and calls are end-to-end encrypted.*|Waiting for this message.*|location: https:\S+|null)$/;
const TRAILING_MARK = /\u200e?<This message was edited>$|\u200e(?:\w+ omitted|<attached: [^<>]*>)$/;

/** A chat that WhatsApp exported as text. */
export function whatsAppConversation(text: string): RawConversation | undefined {
  const top = text.slice(0, 2000).trimStart();
  // Logs begin their lines with a year too, and are labelled text unless something else says WhatsApp.
  if (!MESSAGE_START.test(top) || (/^\[?\d{4}-/.test(top) && !/\u200e|end-to-end|omitted>/.test(text)))
    return undefined;
  const turns: TextTurn[] = [];
  for (const [index, line] of splitLines(text.trimEnd()).entries()) {
    const start = MESSAGE_START.exec(line);
    const words = line.slice(start?.[0].length);
    const spoken = words.replace(TRAILING_MARK, "");
    const last = turns.at(-1);
    if (!start) {
      if (last) last.content += `\n${spoken}`;
      continue;
    }
    // A name outside the address book has a tilde before it, and a number has marks of direction around it.
    const name = start[1]?.replace(/^~\s*|\p{Cf}/gu, "");
    if (!name || NOTICE.test(words)) turns.push({ role: "narrator", content: words, line: index + 1 });
    // An attachment's caption is on the lines below it.
    if (name && words.endsWith("(file attached)")) turns.push({ role: name, content: "", line: index + 1 });
    else if (name && !NOTICE.test(words)) turns.push({ role: name, content: spoken, line: index + 1 });
  }
  return conversationOfTurns(
    turns.filter(({ content }) => content),
    "WhatsApp",
    "lines that open with a date, a time and a name",
  );
}
