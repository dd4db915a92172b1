import { shortHash, sumOfHashes } from "../fingerprint/hash.ts";
import { byContent, type Population } from "../fingerprint/population.ts";
import { drawSample, excerptsOf } from "../fingerprint/sample.ts";
import { PsifiError } from "../io/errors.ts";
import { addNotes, readWarnings } from "../transcripts/read.ts";
import type { Source } from "../transcripts/reading.ts";
import type { MeasuredPart } from "./measure-batch.ts";
import type { Plan } from "./plan.ts";

/** Gathers measured batches into populations. */
export class Collector {
  readonly highestLots = new Map<string, string>();
  private readonly settings = new Map<string, MeasuredPart & { source: Source }>();

  constructor(private readonly plan: Plan) {}

  add(source: Source, part: MeasuredPart): void {
    let whole = this.settings.get(part.name);
    if (!whole) {
      whole = { ...part, source };
      this.settings.set(part.name, whole);
    } else if (whole.source !== source) {
      throw new PsifiError(
        `"${whole.source.name}" and "${source.name}" both hold a setting called "${part.name}". Put them in one ` +
          "folder to pool them, or add a field to --setting-by that tells them apart.",
      );
    } else {
      for (const entry of part.entries) whole.entries.push(entry);
      whole.excerpts.push(...part.excerpts);
      whole.notes = addNotes(whole.notes, part.notes);
      whole.read += part.read;
      whole.readHash = sumOfHashes([whole.readHash, part.readHash]);
    }
    const sample = drawSample(whole.excerpts, this.plan.sampleSize);
    whole.excerpts = excerptsOf(sample);
    const last = sample.random[this.plan.sampleSize - 1];
    if (last) this.highestLots.set(part.name, last.lot);
  }

  /** What reading saw that belongs to no setting with conversations. */
  get warnings(): string[] {
    const empty = [...this.settings.values()].filter((setting) => setting.read === 0);
    return empty.flatMap(({ name, notes }) => readWarnings(name, notes));
  }

  /** A hash of all that was read, the same in every shard. */
  get inputHash(): string {
    return sumOfHashes([...this.settings.values()].map(({ name, readHash }) => shortHash(`${readHash} ${name}`)));
  }

  populationsOf(source: Source): Population[] {
    const settings = [...this.settings.values()].filter((setting) => setting.source === source);
    if (settings.every((setting) => setting.read === 0)) {
      const seen = settings.flatMap(({ name, notes }) => readWarnings(name, notes));
      const where = source.files.length === 1 && source.files[0] !== "-" ? source.files[0] : `"${source.name}"`;
      throw new PsifiError([`${where} holds no conversation with a patient turn.`, ...seen].join("\n"));
    }
    return settings
      .filter((setting) => setting.read > 0)
      .map(({ name, entries, excerpts, notes }) => ({
        name,
        signature: this.plan.signature,
        conversations: entries.sort(byContent),
        sample: drawSample(excerpts, this.plan.sampleSize),
        notes,
      }));
  }
}
