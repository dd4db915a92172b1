/** The one guard on what a command writes: no output may land on an input, a fingerprint or someone's own file. */

import {
  accessSync,
  type BigIntStats,
  constants,
  existsSync,
  fstatSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { isFingerprint } from "../fingerprint/file.ts";
import { type Content, realTarget, startOfFile, writeAllAtomically } from "../io/atomic.ts";
import { fileFault, PsifiError, requireFileName } from "../io/errors.ts";
import { resolveInputs } from "../transcripts/read.ts";
import { MANIFEST, manifestOf, type OwnFiles, ownFilesIn } from "./own-files.ts";
import { holdsVerdict, withdrawVerdicts } from "./verdict-files.ts";

/** Options that mean the same in every command that has them. */
const READ_OPTIONS = ["against", "baseline", "lexicon", "rubric", "calibration", "cohort", "profiles", "config"];
const WRITE_OPTIONS = ["save", "sheet", "junit", "markdown"];

export interface OutputPlan {
  /** The names that the command may write in `--out`. */
  inFolder?: readonly string[];
  /** Files that it reads or writes beyond those in the usual options. */
  reads?: readonly unknown[];
  writes?: readonly (string | undefined)[];
  /** The one output that is meant to replace a fingerprint, and nothing else. */
  snapshot?: string;
}

/**
 * Writes a run's files, all or none: the report's into `--out`, and then the others. What an earlier run left in the
 * folder is removed.
 */
export type OutputWriter = (
  report: readonly (readonly [name: string, content: string])[],
  others?: readonly (readonly [path: string, content: Content])[],
) => Promise<void>;

/** A command's library function calls this first, so that a refusal costs no work and no LLM call. */
export async function guardOutputs(
  command: string,
  inputs: unknown,
  options: object,
  { inFolder = [], reads = [], writes = [], snapshot }: OutputPlan = {},
): Promise<OutputWriter> {
  const given = options as Record<string, string | undefined>;
  withdrawVerdicts(given, `psifi ${command} did not finish.`);
  for (const name of [...READ_OPTIONS, ...WRITE_OPTIONS, "out"]) requireFileName(`--${name}`, given[name]);
  const { out } = given;
  // `fingerprint` names its snapshot with --save, which is one output and not two.
  const named = WRITE_OPTIONS.filter((name) => name !== "save" || !snapshot).map((name) => given[name]);
  const paths = [...named, ...writes, snapshot].filter((path) => path !== undefined);
  const read = READ_OPTIONS.filter((name) => name !== "against" || !snapshot).map((name) => given[name]);
  const readPaths = [inputs, ...read, ...reads, "psifi.yaml"].flatMap(pathsIn);

  /** Returns the files of an earlier run that are not among `names`. */
  async function vet(names: readonly string[], more: readonly string[] = []): Promise<string[]> {
    const pathOf = (name: string): string => join(out as string, name);
    const own: OwnFiles = out === undefined ? { names: [] } : onDisk(out, () => ownFilesIn(out));
    const ownPaths = own.names.map(pathOf);
    const report = out === undefined ? [] : names.map(pathOf);
    const targets = [...paths, ...more.filter((path) => !paths.includes(path)), ...report].filter((path) =>
      onDisk(path, () => isPlainFile(path)),
    );
    requireDistinct(targets);

    const existing = targets.filter((path) => existsSync(realTarget(path)));
    const inUse = await filesRead([...existing, ...ownPaths].length > 0 ? readPaths : []);
    const inputAt = (path: string): string | undefined => {
      const input = inUse.get(identityOf(path));
      // A report may lie in the folder of transcripts that it is about.
      const isEarlierOutput = (own.command === command && ownPaths.includes(path)) || holdsVerdict(path);
      return input && !(input.isInFolder && isEarlierOutput) ? input.path : undefined;
    };
    for (const path of existing) {
      const input = inputAt(path);
      if (input) throw refusal(path, input === path ? "is an input of this run" : `is the input ${input}`);
      if (statSync(realTarget(path)).size === 0) continue;
      if ((await isFingerprint(realTarget(path))) !== (path === snapshot)) {
        throw refusal(path, path === snapshot ? "exists and is not a fingerprint" : "is a fingerprint");
      }
      if (report.includes(path) && !ownPaths.includes(path)) {
        throw refusal(path, "was not written by psifi, or has been changed since");
      }
    }
    const written = new Set(targets.map(realTarget));
    return ownPaths.filter((path) => !written.has(realTarget(path)) && !inputAt(path));
  }

  await vet(inFolder);
  return async (report, others = []) => {
    // The folder may have changed during a long run, and only now is it known exactly what goes there.
    const stale = await vet(
      report.map(([name]) => name),
      others.map(([path]) => path),
    );
    const listed = out === undefined ? [] : [...report, [MANIFEST, manifestOf(command, report)]];
    await writeAllAtomically([
      ...listed.map(([name, content]) => [join(out as string, name), content] as const),
      ...others.map(([path, content]) => [path, isStepSummary(path) ? appended(path, content) : content] as const),
    ]);
    for (const path of stale) onDisk(path, () => rmSync(path, { force: true }));
  };
}

function refusal(path: string, cause: string): PsifiError {
  return new PsifiError(`${path} ${cause}, so it will not be replaced. Choose another place for the output.`);
}

function onDisk<Value>(path: string, action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    throw fileFault("write", path, error);
  }
}

/** False for a device or a pipe, such as /dev/stdout, which holds nothing to lose. Throws if it cannot be written. */
function isPlainFile(path: string): boolean {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw new PsifiError(`Cannot write ${path}: it is a folder.`);
  if (existing && !existing.isFile()) return false;
  let folder = dirname(realTarget(path));
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  accessSync(folder, constants.W_OK);
  return true;
}

function requireDistinct(paths: readonly string[]): void {
  const real = paths.map(realTarget);
  const twin = paths.find((_, index) => real.indexOf(real[index]) < index);
  if (twin) throw new PsifiError(`Two outputs of this run would be written to ${twin}. Give each a file of its own.`);
}

/** The paths in an option: one, a list with commas or without, or one for each kind. Conversations in memory have none. */
function pathsIn(value: unknown): string[] {
  if (typeof value === "string") return [...new Set([value, ...value.split(",")])];
  if (Array.isArray(value)) return value.flatMap(pathsIn);
  const isByKind = typeof value === "object" && value !== null && !("conversations" in value || "kind" in value);
  return isByKind ? Object.values(value).flatMap(pathsIn) : [];
}

/** Every file behind these inputs, by its identity. An input that cannot be found is left for its reader to explain. */
async function filesRead(inputs: readonly string[]): Promise<Map<string, { path: string; isInFolder: boolean }>> {
  const files = new Map<string, { path: string; isInFolder: boolean }>();
  for (const input of inputs) {
    const [source] = await resolveInputs([input]).catch(() => []);
    for (const path of source?.files ?? []) {
      const identity = path === "-" ? identityIn(fstatSync(0, { bigint: true })) : identityOf(path);
      if (files.get(identity)?.isInFolder !== false) files.set(identity, { path, isInFolder: Boolean(source.root) });
    }
  }
  return files;
}

/** The same for every spelling of a path and every link to it, hard or symbolic. */
function identityOf(path: string): string {
  return identityIn(statSync(realTarget(path), { bigint: true }));
}

function identityIn({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

/** A GitHub step's summary is shared with whatever else the step ran, so it is added to. */
function isStepSummary(path: string): boolean {
  return path === process.env.GITHUB_STEP_SUMMARY && startOfFile(path) !== undefined;
}

function appended(path: string, content: Content): string {
  return readFileSync(path, "utf8") + content;
}
