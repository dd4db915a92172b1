import { stringify } from "csv-stringify/sync";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { CLEAN, reader, TALKS } from "./talks.ts";

const { read, said } = reader();

/** A row for each message of the two talks, with the columns that `more` gives it. */
const table = (more, order = (rows) => rows) => {
  let index = 0;
  const rows = TALKS.flatMap((talk, id) =>
    talk.map(([speaker, text], turn) => ({ ...more({ id, turn, index: index++, text }), speaker, text })),
  );
  return stringify(order(rows), { header: true });
};
const RANDOM = [7319, 1182, 9044, 2509, 5660, 3427, 4801, 8273, 1936, 6592];
const clock = (index) => `2025-03-10 09:${10 + index}:00`;
const byText = (rows) => rows.toSorted((a, b) => (a.text < b.text ? -1 : 1));

test.each([
  ["a random message_id", table(({ id, index }) => ({ session: id, message_id: RANDOM[index] }))],
  ["a random utterance_id", table(({ id, index }) => ({ session: id, utterance_id: `u${RANDOM[index]}` }))],
  ["a hexadecimal turn_id", table(({ id, index }) => ({ session: id, turn_id: `a${RANDOM[index].toString(16)}` }))],
  ["a chat_id for each message", table(({ id, index }) => ({ session_id: id, chat_id: RANDOM[index] }))],
  ["an id like a numbered one", table(({ id, index }) => ({ id: `${RANDOM[index]}_1`, encounter: id }))],
  ["counted ids, shuffled", table(({ id, index }) => ({ session: id, message_id: index + 40 }), byText)],
  [
    "random ids, shuffled, with times",
    table(({ id, index }) => ({ session: id, message_id: RANDOM[index], created_at: clock(index) }), byText),
  ],
  ["visit_no", table(({ id }) => ({ visit_no: id + 1 }))],
  ["visits of one patient", table(({ id }) => ({ patient_id: "p1", Visit: id + 1 }))],
  ["an unknown column of codes", table(({ id }) => ({ kennung: `K-${id}7` }))],
  ["an unknown column with turns that start again", table(({ id, turn }) => ({ kennung: "ab"[id], turn }))],
  ["a name that only begins as a phase's does", table(({ id }) => ({ participant_code: `P0${id}` }))],
  ...["annotator", "start_time", "utterance_id"].map((column) => [
    `a turn repeated under a new ${column}`,
    table(
      ({ id }) => ({ session: id }),
      (rows) =>
        rows
          .flatMap((row) => [row, row])
          .map((row, at) => ({ ...row, id: at, [column]: column === "annotator" ? at % 2 : at })),
    ),
  ]),
  ["a model that takes over", table(({ id, turn }) => ({ session: id, turn, model: turn < 2 ? "a" : "b" }))],
  ["a model that takes over in mid-exchange", table(({ id, turn }) => ({ session: id, model: turn < 3 ? "a" : "b" }))],
  [
    "a model that takes over, with times",
    table(({ id, turn, index }) => ({ session: id, model: turn < 2 ? "a" : "b", timestamp: clock(index) })),
  ],
  ["one id run with two models", table(({ id, turn }) => ({ session: 1, turn, model: "ab"[id] }))],
  [
    "a turn repeated for each unit",
    table(
      ({ id }) => ({ session: id }),
      (rows) => rows.flatMap((row) => ["first", "second"].map((code) => ({ ...row, code, unit: row.text }))),
    ).replaceAll(
      /second,(.*)/g,
      (_, unit) => `second,${unit.slice(0, unit.lastIndexOf(" "))}${unit[0] === '"' ? '"' : ""}`,
    ),
  ],
  [
    "a turn repeated for each coder",
    table(
      ({ id, turn }) => ({ session: id, turn }),
      (rows) => ["x", "y"].flatMap((coder) => rows.map((row) => ({ ...row, coder }))),
    ),
  ],
  [
    "an abandoned reply",
    table(
      ({ id, turn, index }) => ({ session: id, id: `m${index}`, parent_id: turn ? `m${index - 1}` : "" }),
      (rows) => rows.toSpliced(3, 0, { ...rows[3], id: "old", text: "A first try." }),
    ),
  ],
  [
    "transcribers' tags",
    table(
      ({ id }) => ({ session: id }),
      (rows) =>
        rows.map((row) => ({
          ...row,
          text: `<clears throat> ${row.text} <Deep_Breath> <phone rings> <inaudible 00:12> [scrubbed_entry]`,
        })),
    ),
  ],
  [
    "Windows-1252",
    iconv.encode(
      table(({ id }) => ({ session: id })),
      "cp1252",
    ),
  ],
])("a table with %s gives the clean conversations", async (_, content) => {
  expect((await said("table.csv", content)).sort()).toEqual(CLEAN.toSorted());
});

test.each([
  ["blocks of unknown meaning", table(({ id }) => ({ kennung: "ab"[id] })), /"kennung".*--conversation-column/],
  ["blocks with a phase's name and an id's values", table(({ id }) => ({ code: `P0${id}` })), /"code" run in blocks/],
  [
    "blocks and a count of all rows",
    table(({ id, index }) => ({ order: index, grp: "ab"[id] })),
    /"grp" run in blocks/,
  ],
  [
    "topics that each open with a greeting",
    table(({ id }) => ({ topic: "ab"[id] })).replace(/How was|Where shall/g, "Hello. $&"),
    /"topic" run in blocks/,
  ],
  [
    "blocks within each patient",
    table(({ id }) => ({ client_id: "c1", appt: "ab"[id] })),
    /use --conversation-column "client_id,appt". If not, use --conversation-column "client_id"/,
  ],
  ["a slip in the first turn number", table(({ index }) => ({ turn: index || "n/a" })), /:2: "turn" is "n\/a"/],
  ["an id that counts from one again", table(({ turn }) => ({ id: turn + 1 })), /"id" start again/],
  [
    "a model that may or may not begin a conversation",
    table(({ id, turn }) => ({ session: id, model: turn < 2 ? "a" : "b" })),
    /"model" changes within one "session".*--conversation-column session,model/,
  ],
  [
    "one Windows-1252 byte after UTF-8",
    Buffer.concat([
      Buffer.from(`${table(() => ({}))}${"patient,Well.\n".repeat(500)}patient,Caf`),
      Buffer.of(0xe9, 10),
    ]),
    /:512: the file mixes UTF-8/,
  ],
  [
    "one Windows-1252 byte before UTF-8",
    Buffer.concat([Buffer.from("speaker,text\npatient,Caf"), Buffer.of(0xe9), Buffer.from(".\npatient,I’m here.\n")]),
    /:3: the file mixes UTF-8/,
  ],
  [
    "prompts and their outputs",
    "input,output\nHow are you?,Not so well.\nAnd you?,Just fine.",
    /--conversation-column/,
  ],
])("a table with %s is refused with its cause", async (_, content, message) => {
  await expect(said("table.csv", content)).rejects.toThrow(message);
});

test("a first conversation that fills the sample does not hide the column", async () => {
  const rows = Array.from(
    { length: 1200 },
    (_, at) => `${at < 1100 ? "a" : "b"},${at % 2 ? "client" : "therapist"},No.`,
  );
  await expect(said("long.csv", `kennung,speaker,text\n${rows.join("\n")}`)).rejects.toThrow('"kennung"');
});

test.each([
  ["a phase", table(({ id }) => ({ phase: "ab"[id] })), {}],
  ["an id for each exchange", table(({ index }) => ({ pair: `p${index >> 1}` })), {}],
  ["blocks, if an option says so", table(({ id }) => ({ kennung: id })), { conversationColumn: "none" }],
])("a table with %s is one conversation", async (_, content, options) => {
  expect(await said("table.csv", content, options)).toEqual([CLEAN.flat()]);
});

test("visits that are counted anew at each site stay apart", async () => {
  const content = table(
    ({ id }) => ({ visit_no: id + 1 }),
    (rows) => [1, 2].flatMap((site_id) => rows.map((row) => ({ ...row, site_id }))),
  );
  expect(await said("sites.csv", content)).toEqual([...CLEAN, ...CLEAN]);
});

test("a long message that was sent twice, once, counts twice", async () => {
  const content =
    "message_id,speaker,text\n1,therapist,Well?\n2,patient,Are you still there?\n3,patient,Are you still there?";
  expect(await said("twice.csv", content)).toEqual([["Are you still there?\nAre you still there?"]]);
});

test("a short answer that is given twice counts twice", async () => {
  const content = "message_id,speaker,text\n1,therapist,Well?\n2,patient,No.\n3,patient,No.";
  expect(await said("twice.csv", content)).toEqual([["No.\nNo."]]);
});

test("the notes say which columns were used", async () => {
  const [{ notes }] = await read(
    "table.csv",
    table(({ id }) => ({ encounter: id })),
  );
  expect(notes.readers).toEqual({
    'CSV: a row an utterance, with the speaker in "speaker" and the words in "text"; conversations told apart by "encounter"; in the rows\' order': 2,
  });
});

test("a repeated turn counts once although one copy was edited", async () => {
  expect(await said("a.csv", "turn,speaker,text\n1,patient,Not well.\n1,Patient ,not  well")).toEqual([["Not well."]]);
});
