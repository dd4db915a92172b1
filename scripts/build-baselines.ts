import { existsSync } from "node:fs";
import { baselineText } from "../src/baselines/download.ts";
import { BASELINES, baselinePath } from "../src/baselines/shipped.ts";
import { getCorpus } from "../src/corpus/corpus.ts";
import type { MethodName } from "../src/instruments/methods/method.ts";
import { familyOf, METHODS } from "../src/instruments/registry.ts";
import { fingerprint } from "../src/snapshot/snapshot.ts";

/** Builds what corpora/baselines/ lacks, from the public corpora: `npm run baselines [-- FOLDER_WITH_COPIES]`. */
for (const baseline of BASELINES) {
  const name = familyOf(baseline.version);
  await getCorpus(name, { from: process.argv[2] });
  const conversations = (await baselineText(name))?.map(({ id, messages }) => ({ id, messages })) ?? [];
  for (const method of METHODS) {
    const save = baselinePath(baseline, method);
    if (!existsSync(save))
      await fingerprint({ name, conversations }, { method: method.version as MethodName, save, jobs: 1 });
  }
}
