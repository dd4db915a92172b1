import { type StoredFile, storeFiles } from "../corpus/download.ts";
import { baselineSource, termsOf } from "../corpus/sources.ts";
import type { Listener } from "../io/listener.ts";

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
  const terms = termsOf(name);
  options.onNotice?.(terms);
  const pinned = baselineSource(name).sources.flatMap((source) => source.files);
  return { kind: "corpus", schema: 1, name, terms, files: await storeFiles(pinned, options) };
}
