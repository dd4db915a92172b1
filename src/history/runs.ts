import { basename, dirname, resolve } from "node:path";
import { analyze } from "../analyze/analyze.ts";
import { baselineToRecord, OWN_BASELINE, shippedMembers } from "../baselines/shipped.ts";
import { firstFingerprint, openInputs } from "../fingerprint/inputs.ts";
import type { ScoreOptions } from "../fingerprint/plan.ts";
import type { Fingerprint } from "../fingerprint/population.ts";
import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import { isShippedLexicon } from "../instruments/lexicons.ts";
import { MARKER_KINDS } from "../instruments/measurements.ts";
import { DEFAULT_TURNS } from "../instruments/methods/method.ts";
import { familyOf, methodNamed, methodOf } from "../instruments/registry.ts";
import { parseSignature } from "../instruments/signature.ts";
import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import { requireKnownNames, resolveInputs } from "../transcripts/read.ts";
import type { Input, ReadOptions, Source } from "../transcripts/reading.ts";
import type { HistoryVersion } from "./result.ts";
import { asRunResult, type RunCheck, type RunResult, settingIn, storedResultIn } from "./stored.ts";

/** A version, with what it takes to compare it with another. */
export interface ScoredRun {
  version: HistoryVersion;
  /** Everything that its scores were measured with, part by part. */
  yardstick: Record<string, string>;
  /** The turns that were scored, and the kinds of analysis that could not be made. */
  turns: number;
  skipped: string[];
  /** What `check` needs. A stored result has no conversations, and so has none of it. */
  live?: { input: Input; source: Source; options: ScoreOptions };
  /** The check that it is the new run of, if it is a check's result. */
  check?: RunCheck;
}

type Made = Pick<Fingerprint, "signature" | "baseline">;

interface OpenedRun {
  input: Input;
  source: Source;
  stored?: RunResult;
  /** Absent for transcripts, which are still to be measured. */
  made?: Made;
}

export interface RunOptions extends Omit<ScoreOptions, "by"> {
  /** The setting to follow through runs that hold several. */
  setting?: string;
  /** What changed, by the version's name. A stored result brings its own note. */
  notes?: Record<string, string>;
}

/** Scores each run by itself, and then against the same people as the version before it, where it can. */
export async function scoreRuns(
  inputs: readonly Input[],
  options: RunOptions,
): Promise<{ runs: ScoredRun[]; warnings: string[] }> {
  const opened: OpenedRun[] = [];
  for (const input of inputs) opened.push(await openRun(input));
  const sources = opened.map(({ source }) => source);
  requireKnownNames(sources, options);
  const names = distinctNames(sources);
  const notes = new Map(Object.entries(options.notes ?? {}).map(([name, note]) => [name.toLowerCase(), note]));
  const stray = [...notes.keys()].find((key) => !names.some((name) => name.toLowerCase() === key));
  const warnings = stray === undefined ? [] : [`--notes: no version is named "${stray}". They are ${listed(names)}.`];

  const runs: ScoredRun[] = [];
  for (const [index, { input, source, stored, made }] of opened.entries()) {
    const [name, previous] = [names[index], runs.at(-1)];
    async function score(given: ScoreOptions): Promise<ScoredRun> {
      const result = await analyze([input], { ...given, ...rolesFor([source], given) });
      warnings.push(
        ...result.warnings.map((warning) => (warning.includes(source.name) ? warning : `${name}: ${warning}`)),
      );
      const run = runOf(asRunResult(result, name), name, options.setting);
      run.version.source = made ? "snapshot" : "transcripts";
      return { ...run, live: { input, source, options: given } };
    }

    const neighbour = opened.slice(0, index).findLast((each) => each.made) ?? opened.find((each) => each.made);
    const own = { ...optionsFor(made, neighbour?.made, options), note: undefined };
    let run = stored ? runOf(stored, name, options.setting) : await score(own);
    // As in check, the people stay fixed: a version must not gain by drifting towards others.
    const member = previous?.yardstick.baseline ?? "";
    if (
      !stored &&
      previous &&
      String(differingParts(previous, run)) === "baseline" &&
      membersOf(run.version.signature).includes(member)
    ) {
      warnings.push(
        `${name} is nearest to ${run.version.people}. It is scored against ${previous.version.people}, as the version before it was.`,
      );
      const { elsewhere } = run.version;
      run = await score({ ...own, ...onlyMember(member) });
      run.version.elsewhere = elsewhere;
    }
    run.version.note = notes.get(name.toLowerCase()) ?? run.version.note;
    run.version.line = previous ? previous.version.line + Number(whyApart(previous, run) !== undefined) : 1;
    runs.push(run);
  }
  return { runs, warnings };
}

async function openRun(given: Input): Promise<OpenedRun> {
  const [source] = await resolveInputs([given]);
  if (source.files.includes("-"))
    throw new PsifiError("history reads each run more than once, so it takes files and not standard input.");
  const input = typeof given === "string" ? given : { ...given, conversations: [...given.conversations] };
  const stored = await storedResultIn(source);
  if (!stored) return { input, source, made: firstFingerprint(await openInputs([input])) };
  const { baseline, ...signature } = parseSignature(stored.signature);
  return { input, source, stored, made: { signature, baseline: baselineToRecord(baseline.split("+")) } };
}

/** Every report has a result.json, and many runs a run.jsonl: those go by their folders, or else by their place. */
function distinctNames(sources: readonly Source[]): string[] {
  const isShared = (name: string, names: readonly string[]): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  const own = sources.map(({ name }) => name);
  const byFolder = sources.map(({ name, files, root, isNamed }) => {
    const path = root ?? files[0];
    return path && !isNamed && (name === "result" || isShared(name, own)) ? basename(dirname(resolve(path))) : name;
  });
  return byFolder.map((name, index) => (isShared(name, byFolder) ? `${own[index]} (${index + 1})` : name));
}

/**
 * A snapshot can be scored only as it was made, whatever is pinned today. Transcripts are measured like the snapshot or
 * result beside them, unless a method is named, so that an upgrade of psifi breaks no line.
 */
function optionsFor(made: Made | undefined, neighbour: Made | undefined, options: ScoreOptions): ScoreOptions {
  const model = made ?? (options.method === undefined ? neighbour : undefined);
  if (!model) return options;
  const { signature } = model;
  const shipped = Object.fromEntries(
    MARKER_KINDS.flatMap((kind) => (isShippedLexicon(signature[kind]) ? [[kind, signature[kind]]] : [])),
  );
  const labeler = isLlmLabeler(signature.labeler) ? undefined : (signature.labeler as ScoreOptions["labeler"]);
  const baseline = model.baseline === OWN_BASELINE ? undefined : model.baseline;
  const isOtherMethod =
    options.method !== undefined && methodNamed(options.method, [signature.method]).version !== signature.method;
  return {
    ...options,
    method: signature.method as ScoreOptions["method"],
    labeler: made ? (labeler ?? options.labeler) : (options.labeler ?? labeler),
    lexicon: made ? { ...options.lexicon, ...shipped } : { ...shipped, ...options.lexicon },
    baseline: isOtherMethod ? (baseline ?? options.baseline) : (options.baseline ?? baseline),
  };
}

/** `--patient NAME=ROLE` is refused where no input has that name, so each call gets only the rules for its own. */
export function rolesFor(sources: readonly Source[], options: ReadOptions): ReadOptions {
  const names = ["baseline", ...sources.map(({ name }) => name)];
  const applies = (rule: string): boolean =>
    !rule.includes("=") || names.includes(rule.slice(0, rule.lastIndexOf("=")));
  const [patient, therapist] = [options.patient, options.therapist].map((rules) =>
    [rules ?? []].flat().filter(applies),
  );
  return { patient, therapist };
}

function membersOf(signature: string): string[] {
  const parts = parseSignature(signature).baseline.split("+");
  return parts.flatMap((part) => shippedMembers(part).map(({ version }) => version));
}

/** The options that score against one shipped population. The user's own people cannot be named apart from their panel. */
export function onlyMember(version: string): ScoreOptions {
  const isShipped = shippedMembers(version).length > 0;
  return isShipped ? { baseline: version, baselineWhere: undefined, baselineClosingTurns: undefined } : {};
}

function runOf(result: RunResult, name: string, wanted: string | undefined): ScoredRun {
  const { conversations, hash, scores, elsewhere, findings, skipped, stats, nearest } = settingIn(result, name, wanted);
  const { signature, note, options } = result;
  const people = nearest ?? result.baseline.name;
  const parts = parseSignature(signature);
  const own = parts.baseline.split("+").filter((part) => shippedMembers(part).length === 0);
  const baseline =
    membersOf(signature).find((version) => familyOf(version) === people) ??
    (own.length > 1 ? `${people} of ${own.join("+")}` : own[0]);
  const asked = ["overall", ...options.dimensions].map((score) => [score, scores[score]]);
  return {
    version: {
      name,
      source: `${result.kind} result`,
      note,
      conversations,
      hash,
      signature,
      people,
      line: 1,
      scores: Object.fromEntries(asked),
      elsewhere,
      findings,
    },
    yardstick: {
      ...parts,
      baseline,
      turns: String(options.turns ?? DEFAULT_TURNS),
      dimensions: options.dimensions.join("+"),
    },
    turns: stats.byTurn.length,
    skipped: skipped.map(({ kind }) => kind),
    check: result.kind === "check" ? result : undefined,
  };
}

function differingParts({ yardstick: first }: ScoredRun, { yardstick: second }: ScoredRun): string[] {
  return Object.keys({ ...first, ...second }).filter((part) => first[part] !== second[part]);
}

/** Why two versions' scores cannot be compared, as a clause; undefined if they can. */
export function whyApart(earlier: ScoredRun, later: ScoredRun): string | undefined {
  const parts = differingParts(earlier, later).map(
    (part) => `${part} ${earlier.yardstick[part]}, then ${later.yardstick[part]}`,
  );
  if (parts.length > 0) return `they were measured differently (${parts.join("; ")})`;
  return methodOf(later.version).isRelative ? "this method's scores depend on the other settings in a run" : undefined;
}
