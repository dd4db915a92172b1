import { PsifiError } from "../io/errors.ts";
import { listed } from "../io/wording.ts";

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
  files: readonly PinnedFile[];
}

export interface BaselineSource {
  sources: readonly CorpusSource[];
  /** Keeps only the conversations whose emotion or problem holds this word. */
  about?: string;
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

export const BASELINE_NAMES = ["esconv-depression", "esconv", "annomi", "pooled"] as const;
export type BaselineName = (typeof BASELINE_NAMES)[number];

const BASELINES: Record<BaselineName, BaselineSource> = {
  "esconv-depression": { sources: [ESCONV], about: "depression" },
  esconv: { sources: [ESCONV] },
  annomi: { sources: [ANNOMI] },
  pooled: { sources: [ESCONV, ANNOMI] },
};

export function baselineSource(name: string): BaselineSource {
  if (Object.hasOwn(BASELINES, name)) return BASELINES[name as BaselineName];
  throw new PsifiError(`There is no baseline called "${name}". Choose ${listed(BASELINE_NAMES, "or")}.`);
}

/** The credit and terms of a baseline's text: a line for each corpus in it. */
export function termsOf(name: string): string {
  const { sources } = baselineSource(name);
  return sources.map(({ title, credit, terms }) => `${title}, by ${credit}. Terms: ${terms}.`).join("\n");
}
