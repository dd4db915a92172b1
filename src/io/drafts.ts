import { rmSync } from "node:fs";

/** Files that are still being written, and are to be renamed when whole. */
export const drafts: Set<string> = new Set();

export function discardDraft(draft: string): void {
  rmSync(draft, { force: true });
  drafts.delete(draft);
}
