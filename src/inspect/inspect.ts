import { median, sum } from "simple-statistics";
import { firstFingerprint, openInputs, populationsOf, sourcesOf } from "../fingerprint/inputs.ts";
import { asList, planMeasuring } from "../fingerprint/plan.ts";
import { countTurns, type Population } from "../fingerprint/population.ts";
import { populationWarnings } from "../fingerprint/warnings.ts";
import { formatSignature } from "../instruments/signature.ts";
import type { Listener } from "../io/listener.ts";
import type { Message } from "../transcripts/conversation.ts";
import { emptyNotes, requireKnownNames } from "../transcripts/read.ts";
import type { Input, ReadNotes, ReadOptions } from "../transcripts/reading.ts";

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
  const plan = { ...(await planMeasuring({ labeler: "given" }, firstFingerprint(opened))), sampleSize: 1 };
  const { settings, warnings } = await populationsOf(opened, plan, options);
  return {
    kind: "inspection",
    schema: 1,
    settings: settings.map(inspectSetting),
    warnings: [...warnings, ...settings.flatMap(populationWarnings)],
  };
}

export interface InspectedSetting extends ReadNotes {
  name: string;
  conversations: number;
  patientTurns: number;
  patientWords: number;
  turnsPerConversation: { least: number; median: number; most: number };
  profiles: number;
  /** Of each conversation's first 40 turns, those that came with a label. */
  labelledTurns: number;
  /** For a fingerprint, what it was measured with. */
  signature: string | null;
  /** How one conversation opens; null for a fingerprint, which has no text. */
  example: { id: string; messages: Message[] } | null;
}

const EXAMPLE_MESSAGES = 4;

function inspectSetting({ name, conversations, notes, sample, signature }: Population): InspectedSetting {
  const lengths = conversations.map((entry) => entry.patientTurns).sort((a, b) => a - b);
  const example = sample?.random[0].conversation;
  return {
    name,
    conversations: conversations.length,
    patientTurns: countTurns(conversations),
    patientWords: sum(conversations.map((entry) => entry.words)),
    turnsPerConversation: { least: lengths[0], median: median(lengths), most: lengths[lengths.length - 1] },
    profiles: new Set(conversations.flatMap((entry) => entry.profile ?? [])).size,
    labelledTurns: sum(conversations.map(({ turns }) => turns.nep?.filter((label) => label !== null).length ?? 0)),
    ...(notes ?? { ...emptyNotes(), formats: { fingerprint: conversations.length } }),
    signature: notes ? null : formatSignature(signature),
    example: example ? { id: example.id, messages: example.messages.slice(0, EXAMPLE_MESSAGES) } : null,
  };
}
