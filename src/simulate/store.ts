import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, statSync, truncateSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileFault, PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import { listed } from "../io/wording.ts";
import type { Pair, Study } from "./study.ts";
import { setupOf, type Transcript } from "./transcript.ts";

/** What earlier runs made of a pair's conversations. */
export interface Saved {
  /** The file that they are in, and that new ones join: the pair's own, or a draft that is to replace it. */
  path: string;
  transcripts: Transcript[];
  /** Whether the pair's own file is from another cohort, prompt or setting. It is kept until the draft is whole. */
  isOutdated?: boolean;
  /** Where the file's useless end begins, such as a line that a kill cut off. */
  tornAt?: number;
  lacksNewline?: boolean;
}

const LINE_START = '{"id":"';

/** Changes nothing. Without `restart`, refuses a file that belongs to another experiment. */
export function readSaved(pair: Pair, study: Study, restart = false): Saved {
  const own = readFile(pair.path);
  const changes = changesSince(own.transcripts, pair, study);
  if (changes.length === 0 && existsSync(pair.path)) return own;
  const isOutdated = changes.length > 0;
  if (isOutdated && !restart) {
    throw new PsifiError(
      `${pair.path} was made before a change to ${listed(changes)}, and old and new are never mixed. ` +
        "Keep it by choosing another folder with --out, or replace it with --restart.",
    );
  }
  // The draft is hidden, so that a command that is given the folder does not read it as one more setting.
  const draft = readFile(join(dirname(pair.path), `.${basename(pair.path)}.new`));
  if (draft.transcripts.length > 0 && changesSince(draft.transcripts, pair, study).length === 0) {
    return { ...draft, isOutdated };
  }
  return isOutdated ? { path: draft.path, transcripts: [], isOutdated, tornAt: 0 } : own;
}

function readFile(path: string): Saved {
  const bytes = existsSync(path) ? onDisk(path, () => readFileSync(path)) : Buffer.alloc(0);
  const lines = new TextDecoder().decode(bytes).split("\n");
  const saved: Saved = { path, transcripts: [] };
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const transcript = transcriptIn(line);
    const isLast = index === lines.length - 1;
    if (transcript) {
      saved.transcripts.push(transcript);
      saved.lacksNewline = isLast;
    } else if (isLast && LINE_START.startsWith(line.slice(0, LINE_START.length)) && !jsonIn(line)) {
      saved.tornAt = bytes.lastIndexOf("\n") + 1;
    } else {
      const advice = "Delete the line, move the file, or choose another folder with --out.";
      throw new PsifiError(`${path}:${index + 1}: psifi simulate did not write this line. ${advice}`);
    }
  }
  return saved;
}

/** Leaves the file ready for `appendTranscript`. */
export function mendSaved(pair: Pair, saved: Saved): void {
  const { path, isOutdated, tornAt, lacksNewline } = saved;
  onDisk(path, () => {
    if (tornAt === 0) rmSync(path, { force: true });
    else if (tornAt !== undefined) truncateSync(path, tornAt);
    else if (lacksNewline) appendFileSync(path, "\n");
  });
  // Once the user has moved the old file away, a draft has nothing to wait for.
  if (!isOutdated) promoteDraft(pair, saved);
}

export function appendTranscript(pair: Pair, { path }: Saved, transcript: Transcript): void {
  onDisk(path, () => {
    // A draft is as private as the file that it will replace.
    const mode = statSync(pair.path, { throwIfNoEntry: false })?.mode;
    appendFileSync(path, `${JSON.stringify(transcript)}\n`, { mode });
  });
}

/** Makes the draft, if there is one, the pair's own file. */
export function promoteDraft(pair: Pair, saved: Saved): void {
  if (saved.path !== pair.path) onDisk(pair.path, () => renameSync(saved.path, pair.path));
  saved.path = pair.path;
}

function changesSince(transcripts: readonly Transcript[], pair: Pair, study: Study): string[] {
  const now = setupOf(pair, study);
  const changes = transcripts.flatMap(({ cohort, setup }) => [
    cohort !== study.cohort.hash && "the cohort",
    setup.patient !== now.patient && `the patient "${pair.patient.name}"`,
    setup.chatbot !== now.chatbot && `the chatbot "${pair.chatbot.name}"`,
    setup.rules !== now.rules && "turns, opens or sentinel",
  ]);
  return [...new Set(changes.filter((change) => change !== false))];
}

function transcriptIn(line: string): Transcript | undefined {
  const json = jsonIn(line) as Transcript | undefined;
  return json?.setup?.schema === 1 && Array.isArray(json.messages) ? json : undefined;
}

function onDisk<Value>(path: string, action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    throw fileFault("use", path, error);
  }
}
