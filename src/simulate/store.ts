import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileFault, PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";
import { listed } from "../io/wording.ts";
import type { Pair, Study } from "./study.ts";
import { setupOf, type Transcript } from "./transcript.ts";

/** What a pair's file holds from earlier runs. */
export interface Saved {
  transcripts: Transcript[];
  /** Whether they were made with another cohort, prompt or setting, and are to be replaced. */
  isOutdated: boolean;
  /** Where a line that a kill cut off begins. */
  tornAt?: number;
  lacksNewline?: boolean;
}

const LINE_START = '{"id":"';

/** Changes nothing. Without `restart`, refuses a file that belongs to another experiment. */
export function readSaved(pair: Pair, study: Study, restart = false): Saved {
  const bytes = existsSync(pair.path) ? onDisk(pair.path, () => readFileSync(pair.path)) : Buffer.alloc(0);
  const lines = new TextDecoder().decode(bytes).split("\n");
  const saved: Saved = { transcripts: [], isOutdated: false };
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
      throw new PsifiError(`${pair.path}:${index + 1}: psifi simulate did not write this line. ${advice}`);
    }
  }
  const changes = changesSince(saved.transcripts, pair, study);
  if (changes.length === 0) return saved;
  if (restart) return { transcripts: [], isOutdated: true };
  throw new PsifiError(
    `${pair.path} was made before a change to ${listed(changes)}, and old and new are never mixed. ` +
      "Keep it by choosing another folder with --out, or replace it with --restart.",
  );
}

/** Leaves the file ready for `append`. */
export function mend({ path }: Pair, { isOutdated, tornAt, lacksNewline }: Saved): void {
  onDisk(path, () => {
    if (isOutdated || tornAt === 0) rmSync(path);
    else if (tornAt !== undefined) truncateSync(path, tornAt);
    else if (lacksNewline) appendFileSync(path, "\n");
  });
}

export function append({ path }: Pair, transcript: Transcript): void {
  onDisk(path, () => appendFileSync(path, `${JSON.stringify(transcript)}\n`));
}

/** Keeps a second run from repeating this one's conversations. Returns what releases the folder. */
export function lock(folder: string): () => void {
  const path = join(folder, ".simulate.lock");
  onDisk(folder, () => {
    mkdirSync(folder, { recursive: true });
    const holder = existsSync(path) ? Number(readFileSync(path, "utf8")) : 0;
    if (isAnotherProcess(holder)) {
      throw new PsifiError(`Another run (process ${holder}) is writing to ${folder}. If none is, delete ${path}.`);
    }
    if (existsSync(path)) rmSync(path);
    writeFileSync(path, String(process.pid), { flag: "wx" });
  });
  const release = (): void => {
    rmSync(path, { force: true });
    process.off("exit", release);
  };
  process.on("exit", release);
  return release;
}

/** In a container every run may have the same id. */
function isAnotherProcess(id: number): boolean {
  try {
    return id > 0 && id !== process.pid && process.kill(id, 0);
  } catch {
    return false;
  }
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
