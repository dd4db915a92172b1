import { appendFileSync, readFileSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { readSettings } from "../../src/transcripts/read.ts";
import { jsonLines, said, scratch } from "./scratch.ts";
import { docxOf, zipOf } from "./talks.ts";

const { save } = scratch();
const read = (name, content) => readSettings([save(name, content)], {});

test.each(["a", "<", "[CONVERSATION ENDED", '"', ":", " ", "-", "#"])(
  "a message of 999,000 characters of %j is read",
  async (unit) => {
    const text = `x${unit.repeat(999_000 / unit.length)}\nx`;
    const files = {
      "long.jsonl": jsonLines([said(text)]),
      "long.txt": `T: Hello.\nP: ${text}`,
      "long.csv": `role,text\npatient,"${text.replaceAll('"', '""')}"`,
    };
    for (const [name, content] of Object.entries(files)) {
      const [{ conversations }] = await read(name, content);
      expect(conversations[0].messages.at(-1).content.slice(-2)).toBe("\nx");
    }
  },
);

test("a longer message is refused, also when a run of shorter ones makes it", async () => {
  const half = { role: "patient", content: "a".repeat(600_000) };
  for (const record of [said("a".repeat(1_000_001)), { messages: [half, half] }]) {
    await expect(read("longer.jsonl", jsonLines([record]))).rejects.toThrow(/:1: .*limit of 1,000,000 characters/);
  }
});

test("deep nesting is refused", async () => {
  const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
  const records = [
    `{"messages":[{"role":"patient","content":"Hi."}],"extra":${deep}}`,
    `{"messages":[{"role":"patient","content":"Hi.","nep":${deep}}]}`,
    `{"messages":[{"role":"patient","content":"Hi."}],"member_profile":${deep}}`,
    `{"role":"patient","content":"Hi.","id":${deep}}`,
    `${jsonLines([said()])}{"error":${deep}}`,
  ];
  for (const record of records) await expect(read("deep.jsonl", record)).rejects.toThrow("limit of 64 levels");
});

test("a record that holds itself is refused", async () => {
  const record = said();
  record.self = record;
  await expect(readSettings([{ name: "loop", conversations: [record] }], {})).rejects.toThrow("limit of 64 levels");
});

test("an endless line is refused", async () => {
  const path = save("endless.jsonl", jsonLines(Array(200).fill(said())));
  appendFileSync(path, '{"messages": "');
  truncateSync(path, 2 ** 29);
  await expect(readSettings([path], {})).rejects.toThrow("a line is over the limit of 256 MB");
});

test("a gzip bomb is refused", async () => {
  const padding = gzipSync(`${" ".repeat(2 ** 20)}\n`);
  const bomb = Buffer.concat([gzipSync(jsonLines([said()])), ...Array(1000).fill(padding)]);
  await expect(read("bomb.jsonl.gz", bomb)).rejects.toThrow("limit of 200 times its size");
});

test.each([
  ["blank.txt.gz", "Therapist: Hi.\nClient: Hello.", "\n", "1,000,000 lines"],
  ["blank.vtt.gz", "WEBVTT", "\r\n", "1,000,000 lines"],
  ["blank.csv.gz", "speaker,text\nclient,Hello.", "\n", "2,000,000 empty rows"],
  ["rows.csv.gz", "speaker,text\n", "client,a\n", "200,000 rows"],
  ["wide.csv.gz", "speaker,text\n", ",,,,,", "10,000,000 cells"],
])("%s, a small file of millions of parts, is refused", async (name, start, unit, limit) => {
  await expect(read(name, gzipSync(start + unit.repeat(2_100_000)))).rejects.toThrow(`limit of ${limit}`);
});

const workbook = (more) => {
  const rows = ["speaker|text", "therapist|Well?", "client|Long."].map((row, at) => {
    const cells = row.split("|").map((text, column) => cell(`${"AB"[column]}${at + 1}`, text));
    return `<row r="${at + 1}">${cells.join("")}</row>`;
  });
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  return zipOf({
    "xl/workbook.xml": `<workbook xmlns:r="${type}"><sheets><sheet name="S" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="rId1" Type="${type}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${rows.join("")}${more}</sheetData></worksheet>`,
  });
};
const cell = (place, text) => `<c r="${place}" t="inlineStr"><is><t>${text}</t></is></c>`;

test.each([cell("XFD1048576", "x"), cell("Z1048576", "x"), '<c r="XFD1048576" s="0"/>'])(
  "a workbook with the stray cell %s is read",
  async (stray) => {
    const [{ conversations }] = await read("stray.xlsx", workbook(`<row r="1048576">${stray}</row>`));
    expect(conversations[0].messages.map(({ content }) => content)).toEqual(["Well?", "Long."]);
  },
);

test("a workbook's emoji survives being written by its number", async () => {
  const row = `<row r="4">${cell("A4", "client")}${cell("B4", "&#128532;&#x1F614;")}</row>`;
  expect((await read("emoji.xlsx", workbook(row)))[0].conversations[0].messages[1].content).toBe("Long.\n😔😔");
});

test("a far row keeps its number", async () => {
  await expect(read("far.xlsx", workbook(`<row r="900">${cell("B900", "Who?")}</row>`))).rejects.toThrow(
    "far.xlsx:900: ",
  );
});

test("a Parquet file that stores one long text for every row is refused", async () => {
  const columnData = [
    { name: "speaker", data: Array(1000).fill("client") },
    { name: "text", data: Array(1000).fill("so tired ".repeat(10_000)) },
  ];
  await expect(read("same.parquet", Buffer.from(parquetWriteBuffer({ columnData })))).rejects.toThrow(
    "200 times its size",
  );
});

test.each([
  ["a page header that lacks a size", 43, 0, 'column "session_id" is damaged'],
  ["a page header that ends early", 39, 0, 'column "session_id" is damaged'],
  ["a column that lies outside it", 1121, 211, 'column "messages.list.element.content" is damaged'],
  ["a list with fewer than no fields", 591, 3, "not a readable Parquet file"],
])("a Parquet file with %s is refused, and does not stall", async (_, at, byte, cause) => {
  const bytes = readFileSync(new URL("psi-bench-structs.parquet", import.meta.url));
  bytes[at] = byte;
  await expect(read("damaged.parquet", bytes)).rejects.toThrow(cause);
});

test("zips that unpack to too much are refused", async () => {
  const log = zipOf({ "header.json": "{}", "samples/1_epoch_1.json": Buffer.alloc(70 * 2 ** 20, " ") });
  await expect(read("bomb.eval", log)).rejects.toThrow("200 times its size");
  await expect(read("long.docx", docxOf(Array(70_000).fill("")))).rejects.toThrow("limit of 400,000 XML tags");
});
