import { existsSync, readdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { parse, YAMLError } from "yaml";
import { PsifiError } from "./errors.ts";
import { shippedPath } from "./installation.ts";
import { readText } from "./text.ts";
import { listed } from "./wording.ts";

export async function readYaml(path: string): Promise<unknown> {
  const text = await readText(path);
  try {
    return parse(text, { logLevel: "error" });
  } catch (error) {
    // An alias that is unknown or expands without end is a ReferenceError.
    if (!(error instanceof YAMLError || error instanceof ReferenceError)) throw error;
    throw new PsifiError(`${path}: ${error.message.split("\n")[0].replace(/:$/, "")}.`);
  }
}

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
