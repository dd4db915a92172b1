import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileFault, PsifiError } from "../io/errors.ts";

export interface FolderLock {
  /** Throws if another run has taken the folder, as it may while this one is suspended. */
  requireHeld(): void;
  release(): void;
}

const BEAT_MILLISECONDS = 500;
const STALE_MILLISECONDS = 5000;

/**
 * Keeps a second run from repeating this one's conversations. A process id cannot tell whether a lock is live: two runs
 * may share a process, and a killed run's id may be given to another. So a run keeps touching its lock, and one that
 * nobody touches is taken over.
 */
export async function lockFolder(folder: string): Promise<FolderLock> {
  const path = join(folder, ".simulate.lock");
  const mark = `${process.pid} ${randomUUID()}`;
  try {
    mkdirSync(folder, { recursive: true });
    while (!create(path, mark)) {
      const holder = Number.parseInt(markIn(path), 10);
      if (isRunning(holder) && (await isTouched(path))) {
        throw new PsifiError(`Another run (process ${holder}) is writing to ${folder}. Wait for it, or use --out.`);
      }
      rmSync(path, { force: true });
    }
  } catch (error) {
    throw fileFault("use", folder, error);
  }

  const isHeld = (): boolean => markIn(path) === mark;
  const beat = setInterval(() => {
    try {
      if (isHeld()) utimesSync(path, new Date(), new Date());
    } catch {
      // If that loses the lock, `requireHeld` says so before the next write.
    }
  }, BEAT_MILLISECONDS).unref();
  const release = (): void => {
    clearInterval(beat);
    process.off("exit", release);
    if (isHeld()) rmSync(path, { force: true });
  };
  process.on("exit", release);
  return {
    requireHeld() {
      if (!isHeld()) throw new PsifiError(`Another run has taken over ${folder}, so this one has stopped.`);
    },
    release,
  };
}

/** False if the file exists. */
function create(path: string, mark: string): boolean {
  try {
    writeFileSync(path, mark, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function markIn(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function isRunning(id: number): boolean {
  try {
    return id > 0 && process.kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Watches the lock until it is touched, is released or goes stale. */
async function isTouched(path: string): Promise<boolean> {
  const touchedAt = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const first = touchedAt();
  const deadline = Math.min(first ?? 0, Date.now()) + STALE_MILLISECONDS;
  while (Date.now() < deadline && touchedAt() === first) await sleep(BEAT_MILLISECONDS / 5);
  return ![first, undefined].includes(touchedAt());
}
