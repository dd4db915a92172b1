import { sum } from "simple-statistics";
import { formatSignature } from "../instruments/signature.ts";
import { PsifiError } from "../io/errors.ts";
import { compareText, groupedInOrder } from "../io/grouping.ts";
import { listed } from "../io/wording.ts";
import { byContent, contentHash, type Fingerprint, type Population } from "./population.ts";

/** A fingerprint, and what to call it in a message. */
export interface FingerprintPart {
  origin: string;
  fingerprint: Fingerprint;
}

/** Joins parts measured alike, pooling settings of one name. Shards must be all the shards of one run, each once. */
export function mergeFingerprints(parts: readonly FingerprintPart[]): Fingerprint {
  const [first] = parts;
  const signature = formatSignature(first.fingerprint.signature);
  for (const { origin, fingerprint } of parts) {
    if (formatSignature(fingerprint.signature) === signature) continue;
    throw new PsifiError(
      `${first.origin} and ${origin} were measured differently, and cannot be merged:\n` +
        `  ${signature}\n  ${formatSignature(fingerprint.signature)}`,
    );
  }
  if (parts.some((part) => part.fingerprint.shard)) requireEveryShard(parts);

  const settings = new Map<string, Population>();
  const origins = new Map<string, string>();
  for (const { origin, fingerprint } of parts) {
    for (const setting of fingerprint.settings) {
      const content = `${contentHash(setting.conversations)} ${setting.name}`;
      if (origins.has(content) && setting.conversations.length > 0) {
        throw new PsifiError(`${origins.get(content)} and ${origin} hold the same conversations of "${setting.name}".`);
      }
      origins.set(content, origin);
      const earlier = settings.get(setting.name);
      settings.set(setting.name, earlier ? pooledPopulation(setting.name, [earlier, setting]) : setting);
    }
  }
  const { baseline, signature: parsed } = first.fingerprint;
  return { signature: parsed, baseline, settings: [...settings.values()].sort((a, b) => compareText(a.name, b.name)) };
}

/** Several populations, measured alike, as one. */
export function pooledPopulation(name: string, populations: readonly Population[]): Population {
  const conversations = populations.flatMap((population) => population.conversations).sort(byContent);
  const { signature, file } = populations[0];
  return { name, signature, conversations, lost: pooledLosses(populations), file };
}

/** Undefined only if no part kept an account: what the others lost must not be forgotten. */
function pooledLosses(populations: readonly Population[]): Population["lost"] {
  if (populations.every(({ lost }) => !lost)) return undefined;
  const counts = groupedInOrder(
    populations.flatMap(({ lost = {} }) => Object.entries(lost)),
    ([cause]) => cause,
  );
  return Object.fromEntries([...counts].map(([cause, parts]) => [cause, sum(parts.map(([, count]) => count))]));
}

function requireEveryShard(parts: readonly FingerprintPart[]): void {
  const model = parts.find((part) => part.fingerprint.shard) as FingerprintPart;
  const { count, input } = model.fingerprint.shard as NonNullable<Fingerprint["shard"]>;
  const seen = new Map<number, string>();
  for (const { origin, fingerprint } of parts) {
    const { shard } = fingerprint;
    if (!shard)
      throw new PsifiError(`${model.origin} is a shard and ${origin} is not. Merge the shards by themselves.`);
    if (shard.count !== count) {
      throw new PsifiError(`${model.origin} is one of ${count} shards, and ${origin} one of ${shard.count}.`);
    }
    if (shard.input !== input) throw new PsifiError(`${model.origin} and ${origin} are shards of different inputs.`);
    if (seen.has(shard.index)) {
      throw new PsifiError(`Shard ${shard.index}/${count} is repeated: ${seen.get(shard.index)} and ${origin}.`);
    }
    seen.set(shard.index, origin);
  }
  const missing = Array.from({ length: count }, (_, index) => index + 1).filter((index) => !seen.has(index));
  if (missing.length > 0) {
    const names = listed(missing.map((index) => `${index}/${count}`));
    throw new PsifiError(
      `${missing.length > 1 ? `Shards ${names} are` : `Shard ${names} is`} missing. Give every shard.`,
    );
  }
}
