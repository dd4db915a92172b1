import { join } from "node:path";
import { type Content, writeAllAtomically } from "../io/atomic.ts";

/** Writes files, named relative to `folder`, all or none. Other files there are left alone. */
export function writeFolder(folder: string, files: readonly (readonly [string, Content])[]): Promise<void> {
  return writeAllAtomically(files.map(([name, content]) => [join(folder, name), content]));
}
