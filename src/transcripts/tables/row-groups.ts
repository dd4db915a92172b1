import { randomBytes } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PsifiError } from "../../io/errors.ts";
import { briefMessageOf } from "../faults.ts";
import { BATCH_BYTES, requireRecordSize } from "../limits.ts";

interface Group {
  held: string[];
  /** Offset and length, in turn, of each stretch on disk. */
  stretches: number[];
  size: number;
  rows: number;
}

/**
 * Sorts packed rows into conversations. No conversation is complete until the table ends, so past `budget` characters
 * the rows wait in a temporary file. One pass then serves any interleaving, and standard input too.
 */
export class RowGroups {
  /** The most rows that a conversation has. */
  longest = 0;
  readonly #groups = new Map<string, Group>();
  readonly #budget: number;
  #waiting: Group[] = [];
  #heldSize = 0;
  #file?: number;
  #fileSize = 0;

  constructor(budget = 64 * BATCH_BYTES) {
    this.#budget = budget;
  }

  add(key: string, row: string, line: number): void {
    const group = this.#groups.get(key) ?? { held: [], stretches: [], size: 0, rows: 0 };
    if (group.size === 0) this.#groups.set(key, group);
    if (group.held.push(row) === 1) this.#waiting.push(group);
    group.size += row.length;
    this.longest = Math.max(this.longest, ++group.rows);
    requireRecordSize(group.size, "one conversation", line);
    this.#heldSize += row.length;
    if (this.#heldSize > this.#budget) this.#spill();
  }

  /** Each conversation's rows joined by commas, in the order in which the conversations began. */
  *drain(): Generator<string> {
    for (const [key, { held, stretches }] of this.#groups) {
      const stored: string[] = [];
      for (let at = 0; at < stretches.length; at += 2) {
        const bytes = Buffer.allocUnsafe(stretches[at + 1]);
        readSync(this.#file as number, bytes, 0, bytes.length, stretches[at]);
        stored.push(bytes.toString());
      }
      this.#groups.delete(key);
      yield stored.concat(held).join();
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }

  #spill(): void {
    const pieces = this.#waiting.map((group) => {
      const bytes = Buffer.from(group.held.join());
      group.stretches.push(this.#fileSize, bytes.length);
      group.held = [];
      this.#fileSize += bytes.length;
      return bytes;
    });
    this.#waiting = [];
    this.#heldSize = 0;
    try {
      this.#file ??= openNamelessFile();
      writeFileSync(this.#file, Buffer.concat(pieces));
    } catch (error) {
      const fix = "Point TMPDIR at a folder with room for it.";
      throw new PsifiError(`Cannot sort a large table in ${tmpdir()} (${briefMessageOf(error)}). ${fix}`, {
        cause: error,
      });
    }
  }
}

/** Unlinked at once, so that no transcript stays on disk however the process ends. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `psifi-${randomBytes(8).toString("hex")}`);
  const file = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return file;
}
