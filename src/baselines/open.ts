import { existsSync } from "node:fs";
import type { Opened } from "../fingerprint/inputs.ts";
import { openInputs, populationsOf } from "../fingerprint/inputs.ts";
import type { MeasureOptions, MeasuringPlan, OwnBaselineOptions } from "../fingerprint/plan.ts";
import type { Population } from "../fingerprint/population.ts";
import { isLlmLabeler } from "../instruments/labelers/labeler.ts";
import type { MarkerKind } from "../instruments/measurements.ts";
import { MARKER_KINDS } from "../instruments/measurements.ts";
import { familyOf, METHODS, methodNamed } from "../instruments/registry.ts";
import type { Signature } from "../instruments/signature.ts";
import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";
import type { Input } from "../transcripts/reading.ts";
import { baselineText } from "./download.ts";
import type { Baseline, OpenedMember } from "./member.ts";
import { entriesBeforeClosing, textBeforeClosing } from "./member.ts";
import { openOwn } from "./own.ts";
import type { ShippedBaseline } from "./shipped.ts";
import {
  aboutBaseline,
  BASELINES,
  baselineToRecord,
  loadBaseline,
  PANELS,
  PEOPLE_ELSEWHERE,
  panelParts,
  shippedMembers,
  textRemedy,
} from "./shipped.ts";
/** The people that a run is scored against: shipped, the user's own, or a panel of several. */

export interface Panel {
  /** The name in signatures, and the name that a snapshot records. */
  version: string;
  recorded: string;
  members: Baseline[];
  warnings: string[];
}

export interface OpenedPanel {
  members: OpenedMember[];
  load(): Promise<Panel>;
}

/** `needsText` is false where only counts will be used, which spares reading a downloaded corpus. */
export async function openPanel(
  asked: Input | readonly Input[] | undefined,
  plan: MeasuringPlan,
  options: MeasureOptions & OwnBaselineOptions,
  needsText = false,
): Promise<OpenedPanel> {
  const parts = panelParts(asked ?? methodNamed(plan.signature.method).baseline);
  const opened: OpenedMember[] = [];
  const shipped = new Set<ShippedBaseline>();
  for (const part of parts) {
    const named = typeof part === "string" ? shippedMembers(part, plan.pinned) : [];
    if (named.length === 0) opened.push(openOwn(await openBaselineInput(part), plan, options));
    for (const baseline of named.filter((each) => !shipped.has(each))) {
      shipped.add(baseline);
      opened.push(await openShipped(baseline, plan, options, needsText));
    }
  }
  if (opened.length === 0) throw new PsifiError("--baseline names no baseline.");
  if (opened.length === shipped.size && (options.baselineWhere || options.baselineClosingTurns)) {
    throw new PsifiError("--baseline-where and --baseline-closing-turns are for your own people: --baseline PATH.");
  }
  const { members, warnings } = measurableMembers(opened, plan);

  async function load(): Promise<Panel> {
    const loaded: Awaited<ReturnType<OpenedMember["load"]>>[] = [];
    for (const member of members) loaded.push(await member.load());
    const baselines = loaded.map(({ baseline }) => baseline);
    const twin = baselines.find(({ name }, index) => baselines.findIndex((other) => other.name === name) < index);
    if (twin) throw new PsifiError(`Two baselines are called "${twin.name}". Name your own with NAME=PATH.`);
    const versions = baselines.map(({ version }) => version);
    const version = PANELS.find((panel) => panel.members.join() === versions.join())?.version ?? versions.join("+");
    const recorded = baselineToRecord(version.split("+"));
    return {
      version,
      recorded,
      members: baselines,
      warnings: [...warnings, ...loaded.flatMap((each) => each.warnings)],
    };
  }
  return { members, load };
}

/** An LLM's labels and the user's own lexicons have no shipped counts, so only members with text can be used. */
function measurableMembers(
  opened: OpenedMember[],
  { signature }: MeasuringPlan,
): { members: OpenedMember[]; warnings: string[] } {
  const lacking = opened.filter(({ remedy, inputs }) => remedy && inputs.fingerprints.length === 0);
  if (!needsRecounting(signature) || lacking.length === 0) return { members: opened, warnings: [] };
  const members = opened.filter((member) => !lacking.includes(member));
  const remedies = lacking.map(({ remedy }) => remedy).join("; ");
  if (members.length > 0) {
    const used = listed(members.map(({ name }) => name));
    return {
      members,
      warnings: [`Scored against ${used} only. This run must measure each baseline's text, and ${remedies}.`],
    };
  }
  if (!isLlmLabeler(signature.labeler)) return { members: opened, warnings: [] };
  throw new PsifiError(`The same LLM must label the baseline too, and ${remedies}`);
}

/** Whether the shipped baselines have no counts for this signature. */
export function needsRecounting(signature: Signature): boolean {
  const shipped = METHODS.filter(({ countsAs }) => countsAs === methodNamed(signature.method).countsAs);
  const isCounted = (kind: MarkerKind): boolean => shipped.some(({ lexicons }) => lexicons[kind] === signature[kind]);
  return isLlmLabeler(signature.labeler) || !MARKER_KINDS.every(isCounted);
}

async function openShipped(
  shipped: ShippedBaseline,
  plan: MeasuringPlan,
  runOptions: MeasureOptions,
  needsText: boolean,
): Promise<OpenedMember> {
  const name = familyOf(shipped.version);
  const isStale = needsRecounting(plan.signature);
  const whole = isStale || needsText ? await baselineText(shipped.version) : undefined;
  const recounted = isStale ? whole?.map(({ id, messages }) => ({ id, messages })) : undefined;
  const inputs = await openInputs(recounted ? [{ name, conversations: recounted }] : []);
  const { patient, therapist, settingBy, profileBy, ...options } = runOptions;
  const closingTurns = shipped.cutFrom?.closingTurns ?? 0;
  const remedy = textRemedy(shipped);

  async function load(): ReturnType<OpenedMember["load"]> {
    const saved = await loadBaseline(shipped, plan.signature);
    // A download has no given labels.
    const labeler = plan.signature.labeler === "given" ? saved.signature.labeler : plan.signature.labeler;
    const recounting = { ...plan, signature: { ...plan.signature, labeler }, keep: [], sampleSize: 0 };
    const { settings, warnings } = await populationsOf(inputs, recounting, options);
    const { signature, conversations } = settings[0] ?? saved;
    const baseline = {
      name,
      signature,
      conversations: entriesBeforeClosing(conversations, closingTurns),
      version: shipped.version,
      about: aboutBaseline(shipped),
      text: whole ? textBeforeClosing(whole, closingTurns) : { remedy },
    };
    return { baseline, warnings };
  }
  return { name, inputs, options, remedy: whole ? undefined : remedy, load };
}

function openBaselineInput(input: Input): Promise<Opened> {
  if (typeof input === "string" && /^[\w-]*$/.test(input) && input !== "-" && !existsSync(input)) {
    const names = listed([...new Set([...PANELS, ...BASELINES].map(({ version }) => familyOf(version)))]);
    throw new PsifiError(`There is no baseline or file "${input}". The shipped baselines are ${names}.`);
  }
  return openInputs([input], "baseline");
}

/** The outside populations that may be used beside this panel: ESConv's terms must not come in by the back door. */
export async function loadPeopleElsewhere({ members }: Panel, signature: Signature): Promise<Population[]> {
  const isNonCommercial = (terms = ""): boolean => terms.includes("non-commercial");
  const mayBeNonCommercial = members.some(({ about }) => isNonCommercial(about?.terms));
  const usable = PEOPLE_ELSEWHERE.filter(
    (people) => mayBeNonCommercial || !isNonCommercial(aboutBaseline(people).terms),
  );
  return Promise.all(usable.map((people) => loadBaseline(people, signature)));
}
