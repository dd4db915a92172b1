import { existsSync, lstatSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join, relative, resolve } from "node:path";
import { stringify } from "yaml";
import { OWN_BASELINE } from "../baselines/shipped.ts";
import { check } from "../check/check.ts";
import { fingerprintLines, loadFingerprint } from "../fingerprint/file.ts";
import type { ScoreOptions } from "../fingerprint/plan.ts";
import type { Fingerprint } from "../fingerprint/population.ts";
import { type InspectedSetting, inspect } from "../inspect/inspect.ts";
import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import { isShippedLexicon } from "../instruments/lexicons.ts";
import { MARKER_KINDS } from "../instruments/measurements.ts";
import { type Content, realTarget } from "../io/atomic.ts";
import { PsifiError } from "../io/errors.ts";
import { shippedPath } from "../io/installation.ts";
import { guardOutputs } from "../render/outputs.ts";
import { resolveInputs } from "../transcripts/read.ts";
import { chooseRole, type RoleChoice } from "./roles.ts";
import { CI_WORKFLOWS } from "./workflows.ts";

export interface InitOptions extends Omit<ScoreOptions, "by"> {
  /** Also write a workflow for this service. */
  ci?: keyof typeof CI_WORKFLOWS;
  /** Where the snapshot goes. Default: `patient.snapshot.jsonl`. */
  snapshot?: string;
  /** The setting to gate, where the input has several. */
  setting?: string;
}

export interface InitResult {
  kind: "init";
  schema: 1;
  /** The files that were made, and those that were there already and are unchanged. */
  written: string[];
  kept: string[];
  /** What was read. Empty if there was a `psifi.yaml`, which leaves only the workflow to write. */
  settings: InspectedSetting[];
  warnings: string[];
}

interface Gate extends Pick<InitResult, "settings" | "warnings"> {
  files: [path: string, content: Content][];
}

const CONFIG_FILE = "psifi.yaml";
const SNAPSHOT_FILE = "patient.snapshot.jsonl";
const SCHEMA_FILE = ".psifi.schema.json";
/** Options that belong to one run or one machine. Headers may hold a key. */
const NEVER_RECORDED = ["config", "json", "note", "jobs", "headers"];

/** Sets up a gate in the working folder: `psifi.yaml`, a first snapshot and, on request, a workflow. It replaces no file. */
export async function init(input: string, options: InitOptions = {}): Promise<InitResult> {
  if (options.ci !== undefined && !Object.hasOwn(CI_WORKFLOWS, options.ci)) {
    throw new PsifiError(`--ci takes github or gitlab, not "${options.ci}".`);
  }
  const workflow = options.ci && CI_WORKFLOWS[options.ci];
  if (isTaken(CONFIG_FILE) && (!workflow || isTaken(workflow.path))) {
    throw new PsifiError(
      `${CONFIG_FILE} exists, and init replaces nothing. To renew the snapshot, run psifi check --update.`,
    );
  }
  const write = await guardOutputs("init", input, options);
  const gate: Gate = isTaken(CONFIG_FILE) ? { files: [], settings: [], warnings: [] } : await gateFor(input, options);
  const files: Gate["files"] = workflow ? [...gate.files, [workflow.path, workflow.text]] : gate.files;
  const kept = [...new Set([CONFIG_FILE, ...files.map(([path]) => path)])].filter(isTaken);
  const fresh = files.filter(([path]) => !kept.includes(path));
  await write([], fresh);
  const { settings, warnings } = gate;
  if (workflow && kept.includes(workflow.path))
    warnings.push(`${workflow.path} was left as it is. docs/ci.md has the lines to add.`);
  return { kind: "init", schema: 1, written: fresh.map(([path]) => path), kept, settings, warnings };
}

/** A link to nowhere is someone's file too. */
function isTaken(path: string): boolean {
  return lstatSync(resolve(path), { throwIfNoEntry: false }) !== undefined || existsSync(realTarget(path));
}

async function gateFor(input: string, { ci, snapshot: asked, ...given }: InitOptions): Promise<Gate> {
  const [source] = typeof input === "string" ? await resolveInputs([input]) : [];
  if (!source || source.files.includes("-"))
    throw new PsifiError("init takes the file, folder or glob that each new run will be written to.");
  if ([given.baseline ?? []].flat().some((part) => typeof part !== "string")) {
    throw new PsifiError(`${CONFIG_FILE} cannot name a baseline in memory. Give its path.`);
  }
  const isInInput = source.root !== undefined && !/^\.\.(?:$|[\\/])/.test(relative(source.root, "."));
  // A hidden file is not read as part of a folder of transcripts.
  const snapshot = asked ?? `${isInInput ? "." : ""}${SNAPSHOT_FILE}`;
  if (isTaken(snapshot))
    throw new PsifiError(`${snapshot} exists, and init replaces nothing. Name another file with --snapshot.`);

  let role: RoleChoice | undefined;
  const { settings } = await inspect(input, given).catch(async (error) => {
    role = error instanceof PsifiError ? await chooseRole(input, given, error) : undefined;
    return role ? inspect(input, { ...given, ...role.option }) : Promise.reject(error);
  });
  const options = { ...given, ...role?.option };

  // The gate is tried on a snapshot elsewhere, so that one which could never run leaves no file behind.
  const scratch = mkdtempSync(join(tmpdir(), "psifi-"));
  try {
    const against = join(scratch, SNAPSHOT_FILE);
    const { warnings } = await check(input, { ...options, against, update: true, force: true });
    await check(input, { ...options, against });
    const saved = await loadFingerprint(against);
    const schema = readFileSync(shippedPath("dist/psifi.schema.json"), "utf8");
    const notes = warnings.filter((warning) => !warning.includes(against));
    if (role)
      notes.push(
        `Chose ${stringify(role.option).trim()}, because ${role.evidence}. If that is wrong, remove these files and run init with --patient.`,
      );
    if (settings.every(({ profiles }) => profiles === 0)) {
      notes.push(
        "No conversation has a profile. If each run uses the same patients, set profile-by to the field that names them, and check will catch smaller drops.",
      );
    }
    if (isAbsolute(input)) notes.push(`${CONFIG_FILE} names the input by its full path, which will differ in CI.`);
    const config = configText(
      saved,
      options,
      { input, against: snapshot },
      JSON.parse(schema).properties.check.properties,
    );
    return {
      files: [
        [CONFIG_FILE, config],
        [snapshot, fingerprintLines(saved)],
        [SCHEMA_FILE, schema],
      ],
      settings,
      warnings: notes,
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The versions that the snapshot was made with, and whichever of the user's options `check` also takes. */
function configText(
  { signature, baseline }: Fingerprint,
  options: ScoreOptions,
  section: object,
  known: object,
): string {
  const lexicons = MARKER_KINDS.map((kind) => [
    kind,
    isShippedLexicon(signature[kind]) ? signature[kind] : options.lexicon?.[kind],
  ]);
  const pins = {
    method: signature.method,
    labeler: isLlmLabeler(signature.labeler) ? "llm" : signature.labeler,
    baseline: baseline === OWN_BASELINE ? [options.baseline].flat().join() : baseline,
    lexicon: Object.fromEntries(lexicons),
  };
  const others = Object.entries(options)
    .filter(
      ([name, value]) => value !== undefined && name in known && !(name in pins) && !NEVER_RECORDED.includes(name),
    )
    .map(([name, value]) => [name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`), value]);
  return [
    `# yaml-language-server: $schema=${SCHEMA_FILE}\n`,
    `# Pinned, so that upgrading psifi moves no score.\n${stringify(pins)}`,
    ...(others.length > 0
      ? [`# How these transcripts are read and scored.\n${stringify(Object.fromEntries(others))}`]
      : []),
    `# psifi check compares the input with the snapshot.\n${stringify({ check: section })}`,
  ].join("\n");
}
