import fc from "fast-check";
import { expect, test } from "vitest";
import { PsifiError } from "../../src/io/errors.ts";
import { readSettings } from "../../src/transcripts/read.ts";
import { readTable } from "../../src/transcripts/tables/read-table.ts";
import { scratch } from "./scratch.ts";
import { corpus, FILE_NAMES, FORMATS, options, SINGLE } from "./writers.ts";

const { save } = scratch();

test.each(Object.keys(FORMATS))("%s: what is written is read back", async (format) => {
  const property = fc.asyncProperty(corpus, async (all) => {
    const [{ conversations }] = await readSettings(
      [save(FILE_NAMES[format] ?? "written", await FORMATS[format](all))],
      options,
    );
    // To an XML parser, U+2028 is a line feed.
    const expected = format.startsWith("Word") ? JSON.parse(JSON.stringify(all).replaceAll("\u2028", "\\n")) : all;
    expect(conversations.map(({ messages }) => messages)).toEqual(SINGLE.includes(format) ? all.slice(0, 1) : expected);
  });
  await fc.assert(property, { seed: 3, numRuns: 20 });
});

const edit = fc.record({
  at: fc.nat(),
  removed: fc.constantFrom(0, 1, 5, 1e6),
  inserted: fc.uint8Array({ maxLength: 3 }),
});

test.each(Object.keys(FORMATS))("%s: damage gives a message or conversations, never a crash", async (format) => {
  const property = fc.asyncProperty(
    corpus,
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    fc.boolean(),
    async (all, edits, skipInvalid) => {
      let bytes = Buffer.from(await FORMATS[format](all));
      for (const { at, removed, inserted } of edits) {
        const start = at % (bytes.length + 1);
        bytes = Buffer.concat([bytes.subarray(0, start), inserted, bytes.subarray(start + removed)]);
      }
      const path = save("damaged", bytes);
      for (const read of [() => readSettings([path], { ...options, skipInvalid }), () => readTable(path)]) {
        await read().catch((error) => {
          if (!(error instanceof PsifiError)) throw error;
          expect(error.message).toContain("damaged");
        });
      }
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 20 });
});
