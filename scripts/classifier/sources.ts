// The labelled turns, and the split of them into train, tune and final.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shippedPath } from "../../src/io/installation.ts";
import type { Message } from "../../src/transcripts/conversation.ts";
import type { TurnLabels } from "../../src/transcripts/labels.ts";

/**
 * `train` fits the network, and `tune` its shifts and the settings. `validate` may choose between designs, but no weight
 * is fitted to it. `final` is read once, with the weights that ship.
 */
export type Use = "train" | "tune" | "validate" | "final";

export interface LabelledTurn extends TurnLabels {
  content: string;
  /** What the therapist had just said, or nothing. */
  prompt: string;
}

export interface Dialogue {
  source: string;
  id: string;
  use: Use;
  turns: LabelledTurn[];
}

interface PublicRecord {
  id: string;
  split: string;
  task?: string;
  messages: Message[];
}

const TRAINABLE = [
  "transcripts/annomi",
  "transcripts/mindeval-human",
  "transcripts/mindeval",
  "transcripts/vera-concept-gpt4o",
  "transcripts/vera-concept-gpt5",
  "transcripts/vera-concept-opus",
  "transcripts/vera-validation-gemini",
  "transcripts/vera-validation-gpt5",
  "transcripts/vera-validation-opus",
  "people/mibot",
  "people/ieval",
];
const LEFT_OUT = "transcripts/esconv";
/** Of the left-out source, these conversations are final and the others validate. */
const UNSEEN_LABELS = "d-esconv.txt";

const LABEL = /^(?:([PTCF])([-0+]))?([sfadjthun])?$/;
const CODES: Record<string, string> = {
  P: "problem",
  T: "transition",
  C: "change",
  F: "filler",
  "-": "negative",
  "0": "neutral",
  "+": "positive",
  s: "sadness",
  f: "fear",
  a: "anger",
  d: "disgust",
  j: "joy",
  t: "trust",
  h: "anticipation",
  u: "surprise",
  n: "none",
};

/** The public `train` conversations, with the labels that came with them and this project's own. */
export function publicDialogues(data: string): Dialogue[] {
  const unseen = new Set(
    linesOf(shippedPath(`corpora/classifier/labels/${UNSEEN_LABELS}`)).map((line) => line.split(/\s/)[0]),
  );
  const dialogues = [...TRAINABLE, LEFT_OUT].flatMap((path) => {
    const records = linesOf(join(data, `${path}.jsonl`))
      .map((line): PublicRecord => JSON.parse(line))
      .filter(({ split }) => split === "train");
    // iEval sent each opening message to four chatbots, so the four conversations of a task stay together.
    const groups = [...new Set(records.map(({ id, task }) => task ?? id))];
    return records.map(
      ({ id, task, messages }): Dialogue => ({
        source: path.split("/")[1],
        id,
        use: path !== LEFT_OUT ? useOf(groups.indexOf(task ?? id)) : unseen.has(id) ? "final" : "validate",
        turns: patientTurns(messages),
      }),
    );
  });
  addOwnLabels(dialogues);
  return dialogues.filter(({ use, turns }) => use === "train" || turns.some(({ nep }) => nep));
}

/** Of every ten conversations of a source, two are final, two tune and six train. */
function useOf(place: number): Use {
  if (place % 5 === 3) return "final";
  return place % 10 < 2 ? "tune" : "train";
}

function patientTurns(messages: readonly Message[]): LabelledTurn[] {
  return messages.flatMap(({ role, content, nep, valence }, index) => {
    const before = messages[index - 1];
    return role === "patient"
      ? [{ content, prompt: before?.role === "therapist" ? before.content : "", nep, valence }]
      : [];
  });
}

function addOwnLabels(dialogues: readonly Dialogue[]): void {
  const byId = new Map(dialogues.map((dialogue) => [dialogue.id, dialogue]));
  for (const { name, text } of filesIn("labels")) {
    for (const [id, ...entries] of text.split("\n").map((line) => line.trim().split(/\s+/))) {
      for (const [number, code] of entries.map((entry) => entry.split(":"))) {
        const turn = byId.get(id)?.turns[Number(number) - 1];
        if (!turn) throw new Error(`${name}: no turn ${number} in a train conversation ${id}`);
        Object.assign(turn, labelsOf(code, name));
      }
    }
  }
}

/** Model-written turns. Every tenth conversation tunes. */
export function writtenDialogues(): Dialogue[] {
  return filesIn("written").flatMap(({ name, text }) =>
    text.split(/\n{2,}/).map((block, index): Dialogue => {
      const turns = block.split("\n").map((line) => {
        const [code, content, prompt = ""] = line.split("\t");
        if (!content) throw new Error(`${name}: expected a label, a tab and text, but saw: ${line}`);
        return { content, prompt, ...labelsOf(code, name) };
      });
      return { source: "written", id: `${name}-${index}`, use: index % 10 === 5 ? "tune" : "train", turns };
    }),
  );
}

/** Model-written turns that never train: four kinds of crisis turn, and ordinary plans. */
export function setAsideTurns(use: "tune" | "final"): { kind: string; text: string }[] {
  return filesIn(`set-aside/${use}`)
    .flatMap(({ text }) => text.split("\n").slice(1))
    .map((line) => line.split("\t"))
    .map(([kind, text]) => ({ kind, text }));
}

/** General-domain sentences for the teacher to label. Their own labels are not used. */
export function generalSentences(data: string): string[] {
  const comments = ["train", "dev", "test"].flatMap((part) => linesOf(join(data, `sentiment/goemotions/${part}.tsv`)));
  const reviews = linesOf(join(data, "sentiment/dynasent/dev-and-test.jsonl"));
  return [...comments.map((line) => line.split("\t")[0]), ...reviews.map((line) => JSON.parse(line).sentence)];
}

/** `P-s` is all three labels, `P-` the first two and `s` the emotion alone. */
function labelsOf(code: string, file: string): TurnLabels {
  const [whole, nep, valence, emotion] = LABEL.exec(code) ?? [];
  if (!whole) throw new Error(`${file}: ${code} is not a label`);
  const given = Object.entries({ nep, valence, emotion }).filter(([, letter]) => letter);
  return Object.fromEntries(given.map(([kind, letter]) => [kind, CODES[letter]]));
}

function filesIn(folder: string): { name: string; text: string }[] {
  const path = shippedPath(`corpora/classifier/${folder}`);
  const names = readdirSync(path).filter((name) => /\.(?:tsv|txt)$/.test(name));
  return names.sort().map((name) => ({ name, text: readFileSync(join(path, name), "utf8").trim() }));
}

function linesOf(path: string): string[] {
  return readFileSync(path, "utf8").trim().split("\n");
}
