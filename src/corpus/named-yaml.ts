import { existsSync, readdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import { shippedPath } from "./shipped.ts";

/**
 * The file behind a shipped design's or rubric's name, or else the user's own, which is relative to `folder`.
 * A name without its version finds the newest.
 */
export function namedYamlPath(kind: "design" | "rubric", nameOrPath: string, folder = "."): string {
  const shipped = shippedPath(`corpora/${kind}s`);
  const versions = readdirSync(shipped)
    .map((file) => file.replace(/\.yaml$/, ""))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const plain = (version: string): string => version.replace(/-\d+$/, "");
  const found = versions.findLast((version) => version === nameOrPath || plain(version) === nameOrPath);
  if (found) return join(shipped, `${found}.yaml`);

  const path = isAbsolute(nameOrPath) ? nameOrPath : join(folder, nameOrPath);
  if (existsSync(path)) return path;
  const names = listed([...new Set(versions.map(plain))], "or");
  throw new PsifiError(`There is no ${kind} or file "${nameOrPath}". Give a YAML file, or ${names}.`);
}
