import { baselineText, type StoredFile, storeFiles } from "../baselines/download.ts";
import { entriesBeforeClosing } from "../baselines/member.ts";
import type { About } from "../baselines/shipped.ts";
import {
  aboutBaseline,
  BASELINES,
  baselineNamed,
  canFetchText,
  loadBaseline,
  PANELS,
  shippedMembers,
  textRemedy,
} from "../baselines/shipped.ts";
import { countTurns } from "../fingerprint/population.ts";
import type { MethodName } from "../instruments/methods/method.ts";
import { familyOf, findInstrument, METHODS } from "../instruments/registry.ts";
import { PsifiError } from "../io/errors.ts";
import type { Listener } from "../io/listener.ts";
import { counted, listed } from "../io/wording.ts";
import { wrap } from "../render/terminal.ts";

export interface CorpusEntry extends About {
  name: string;
  version: string;
  conversations: number;
  patientTurns: number;
  defaultFor: MethodName[];
  /** Whether `corpus get` has fetched its text. */
  hasText: boolean;
}

export interface CorpusList {
  kind: "corpus-list";
  schema: 1;
  baselines: CorpusEntry[];
  panels: { name: string; version: string; members: string[] }[];
}

/** The human baselines that ship with psifi, each in its newest version. */
export async function listCorpora(): Promise<CorpusList> {
  const names = [...new Set(BASELINES.map(({ version }) => familyOf(version)))];
  const baselines = names.map(async (name): Promise<CorpusEntry> => {
    const baseline = baselineNamed(name);
    const saved = await loadBaseline(baseline, { method: METHODS[0].version });
    const conversations = entriesBeforeClosing(saved.conversations, baseline.cutFrom?.closingTurns ?? 0);
    const defaults = METHODS.filter((method) => shippedMembers(method.baseline, method.keeps).includes(baseline));
    return {
      name,
      version: baseline.version,
      conversations: conversations.length,
      patientTurns: countTurns(conversations),
      ...aboutBaseline(baseline),
      defaultFor: defaults.map(({ version }) => familyOf(version) as MethodName),
      hasText: (await baselineText(name)) !== undefined,
    };
  });
  const panels = PANELS.map((panel) => ({ name: familyOf(panel.version), ...panel }));
  return { kind: "corpus-list", schema: 1, baselines: await Promise.all(baselines), panels };
}

export interface GetCorpusOptions extends Listener {
  /** A file, or a folder to search, to use in place of a download. */
  from?: string;
}

export interface CorpusResult {
  kind: "corpus";
  schema: 1;
  name: string;
  terms: string;
  files: StoredFile[];
}

/** Gives notice of a baseline's terms, then puts its text in the user's cache. */
export async function getCorpus(name: string, options: GetCorpusOptions = {}): Promise<CorpusResult> {
  const members = findInstrument(PANELS, name) ? shippedMembers(name) : [baselineNamed(name)];
  const [fetchable, others] = [true, false].map((wanted) => members.filter((each) => canFetchText(each) === wanted));
  if (fetchable.length === 0) throw new PsifiError(`${textRemedy(others[0])}.`);
  for (const baseline of others) options.onNotice?.(`${textRemedy(baseline)}.`);
  const sources = fetchable.flatMap((baseline) => baseline.sources);
  const terms = sources.map((source) => `${source.title}, by ${source.credit}. Terms: ${source.terms}.`).join("\n");
  options.onNotice?.(terms);
  const pinned = sources.flatMap((source) => source.files);
  return { kind: "corpus", schema: 1, name, terms, files: await storeFiles(pinned, options) };
}

const CHOOSING =
  "A setting is scored against the nearest member of a panel, and the default panel is people. For commercial work, " +
  "use --baseline commercial or your own transcripts: --baseline PATH. --baseline a,b makes a panel of any.";

function describe({
  name,
  conversations,
  patientTurns,
  people,
  credit,
  terms,
  defaultFor,
  hasText,
}: CorpusEntry): string {
  const role = defaultFor
    .map((method) => (method === "standard" ? " (in the default panel)" : ` (default under ${method})`))
    .join("");
  return [
    `${name}${role}: ${counted(conversations, "conversation")}, ${counted(patientTurns, "patient turn")}`,
    paragraph(people, "  People  "),
    paragraph(credit, "  Credit  "),
    paragraph(terms, "  Terms   "),
    paragraph(hasText ? "in your cache" : `not needed for scores. ${textRemedy(baselineNamed(name))}`, "  Text    "),
  ].join("\n");
}

function paragraph(text: string, lead: string): string {
  return wrap(text, lead, process.stdout.columns);
}

export function renderCorpora({ baselines, panels }: CorpusList): string {
  const panelLines = panels.map(({ name, members }) => `Panel ${name}: ${listed(members.map(familyOf))}`);
  return [...baselines.map(describe), panelLines.join("\n"), paragraph(CHOOSING, "")].join("\n\n");
}
