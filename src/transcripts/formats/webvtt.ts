import { createRequire } from "node:module";
import type { TreeNode } from "webvtt-parser";
import { lineAt } from "../../io/text.ts";
import type { FileOrigin, PendingRecord } from "../batch.ts";
import { invalidRecord } from "../faults.ts";
import { requireFew } from "../limits.ts";
import type { RoleRules } from "../roles.ts";
import { splitLines } from "../text/lines.ts";
import { conversationOfTurns, type TextTurn } from "../text/passages.ts";
import { labelledTextRecords } from "./labelled-text.ts";

const TOO_DEEP = "a cue's tags are nested over the limit of 64 levels.";
const TIMING = /^[\d:.,]+[^\S\n]*-->.*/gm;
const NAMED_CUE = /^([^:\n]{1,60}):\s+/;

/** Captions from Teams, which names a cue's speaker in a voice tag, and from Zoom, which puts the name before a colon. */
export function webVttRecords(text: string, origin: FileOrigin, rules: RoleRules): PendingRecord[] | undefined {
  if (!/^\s*WEBVTT\b/.test(text)) return undefined;
  const pieces = cuePieces(text);
  const hasVoices = pieces.some(({ voice }) => voice);
  if (!hasVoices && pieces.filter(({ words }) => NAMED_CUE.test(words)).length < 0.9 * pieces.length) {
    // Only some cues have a name, so it takes the rules for labelled text to tell one from words before a colon.
    const lines: string[] = [];
    for (const { words, line } of pieces) {
      while (lines.length < line - 1) lines.push("00:00.000 --> 00:00.000");
      for (const each of words.split("\n")) lines.push(each);
    }
    return labelledTextRecords(lines.join("\n"), origin, rules, "WebVTT");
  }
  let speaker = "narrator";
  const turns = pieces.map(({ voice, words, line }): TextTurn => {
    const [label = "", name] = (!hasVoices && NAMED_CUE.exec(words)) || [];
    // Zoom's names often end in pronouns.
    speaker = voice ?? name?.replace(/ \(.*\)$/, "") ?? speaker;
    return { role: speaker, content: words.slice(label.length), line };
  });
  const why = `cues whose speaker is named ${hasVoices ? "in a voice tag" : "before a colon"}`;
  return [{ line: 1, read: () => conversationOfTurns(turns, "WebVTT", why) }];
}

/** Each stretch of one voice within a cue. */
function cuePieces(text: string): { voice?: string; words: string; line: number }[] {
  const load = createRequire(import.meta.url);
  const { WebVTTParser } = load("webvtt-parser") as typeof import("webvtt-parser");
  const timings = splitLines(text).flatMap((line, index) => (line.includes("-->") ? [index + 1] : []));
  requireFew(timings.length, "rows", "the list of cues");
  // The parser drops a cue whose times are written loosely, as Teams has done, and takes any `<` for a tag.
  const strict = text
    .replace(TIMING, "00:00.000 --> 00:01.000")
    .replaceAll("<v\u00a0", "<v ")
    .replace(/<(?!\/?(?:v|c|i|b|u|lang|ruby|rt)[ .>]|\d[\d:.]+>)/g, "&lt;")
    .replace(/^[ \t]+$/gm, "");
  const parser = new WebVTTParser(load("webvtt-parser/html-entities.json"));
  let parsed: ReturnType<typeof parser.parse>;
  try {
    parsed = parser.parse(strict.replace(/^\s*/, ""), "metadata");
  } catch (error) {
    // The parser calls itself for each open tag, until the stack runs out.
    throw error instanceof RangeError ? invalidRecord(TOO_DEEP) : error;
  }
  const { cues, errors } = parsed;
  const skipped = text.search(/\S/);
  const stray = errors.find(({ message }) => /^Cue identifier|timestamp|separator|digits/i.test(message));
  if (stray)
    throw invalidRecord(
      "this text belongs to no cue. Put it below a cue's times, or remove it.",
      lineAt(text, skipped) - 1 + stray.line,
    );

  return cues.flatMap(({ tree }, index) => {
    const pieces: { voice?: string; words: string; line: number }[] = [];
    const line = (timings[index] ?? 0) + 1;
    const visit = (node: TreeNode | { type: "object"; name: "rt" }, depth: number): void => {
      if (depth > 64) throw invalidRecord(TOO_DEEP, line);
      if (node.type === "text") {
        if (pieces.length === 0) pieces.push({ words: "", line });
        pieces[pieces.length - 1].words += node.value;
      } else if (node.type === "object" && node.name !== "rt") {
        if (node.name === "v")
          pieces.push({ voice: node.value.trim().replace(/\s+/g, " ") || "unknown", words: "", line });
        for (const child of node.children) visit(child as TreeNode, depth + 1);
      }
    };
    for (const node of tree.children) visit(node, 0);
    return pieces.filter(({ words }) => words.trim());
  });
}
