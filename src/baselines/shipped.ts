import { existsSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { loadFingerprint } from "../fingerprint/file.ts";
import type { Population, TextRates } from "../fingerprint/population.ts";
import type { TurnArrays } from "../instruments/measurements.ts";
import type { Method } from "../instruments/methods/method.ts";
import { familyOf, findInstrument, instrumentNamed, methodNamed } from "../instruments/registry.ts";
import type { Signature } from "../instruments/signature.ts";
import { PsifiError } from "../io/errors.ts";
import { shippedPath } from "../io/installation.ts";
import type { Input } from "../transcripts/reading.ts";

export interface PinnedFile {
  name: string;
  url: string;
  sha256: string;
}

/** A public corpus, as its files stood at one commit. */
export interface CorpusSource {
  /** Names a conversation, from the id that it was read with and its place in the files. */
  idOf: (id: string, index: number) => string;
  title: string;
  credit: string;
  terms: string;
  /** None where the text cannot be fetched. */
  files: readonly PinnedFile[];
}

function onGitHub(folder: string, sums: Record<string, string>): PinnedFile[] {
  return Object.entries(sums).map(([name, sha256]) => ({
    name,
    url: `https://raw.githubusercontent.com/${folder}/${name}`,
    sha256,
  }));
}

const ESCONV: CorpusSource = {
  idOf: (_id, index) => `esconv-${index}`,
  title: "ESConv",
  credit: "Liu et al., ACL 2021 (thu-coai/Emotional-Support-Conversation), as reformatted in eatinghungry/FADO",
  terms: "CC BY-NC 4.0: non-commercial, for academic research use only",
  files: onGitHub("eatinghungry/FADO/72fae3f7d4a45b1808f8db6f90b6ae48df218bb1/_reformat", {
    "train.txt": "3479656501c3469a4ba1a70eda7f04621b02e39b01482515f5f254e0f14434d4",
    "valid.txt": "64a641ee1235bf70d809e0eb8789fb2302ffda57a1ee03048e33c9b588e50833",
    "test.txt": "0fcbe0d35e1a5c713572d01d1aaff65742475d8131de68357bb49e1449936a73",
  }),
};

const ANNOMI: CorpusSource = {
  idOf: (id) => `annomi-${id}`,
  title: "AnnoMI",
  credit: "Wu et al., ICASSP 2022 (uccollab/AnnoMI)",
  terms: "public domain according to its README at commit 126d985; later versions state no terms",
  files: onGitHub("uccollab/AnnoMI/42936645ec3857a9c84ab296a36a3c34b779ef49", {
    "AnnoMI-simple.csv": "b178db3b0b9858a0fa4ed670dabeccd63e975ba67e141d7ae16f2e8214f78e61",
  }),
};

const MIBOT = numbersOnly("MIBot", "Mahmood et al., arXiv 2505.17362 (cimhasgithub/MIBOT_ACL2025)", "CC BY-SA 4.0");

function numbersOnly(title: string, credit: string, terms: string): CorpusSource {
  return { idOf: (id) => id, title, credit, terms, files: [] };
}

export interface ShippedBaseline {
  /** The name in signatures. What a released version holds never changes. */
  version: string;
  people: string;
  sources: readonly CorpusSource[];
  /** Keeps only the conversations whose emotion or problem holds this word. */
  about?: string;
  /** The version whose files hold its counts, and how many turns to leave off the end of each conversation there. */
  cutFrom?: { version: string; closingTurns: number };
}

/** Newest version first, so that a plain name finds it. */
export const BASELINES: readonly ShippedBaseline[] = [
  {
    version: "esconv-depression-2",
    people:
      "Crowdworkers typing to a peer supporter about depression, without their goodbyes. Peer support, not clinical records.",
    sources: [ESCONV],
    about: "depression",
    cutFrom: { version: "esconv-depression-1", closingTurns: 3 },
  },
  {
    version: "mibot-1",
    people:
      "People who smoke, typing to a chatbot counsellor, without their goodbyes and button presses. A study, not clinical records.",
    sources: [MIBOT],
  },
  {
    version: "annomi-2",
    people:
      "Transcribed speech from counselling videos, mostly on alcohol and smoking, without the goodbyes. Demonstrations, not clinical records.",
    sources: [ANNOMI],
    cutFrom: { version: "annomi-1", closingTurns: 2 },
  },
  {
    version: "esconv-depression-1",
    people: "Crowdworkers typing to a peer supporter about depression. Peer support, not clinical records.",
    sources: [ESCONV],
    about: "depression",
  },
  {
    version: "esconv-1",
    people: "Crowdworkers typing to a peer supporter about any trouble. Peer support, not clinical records.",
    sources: [ESCONV],
  },
  {
    version: "annomi-1",
    people:
      "Transcribed speech from counselling videos, mostly on alcohol and smoking. Demonstrations, not clinical records.",
    sources: [ANNOMI],
  },
  {
    version: "pooled-1",
    people:
      "Typed peer support (esconv) and transcribed demonstrations (annomi) together, not clinical records. " +
      "Speech makes up more of the later turns.",
    sources: [ESCONV, ANNOMI],
  },
];

/** A setting is scored against the nearest of a panel's members. */
export const PANELS = [
  { version: "people-1", members: ["esconv-depression-2", "mibot-1", "annomi-2"] },
  { version: "commercial-1", members: ["mibot-1", "annomi-2"] },
];

/** People who are in no panel. Where they land shows what can fairly be asked of a simulator. */
export const PEOPLE_ELSEWHERE: readonly ShippedBaseline[] = [
  {
    version: "primock57-1",
    people: "People acting patients in consultations with a doctor, transcribed.",
    sources: [
      numbersOnly("PriMock57", "Papadopoulos Korfiatis et al., ACL 2022 (babylonhealth/primock57)", "CC BY 4.0"),
    ],
  },
  {
    version: "mindeval-people-1",
    people: "People typing to a chatbot in the part of a given profile.",
    sources: [numbersOnly("MindEval", "Sword Health, 2025 (SWORDHealth/mind-eval)", "MIT")],
  },
  {
    version: "esconv-other-topics-1",
    people: "A random 200 of the crowdworkers who typed to a peer supporter about anything but depression.",
    sources: [ESCONV],
  },
];

/** The shipped baselines behind a baseline's or a panel's name; none for any other name. */
export function shippedMembers(name: string, pinned?: readonly string[]): ShippedBaseline[] {
  const members = findInstrument(PANELS, name, pinned)?.members ?? [name];
  return members.flatMap((member) => findInstrument(BASELINES, member, pinned) ?? []);
}

export function baselineNamed(name: string): ShippedBaseline {
  return instrumentNamed("baseline", BASELINES, name);
}

export function aboutBaseline({ people, sources }: ShippedBaseline): About {
  return {
    people,
    credit: sources.map(({ title, credit }) => `${title}, by ${credit}.`).join(" "),
    terms: sources.map(({ title, terms }) => `${title}: ${terms}.`).join(" "),
  };
}

export function baselinePath({ version, cutFrom }: ShippedBaseline, method: Method): string {
  return shippedPath(`corpora/baselines/${cutFrom?.version ?? version}.${method.countsAs}.jsonl.gz`);
}

/** The file of the arrays that one part of a signature makes, by conversation. A lexicon's depend on the method too. */
export function arraysPath({ version, cutFrom }: ShippedBaseline, signature: Signature, part: string): string {
  const counting = part === "labeler" || part === "habits" ? "" : `${methodNamed(signature.method).countsAs}.`;
  return shippedPath(`corpora/baselines/${cutFrom?.version ?? version}.${counting}${signature[part]}.json.gz`);
}

/** A baseline as near to `wanted` as ships: its fingerprint, with the arrays of other instruments in place of its own. */
export async function loadBaseline(baseline: ShippedBaseline, wanted: Signature): Promise<Population> {
  const [saved] = (await loadFingerprint(baselinePath(baseline, methodNamed(wanted.method)))).settings;
  const signature: Signature = { ...saved.signature, method: wanted.method };
  for (const part of Object.keys(wanted)) {
    const path = arraysPath(baseline, wanted, part);
    if (wanted[part] === signature[part] || !existsSync(path)) continue;
    const arrays: Record<string, TurnArrays> = JSON.parse(gunzipSync(readFileSync(path)).toString());
    for (const { id, turns } of saved.conversations) Object.assign(turns, arrays[id]);
    signature[part] = wanted[part];
  }
  return { name: saved.name, signature, conversations: saved.conversations };
}

/** What a released version measures never changes. */
const TEXT_RATES_VERSION = "text-rates-1";

export interface TextRatesFile {
  kind: "text-rates";
  schema: 1;
  /** The rates over the first turn, the first two, and so on. */
  byTurns: TextRates[];
}

export function textRatesPath(baselineVersion: string): string {
  return shippedPath(`corpora/baselines/${baselineVersion}.${TEXT_RATES_VERSION}.json`);
}

export function loadTextRates(baselineVersion: string): TextRatesFile {
  const path = textRatesPath(baselineVersion);
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (cause) {
    throw new PsifiError(`${path}: cannot read the baseline's rates (${(cause as Error).message}). Reinstall psifi.`);
  }
}

/** What a snapshot records in place of a baseline that does not ship with psifi. */
export const OWN_BASELINE = "own";

/** Splits `a,b`, but not a file's name that has a comma, nor a glob's `{a,b}`. */
export function panelParts(asked: Input | readonly Input[]): Input[] {
  return [asked]
    .flat()
    .flatMap((input): Input[] =>
      typeof input === "string" && !existsSync(input)
        ? input.split(/,(?![^{]*\})/).map((part) => part.trim())
        : [input],
    );
}

/** What a snapshot records of the baseline asked for: the shipped versions, by which it can be found again. */
export function baselineToRecord(asked: Input | readonly Input[], pinned?: readonly string[]): string {
  const versions = panelParts(asked).map((part) =>
    typeof part === "string" ? findInstrument([...PANELS, ...BASELINES], part, pinned)?.version : undefined,
  );
  return versions.includes(undefined) ? OWN_BASELINE : versions.join();
}

/** Who a shipped baseline's people are, whom to credit, and on what terms. */
export interface About {
  people: string;
  credit: string;
  terms: string;
}

export function canFetchText({ sources }: ShippedBaseline): boolean {
  return sources.every(({ files }) => files.length > 0);
}

/** Why a shipped baseline has no text here, and how to get it if there is a way. */
export function textRemedy(baseline: ShippedBaseline): string {
  const name = familyOf(baseline.version);
  return canFetchText(baseline)
    ? `${name} ships without its text: psifi corpus get ${name}`
    : `${name} ships as numbers only, since no public file has just the participants whom its licence covers`;
}
