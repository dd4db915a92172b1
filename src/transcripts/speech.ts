import { withLineFeeds } from "../io/text.ts";
import { invalid } from "./faults.ts";
import { isFields } from "./fields.ts";
import { requireMessageSize } from "./limits.ts";

export type Drop = (kind: string) => void;

const REASONING_TAG = /<(\/?)(?:think|thinking|reasoning|scratchpad)>/gi;
const HARNESS_MARKER =
  /\[CONVERSATION ENDED[^\]\n]*\]?|###STOP###|[<[]END[ _]OF[ _]CONVERSATION[>\]]|<\|(?:im_end|eot_id|endoftext)\|>/g;

/** What was said aloud in a message's content, which may be a string, a list of parts or null. */
export function speechIn(content: unknown, drop: Drop): string {
  let text = typeof content === "string" ? content : joinParts(content, drop);
  requireMessageSize(text);
  if (text.includes("<")) text = withoutReasoning(text, drop);
  if (text.includes("<") || text.includes("[") || text.includes("###")) {
    text = text.replace(HARNESS_MARKER, () => {
      drop("harness markers");
      return "";
    });
  }
  return withLineFeeds(text).trim();
}

/** Whether a message's content holds nothing, spoken or not. */
export function isBlank(content: unknown): boolean {
  return [content].flat().every((part) => {
    const text = isFields(part) ? part.text : (part ?? "");
    return typeof text === "string" && !text.trim();
  });
}

/** What a part or an item of this type is counted as, if the type marks it as not speech. */
export function silentKind(type: unknown): string | undefined {
  if (typeof type !== "string") return undefined;
  if (/thinking|reasoning/.test(type)) return "reasoning blocks";
  return /tool|function|_call/.test(type) ? "tool messages" : undefined;
}

function joinParts(content: unknown, drop: Drop): string {
  const parts = Array.isArray(content) ? content : [content];
  return parts
    .map((part) => partText(part, drop))
    .filter(Boolean)
    .join("\n");
}

function partText(part: unknown, drop: Drop): string {
  if (typeof part !== "object" || part === null) return String(part ?? "");
  if (isFields(part)) {
    const kind = silentKind(part.thought === true ? "thinking" : part.type);
    const text = part.text ?? part.refusal;
    if (!kind && typeof text === "string") return text;
    if (kind || (typeof part.type === "string" && !part.type.endsWith("text"))) {
      drop(kind ?? "attachments");
      return "";
    }
  }
  throw invalid('the content of a message is neither text nor a list of parts with "text".');
}

/** Some chat templates swallow the opening tag, and a reply that was cut off lacks the closing one. */
function withoutReasoning(text: string, drop: Drop): string {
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
