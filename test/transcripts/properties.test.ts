import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { PsifiError } from "../../src/io/errors.ts";
import { readSettings } from "../../src/transcripts/read.ts";
import { readTable } from "../../src/transcripts/tables/read-table.ts";
import { jsonLines, scratch } from "./scratch.ts";

const { save } = scratch();

const WORDS = [
  "tired",
  "None",
  "42",
  "café",
  "I’m",
  '"no"',
  '"',
  "a,b",
  "x;y",
  "at 3:30",
  "\\",
  "{",
  "[um]",
  "😔",
  "NaN",
];
const words = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 5 }).map((each) => each.join(" "));
const content = fc
  .tuple(words, fc.option(fc.tuple(fc.constantFrom("\n", "\n\n", "\t", "\u2028"), words)))
  .map(([first, rest]) => (rest ? `${first}${rest[0]}so ${rest[1]}` : first));
const conversation = fc
  .tuple(fc.boolean(), fc.array(content, { minLength: 2, maxLength: 6 }))
  .map(([patientFirst, texts]) =>
    texts.map((text, index) => ({ role: (index % 2 === 0) === patientFirst ? "patient" : "therapist", content: text })),
  );
const corpus = fc.array(conversation, { minLength: 1, maxLength: 4 });

const recast = (messages, patient, therapist, shape = (role, text) => ({ role, content: text })) =>
  messages.map(({ role, content }) => shape(role === "patient" ? patient : therapist, content));
const chat = (messages) => recast(messages, "assistant", "user");
const indented = (value) => JSON.stringify(value, null, 2);
const HEADER = ["conversation_id", "turn", "speaker", "text"];
/** Interleaved, and with each conversation's last turn first. */
const rows = (all) =>
  all
    .flatMap((messages, id) => messages.map(({ role, content }, turn) => [id, turn + 8, role, content]).reverse())
    .sort((a, b) => all[a[0]].length - a[1] - (all[b[0]].length - b[1]));
const objects = (all) => rows(all).map((row) => Object.fromEntries(HEADER.map((name, index) => [name, row[index]])));
const parquet = (names, table) =>
  Buffer.from(
    parquetWriteBuffer({ columnData: names.map((name, at) => ({ name, data: table.map((row) => row[at]) })) }),
  );
const labelled = (all, label) =>
  all.map((messages, id) => `## Case ${id}\n\n${messages.map(label).join("\n\n")}\n`).join("\n");

const FORMATS = {
  native: (all) => jsonLines(all.map((messages) => ({ messages }))),
  gzipped: (all) => gzipSync(FORMATS.native(all)),
  "UTF-16 JSON Lines": (all) => iconv.encode(FORMATS.native(all), "utf16-be", { addBOM: true }),
  "bare lists": (all) => jsonLines(all.map(chat)),
  "content parts": (all) =>
    indented(
      all.map((each) => ({
        messages: recast(each, "assistant", "user", (role, text) => ({ role, content: [{ type: "text", text }] })),
      })),
    ),
  ShareGPT: (all) =>
    JSON.stringify(
      all.map((each) => ({ conversations: recast(each, "gpt", "human", (from, value) => ({ from, value })) })),
    ),
  ESConv: (all) =>
    jsonLines(
      all.map((each) => ({
        emotion_type: "",
        problem_type: "",
        dialog: recast(each, "usr", "sys", (speaker, text) => ({ text, speaker })),
      })),
    ),
  MindEval: (all) =>
    jsonLines(all.map((each) => ({ member_profile: "A", interaction: recast(each, "user", "assistant") }))),
  EmoAgent: (all) => indented(all.map((each) => ({ initial_test_score: {}, chat_history: chat(each) }))),
  PatientHub: (all) =>
    indented(all.map((each) => ({ profile: {}, messages: recast(each, "Client", "Therapist"), num_turns: 1 }))),
  Inspect: (all) =>
    indented({ eval: {}, samples: all.map((each, id) => ({ id, epoch: 1, input: "", messages: chat(each) })) }),
  promptfoo: (all) =>
    indented({ results: { results: all.map((each) => ({ response: { metadata: { messages: chat(each) } } })) } }),
  "PSI-Bench Parquet": (all) =>
    parquet(
      ["psi", "backend_llm", "session_id", "messages"],
      all.map((each, id) => ["a", "b", id, JSON.stringify(chat(each))]),
    ),
  CSV: (all) => stringify([HEADER, ...rows(all)]),
  "CSV from Excel": (all) =>
    `\uFEFFTitle;;;\r\n${stringify([HEADER, ...rows(all)], { delimiter: ";" }).replaceAll("\n", "\r\n")}`,
  "UTF-16 TSV": (all) =>
    iconv.encode(stringify([HEADER, ...rows(all)], { delimiter: "\t" }), "utf16-le", { addBOM: true }),
  "JSON Lines rows": (all) => jsonLines(objects(all)),
  "JSON rows": (all) => indented(objects(all)),
  "Parquet rows": (all) => parquet(HEADER, rows(all)),
  xlsx: (all) => writeWorkbook([HEADER, ...rows(all)]).toBuffer(),
  text: (all) => labelled(all, ({ role, content }, turn) => `[00:0${turn}] ${role[0].toUpperCase()}: ${content}`),
  Markdown: (all) =>
    labelled(
      all,
      ({ role, content }, turn) => `${turn + 1}. **${role === "patient" ? "Alex" : "Therapist"}:** ${content}`,
    ),
};
const options = { patient: ["assistant", "gpt"] };

test.each(Object.keys(FORMATS))("%s: what is written is read back, whatever the file is called", async (format) => {
  const property = fc.asyncProperty(corpus, async (all) => {
    const [{ conversations }] = await readSettings([save("written", await FORMATS[format](all))], options);
    expect(conversations.map(({ messages }) => messages)).toEqual(all);
  });
  await fc.assert(property, { seed: 3, numRuns: 25 });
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
  await fc.assert(property, { seed: 3, numRuns: 40 });
});
