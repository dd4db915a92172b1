import { withLineFeeds } from "../io/text.ts";
import { invalidRecord } from "./faults.ts";
import { fieldKey, isFields } from "./fields.ts";
import { requireMessageSize } from "./limits.ts";

export type DropCounter = (kind: string) => void;

const REASONING_TAG =
  /<(\/?)(?:think(?:ing)?|reasoning|scratchpad|(?:(?:inner|internal)[_ -])?(?:thoughts?|monologue))>/gi;
/** What transcribers and speech recognisers write for a sound or a gap in the recording. */
export const SOUND_MARK = new RegExp(
  "\\b(?:laugh|chuckl|giggl|sigh|cough|sniff|sniffl|sneez|yawn|breath|inhal|exhal|throat|cry|cri|sob|groan|grunt|gasp|" +
    "scoff|snort|swallow|mumbl|whisper|whistl|sing|hum|stutter|hesitat|tisk|tsk|smack|click|paus|silenc|sil|nois|music|" +
    "lipsmack|ring|knock|slam|buzz|rustl|gulp|stammer|mutter|unin|spn|nsn|" +
    "static|beep|background|applause|sync|inaudible|unintelligible|indistinct|unclear|unk|crosstalk|overlap|scrubbed|redacted)" +
    "(?:e|e?s|ed|[bmp]?ing|ter|(?:at)?ion)?\\b",
  "i",
);
/** How a conversation opens. */
export const GREETS =
  /^\W*(?:hi|hello|hey|good (?:morning|afternoon|evening|to see)|welcome|nice to|what brings|thanks? (?:you )?for coming)\b/i;
/** After a word that was cut off, a transcriber may give it in full: `peop <people>`. */
const COMPLETED_WORD = /\b([a-z]{1,20}) <\1[a-z']{1,20}>/g;
const TRANSCRIBER_TAG = / ?(?:<\/?([a-z_ -]{3,40})(?:\d[\d:.]{0,11})?\/?>|[[<]?\bscrubbed_entry\b[\]>]?)/gi;
const NAMED_PART = /^(?:function|tool|inlinedata|filedata|executablecode|codeexecution|thought|reasoning|image)/;
const HARNESS_MARKER =
  /\[CONVERSATION ENDED[^\]\n]*\]?|###STOP###|[<[]END[ _]OF[ _]CONVERSATION[>\]]|<\|(?:im_end|eot_id|endoftext)\|>/g;

/** What was said aloud in a message's content, which may be a string, a list of parts or null. */
export function speechIn(content: unknown, drop: DropCounter): string {
  let text = typeof content === "string" ? content : joinParts(content, drop);
  requireMessageSize(text);
  if (text.includes("<")) text = withoutReasoning(text, drop);
  if (text.includes("<") || text.includes("[") || text.includes("###")) {
    text = text.replace(HARNESS_MARKER, () => {
      drop("harness markers");
      return "";
    });
  }
  if (text.includes("<") || (text.includes("_") && text.includes("scrubbed_entry"))) {
    text = text.replace(COMPLETED_WORD, (_, said: string) => {
      drop("transcribers' tags");
      return said;
    });
    text = text.replace(TRANSCRIBER_TAG, (tag, name?: string) => {
      if (name && !SOUND_MARK.test(name.replaceAll("_", " "))) return tag;
      drop("transcribers' tags");
      return "";
    });
  }
  return withLineFeeds(text).trim();
}

/** Whether a message's content holds nothing, spoken or not. */
export function isBlankContent(content: unknown): boolean {
  return [content].flat().every((part) => {
    const text = isFields(part) ? part.text : (part ?? "");
    return typeof text === "string" && !text.trim();
  });
}

/** What a part or an item of this type is counted as, if the type marks it as not speech. */
export function silentKind(type: unknown): string | undefined {
  if (typeof type !== "string") return undefined;
  if (/thinking|thought|reasoning/.test(type)) return "reasoning blocks";
  return /tool|function|_call/.test(type) ? "tool messages" : undefined;
}

function joinParts(content: unknown, drop: DropCounter): string {
  const parts = Array.isArray(content) ? content : [content];
  return parts
    .map((part) => partText(part, drop))
    .filter(Boolean)
    .join("\n");
}

function partText(part: unknown, drop: DropCounter): string {
  if (typeof part !== "object" || part === null) return String(part ?? "");
  if (isFields(part)) {
    const kind = silentKind(part.thought === true ? "thinking" : part.type);
    const text = part.text ?? part.refusal;
    if (!kind && typeof text === "string") return text;
    // Gemini's and Bedrock's parts have no type: the one field that is set says what they are.
    const held =
      part.type ?? part.content_type ?? Object.keys(part).find((name) => part[name] && NAMED_PART.test(fieldKey(name)));
    if (kind || (typeof held === "string" && !held.endsWith("text"))) {
      drop(kind ?? silentKind(held) ?? "attachments");
      return "";
    }
  }
  throw invalidRecord('the content of a message is neither text nor a list of parts with "text".');
}

/** Some chat templates swallow the opening tag, and a reply that was cut off lacks the closing one. */
function withoutReasoning(text: string, drop: DropCounter): string {
  let spoken = "";
  let resumeAt: number | undefined = 0;
  for (const { 0: tag, 1: closing, index } of text.matchAll(REASONING_TAG)) {
    if (resumeAt !== undefined) {
      drop("reasoning blocks");
      if (!closing) spoken += text.slice(resumeAt, index);
    }
    resumeAt = closing ? index + tag.length : undefined;
  }
  return resumeAt === undefined ? spoken : spoken + text.slice(resumeAt);
}
