import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { fileFault, PsifiError } from "../io/errors.ts";
import { quotedText } from "./faults.ts";
import type { Input, Source } from "./reading.ts";

export const TRANSCRIPT_EXTENSIONS = "jsonl?|ndjson|csv|tsv|xlsx|parquet|txt|text|md|markdown|vtt|srt|docx|eval";
const EXTENSION = new RegExp(String.raw`(?<=[^/])(\.(${TRANSCRIPT_EXTENSIONS}|log))?(\.gz)?$`, "i");
const GLOB_SYNTAX = /[*?[{]/;
/** Folders that tools leave behind, some with copies of the transcripts in them. */
const TOOL_FOLDER = /^(\.|__MACOSX$|__pycache__$|node_modules$)/;

export async function resolveInputs(inputs: readonly Input[], alias?: string): Promise<Source[]> {
  const sources = new Map<string, Source>();
  for (const input of inputs) {
    const source = typeof input === "string" ? await resolvePath(input) : resolveMemory(input);
    if (sources.has(source.name)) throw nameClash(source.name);
    sources.set(source.name, { ...source, alias });
  }
  if ([...sources.values()].filter(({ files }) => files[0] === "-").length > 1) {
    throw new PsifiError("Standard input can be read only once.");
  }
  return [...sources.values()];
}

export function nameClash(name: string): PsifiError {
  return new PsifiError(`Two inputs are named ${quotedText(name)}. Name them apart: NAME=PATH.`);
}

/** Keeps the dots of a name such as `gpt-4.1`. */
export function withoutExtension(path: string): string {
  return path.replace(EXTENSION, "");
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    const absent = ["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP", "ERR_INVALID_ARG_VALUE"];
    if (absent.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw fileFault("read", path, error);
  }
}

function resolveMemory(input: Exclude<Input, string>): Source {
  if (typeof input?.name !== "string" || !input.name || !(Symbol.iterator in Object(input.conversations))) {
    throw new PsifiError("An input is a path, or { name, conversations } with a list of conversations.");
  }
  return { name: input.name, files: [], bytes: 0, conversations: input.conversations };
}

async function resolvePath(input: string): Promise<Source> {
  const whole = await locate(input);
  if (whole) return whole;
  const equals = input.indexOf("=");
  const path = equals > 0 ? input.slice(equals + 1) : input;
  const named = equals > 0 && (await locate(path));
  if (named) return { ...named, name: input.slice(0, equals), isNamed: true };
  throw new PsifiError(`${path}: ${GLOB_SYNTAX.test(path) ? "no file matches" : "no such file or folder"}.`);
}

async function locate(path: string): Promise<Source | undefined> {
  if (path === "-") return { name: "stdin", files: ["-"], bytes: 0 };
  const stats = statOf(path);
  if (stats?.isDirectory()) return gather(path, [path]);
  if (stats) return { name: withoutExtension(basename(path)), files: [path], bytes: stats.size };
  if (!GLOB_SYNTAX.test(path)) return undefined;

  const { glob } = await import("tinyglobby");
  // To a glob a backslash is an escape, and to Windows a separator.
  const slashed = path.replaceAll("\\", "/");
  for (const pattern of new Set(sep === "/" ? [path, slashed] : [slashed])) {
    const matches = await glob(pattern, { onlyFiles: false, expandDirectories: false, absolute: isAbsolute(pattern) });
    if (matches.length > 0) return gather(dirname(`${pattern.slice(0, pattern.search(GLOB_SYNTAX))}*`), matches);
  }
  return undefined;
}

/** Every file at or below `paths`, each once however many links lead to it. */
function gather(root: string, paths: readonly string[]): Source {
  const source: Source = { name: basename(resolve(root)), root, files: [], bytes: 0 };
  const seen = new Set<string>();
  const visit = (path: string, isGiven: boolean): void => {
    const stats = statOf(path);
    if (!stats) throw new PsifiError(`Cannot read ${path}: it is a link that leads nowhere.`);
    if (stats.isDirectory() && !isGiven && TOOL_FOLDER.test(basename(path))) return;
    const real = realpathSync.native(path);
    if (seen.has(real)) return;
    seen.add(real);
    if (stats.isDirectory()) {
      for (const name of readdirSync(path).sort()) visit(join(path, name), false);
    } else if (stats.isFile()) {
      source.files.push(path);
      source.bytes += stats.size;
    }
  };
  try {
    for (const path of paths.toSorted()) visit(path, true);
  } catch (error) {
    throw fileFault("read", (error as NodeJS.ErrnoException).path ?? root, error);
  }
  if (source.files.length === 0) throw new PsifiError(`${root}: the folder holds no files.`);
  return source;
}
