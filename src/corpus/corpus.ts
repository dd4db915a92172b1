import { baselineText, type StoredFile, storeFiles } from "../baselines/download.ts";
import type { About } from "../baselines/shipped.ts";
import { aboutBaseline, BASELINES, baselineNamed, loadBaseline } from "../baselines/shipped.ts";
import { countTurns } from "../fingerprint/population.ts";
import type { MethodName } from "../instruments/methods/method.ts";
import { familyOf, METHODS } from "../instruments/registry.ts";
import type { Listener } from "../io/listener.ts";
import { counted } from "../io/wording.ts";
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
}

/** The human baselines that ship with psifi. */
export async function listCorpora(): Promise<CorpusList> {
  const baselines = BASELINES.map(async (baseline): Promise<CorpusEntry> => {
    const name = familyOf(baseline.version);
    const { conversations } = await loadBaseline(baseline, { method: METHODS[0].version });
    return {
      name,
      version: baseline.version,
      conversations: conversations.length,
      patientTurns: countTurns(conversations),
      ...aboutBaseline(baseline),
      defaultFor: METHODS.filter((method) => method.baseline === name).map(
        ({ version }) => familyOf(version) as MethodName,
      ),
      hasText: (await baselineText(name)) !== undefined,
    };
  });
  return { kind: "corpus-list", schema: 1, baselines: await Promise.all(baselines) };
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
  const { sources } = baselineNamed(name);
  const terms = sources.map((source) => `${source.title}, by ${source.credit}. Terms: ${source.terms}.`).join("\n");
  options.onNotice?.(terms);
  const pinned = sources.flatMap((source) => source.files);
  return { kind: "corpus", schema: 1, name, terms, files: await storeFiles(pinned, options) };
}

const CHOOSING =
  "Speech and typing differ as much as people and simulators do, so choose the people whom your patients should " +
  "resemble. For commercial work, use --baseline annomi or your own transcripts: --baseline PATH.";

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
    .map((method) => (method === "standard" ? " (default)" : ` (default under ${method})`))
    .join("");
  return [
    `${name}${role}: ${counted(conversations, "conversation")}, ${counted(patientTurns, "patient turn")}`,
    paragraph(people, "  People  "),
    paragraph(credit, "  Credit  "),
    paragraph(terms, "  Terms   "),
    paragraph(hasText ? "in your cache" : `not needed for scores; psifi corpus get ${name} fetches it`, "  Text    "),
  ].join("\n");
}

function paragraph(text: string, lead: string): string {
  return wrap(text, lead, process.stdout.columns);
}

export function renderCorpora({ baselines }: CorpusList): string {
  return [...baselines.map(describe), paragraph(CHOOSING, "")].join("\n\n");
}
