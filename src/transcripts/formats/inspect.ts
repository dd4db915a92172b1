import type { FilePart } from "../batch.ts";
import { asText, type Fields, fieldAt, isFields, withoutFields } from "../fields.ts";
import { parseJsonDocument } from "../json/parse-json.ts";
import { requireFew } from "../limits.ts";
import type { Archive } from "./zip.ts";

const SAMPLE_ENTRY = /^samples\/.*_epoch_(\d+)\.json$/;

/** Inspect's `.eval` is a zip with a file a sample. Each goes on as a log of its own, under the run's header. */
export async function* inspectLogParts(archive: Archive): AsyncGenerator<FilePart> {
  // A run that was killed has no header yet.
  const start = archive.names.includes("header.json") ? "header.json" : "_journal/start.json";
  const header: Fields = { status: "started", ...Object(parseJsonDocument(await archive.read(start)).value) };
  const epochOf = (name: string): number => Number(SAMPLE_ENTRY.exec(name)?.[1]);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const names = archive.names
    .filter((name) => SAMPLE_ENTRY.test(name))
    .sort((a, b) => epochOf(a) - epochOf(b) || compare(a, b));
  const part = (samples: Uint8Array | string): FilePart => {
    const opening = `${JSON.stringify({ ...header, status: "success", samples: undefined }).slice(0, -1)},"samples":[`;
    return {
      kind: "json",
      container: "Inspect",
      data: Buffer.concat([opening, samples, "]}"].map((each) => Buffer.from(each))),
    };
  };
  for (const name of names) yield part(await archive.read(name));
  const unrun = unrunSamples(header, new Set(names.map((name) => name.slice("samples/".length, -".json".length))));
  if (unrun.length > 0) yield part(JSON.stringify(unrun).slice(1, -1));
}

export function isInspectLog({ names }: Archive): boolean {
  return (
    names.includes("_journal/start.json") ||
    (names.includes("header.json") && names.some((name) => SAMPLE_ENTRY.test(name)))
  );
}

/** The samples of an Inspect log, and a failed one for each that the run did not reach. */
export function inspectSamples(log: Fields): unknown[] | undefined {
  const { samples } = log;
  if (!Array.isArray(samples) || !isFields(samples[0]) || !Array.isArray(samples[0].messages)) return undefined;
  const run = new Set(samples.filter(isFields).map(({ id, epoch }) => `${asText(id)}_epoch_${asText(epoch)}`));
  return [...samples.map(withAttachments), ...unrunSamples(log, run)];
}

function unrunSamples(log: Fields, run: ReadonlySet<string>): Fields[] {
  const ids = fieldAt(log, "eval.dataset.sample_ids");
  if (log.status === "success" || !Array.isArray(ids)) return [];
  const epochs = Math.max(1, Number(asText(fieldAt(log, "eval.config.epochs"))) || 1);
  requireFew(ids.length * epochs, "rows", "the run");
  return Array.from({ length: epochs }, (_, index) => index + 1).flatMap((epoch) =>
    ids
      .filter((id) => !run.has(`${asText(id)}_epoch_${epoch}`))
      .map((id) => ({ id, epoch, input: "", messages: [], error: { message: "The run ended before this sample." } })),
  );
}

/** Inspect moves long texts into `attachments`, and its `events` repeat every message many times. */
function withAttachments(sample: unknown): unknown {
  if (!isFields(sample) || !Array.isArray(sample.messages)) return sample;
  const attachments: Fields = isFields(sample.attachments) ? sample.attachments : {};
  const resolve = (item: unknown, name: string): unknown => {
    if (!isFields(item)) return item;
    const value = item[name];
    if (Array.isArray(value) && name === "content")
      return { ...item, content: value.map((part) => resolve(part, "text")) };
    const id = typeof value === "string" ? /^attachment:\/\/(\w+)$/.exec(value)?.[1] : undefined;
    return id ? { ...item, [name]: Object.hasOwn(attachments, id) ? attachments[id] : undefined } : item;
  };
  const messages = sample.messages.map((message) => resolve(message, "content"));
  return { ...withoutFields(sample, ["attachments", "events"]), messages };
}
