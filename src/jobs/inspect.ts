import { type InspectedSetting, inspectSetting } from "../fingerprint/inspection.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import type { Listener } from "../io/listener.ts";
import { requireKnownNames } from "../transcripts/read.ts";
import type { Input, ReadOptions } from "../transcripts/reading.ts";
import { openInputs, populationsOf, sourcesOf } from "./inputs.ts";
import { asList } from "./options.ts";
import { planMeasuring } from "./plan.ts";

export interface InspectOptions extends ReadOptions, Listener {}

export interface InspectResult {
  kind: "inspection";
  schema: 1;
  settings: InspectedSetting[];
  warnings: string[];
}

/** Shows what was read, as whom, and what was dropped. */
export async function inspect(inputs: Input | readonly Input[], options: InspectOptions = {}): Promise<InspectResult> {
  const opened = await openInputs(asList(inputs));
  requireKnownNames(sourcesOf(opened), options);
  const saved = opened.fingerprints[0]?.parts[0].fingerprint.signature;
  const plan = { ...(await planMeasuring({ labeler: "given" }, saved)), sampleSize: 1 };
  const { settings, warnings } = await populationsOf(opened, plan, options);
  return {
    kind: "inspection",
    schema: 1,
    settings: settings.map(inspectSetting),
    warnings: [...warnings, ...settings.flatMap(populationWarnings)],
  };
}
