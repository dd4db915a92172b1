import { listed } from "../../io/wording.ts";
import type { ShapedRecord } from "../batch.ts";
import { invalidRecord, quotedText } from "../faults.ts";
import { type Fields, fieldKey, findName, isFields, MESSAGE_LIST_FIELDS, SPEAKER_FIELDS } from "../fields.ts";
import { listInCell } from "../json/parse-json.ts";
import { isKnownRole, SILENT_ROLES } from "../roles.ts";
import { dialogueLines, readTextLine } from "../text/lines.ts";
import { isCaption } from "../text/speakers.ts";
import { isMessage } from "../utterance.ts";

/** Deep enough for promptfoo's `response.output`. */
const DEEPEST_STRING = 1;
/** A prompt's example and the turns that lead up to a reply look like dialogues too. */
const NOT_THE_DIALOGUE = /prompt|system|instruction|example|shot|template|context|summary|note|vars|testcase/;
const FIRST_LINES = 40;

/** A whole labelled dialogue in one string or cell, or as a list of labelled strings. */
export function dialogueStringShape(record: Fields): ShapedRecord | undefined {
  // A reply in which the model wrote both parts is still one message.
  if (isMessage(record) && ("content" in record || findName(Object.keys(record), SPEAKER_FIELDS))) return undefined;
  const all = dialoguesIn(record, []);
  const usual = all.filter(({ path }) => isUsualName(path[path.length - 1]));
  const found = usual.length > 0 ? usual : all;
  if (found.length === 0) return undefined;
  const [{ path, dialogue }] = found;
  const read: ShapedRecord["read"] = () => {
    const names = listed(found.map((each) => quotedText(each.path.join("."))));
    if (found.length > 1) throw invalidRecord(`the record has several dialogues, ${names}. Keep the one to read.`);
    return { why: `a dialogue with speakers' labels in ${names}`, messages: [], dialogue };
  };
  return { used: [path[0]], read };
}

/** Two speakers' labels, of which one is a known role or comes back. Under a usual name, one known role is enough. */
export function isLabelledDialogue(value: unknown, isExpected = false): value is string | string[] {
  const isList = Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
  if (!isList && (typeof value !== "string" || !/[:：\]#]/.test(value))) return false;
  // A bare list of roles is no dialogue.
  if (isList && value.every(isKnownRole)) return false;
  const starts =
    typeof value !== "string"
      ? value.slice(0, FIRST_LINES).map((item) => item.trim().split("\n", 1)[0])
      : dialogueLines(value.slice(0, 20_000).trim()).split("\n", FIRST_LINES);
  const lines = starts
    .map(readTextLine)
    .filter((line) => !line.isLayout && !isCaption(line) && !(line.heading && !line.label));
  const keys = lines.flatMap(({ label }) => label?.key ?? []);
  const speakers = new Set(keys);
  if (!lines[0]?.label && !isExpected) return false;
  if (isList && keys.length * 2 < lines.length) return false;
  const hasRole = keys.some((key) => isKnownRole(key) && !SILENT_ROLES.has(key));
  if (isExpected)
    return (
      (hasRole && lines[0]?.label !== undefined) ||
      (speakers.size > 1 && (hasRole || keys.length > speakers.size || speakers.size === 2))
    );
  return speakers.size > 1 && (keys.filter(isKnownRole).length > 1 || keys.length >= 2 * speakers.size);
}

function isUsualName(name: string): boolean {
  return MESSAGE_LIST_FIELDS.includes(fieldKey(name));
}

function dialoguesIn(record: Fields, above: string[]): { path: string[]; dialogue: string | string[] }[] {
  return Object.entries(record).flatMap(([name, value]) => {
    if (NOT_THE_DIALOGUE.test(fieldKey(name))) return [];
    const path = [...above, name];
    if (isFields(value)) return above.length < DEEPEST_STRING ? dialoguesIn(value, path) : [];
    const dialogue = listInCell(value);
    return isLabelledDialogue(dialogue, isUsualName(name)) ? [{ path, dialogue }] : [];
  });
}
