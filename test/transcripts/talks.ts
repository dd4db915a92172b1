import { crc32, deflateRawSync } from "node:zlib";
import { patientTurns } from "../../src/transcripts/conversation.ts";
import { readSettings } from "../../src/transcripts/read.ts";
import { scratch } from "./scratch.ts";

/** Two conversations as pairs of a role and its words, for tests to write in each format. */
export const TALKS = [
  [
    "How was the week?",
    "Long, and I’m not sleeping.",
    "What keeps you up?",
    "The rent, mostly.",
    "And by day?",
    "I drag myself along.",
  ],
  ["Where shall we begin?", "With my brother's visit.", "What happened?", 'He said "grow up" and left.'],
].map((texts) => texts.map((text, turn) => [turn % 2 ? "patient" : "therapist", text]));

/** The patient's turns in each. */
export const CLEAN = TALKS.map((talk) => talk.filter(([role]) => role === "patient").map(([, text]) => text));

/** Saves a file and reads it: as settings, or as the patient's turns in each conversation. */
export function reader() {
  const { folder, save } = scratch();
  const saved = (content) =>
    typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, null, 1);
  const read = (name, content, options = {}) => readSettings([save(name, saved(content))], options);
  const said = async (...given) =>
    (await read(...given)).flatMap(({ conversations }) =>
      conversations.map((each) => patientTurns(each).map(({ content }) => content)),
    );
  return { folder, save, read, said };
}

/** A zip of `entries`. Zstandard's frames are written with raw blocks, since Node 20 cannot compress that way. */
export function zipOf(entries, method = 8) {
  const numbers = (...fields) =>
    Buffer.concat(fields.map(([size, value]) => Buffer.from(Uint32Array.of(value).buffer, 0, size)));
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries(entries)) {
    const data = Buffer.from(content);
    const frame = numbers([4, 0xfd2fb528], [1, 0xa0], [4, data.length], [3, data.length * 8 + 1]);
    const packed = method === 8 ? deflateRawSync(data) : Buffer.concat([frame, data]);
    const sizes = [crc32(data), packed.length, data.length].map((value) => [4, value]);
    const common = numbers([2, 20], [2, 0], [2, method], [4, 0], ...sizes, [2, name.length], [2, 0]);
    const body = Buffer.concat([numbers([4, 0x04034b50]), common, Buffer.from(name), packed]);
    const place = numbers([4, 0], [2, 0], [4, 0], [4, offset]);
    directory.push(Buffer.concat([numbers([4, 0x02014b50], [2, 20]), common, place, Buffer.from(name)]));
    bodies.push(body);
    offset += body.length;
  }
  const list = Buffer.concat(directory);
  const end = numbers(
    [4, 0x06054b50],
    [4, 0],
    [2, bodies.length],
    [2, bodies.length],
    [4, list.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...bodies, list, end]);
}

export const escapeXml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** A Word document. A string is a paragraph, and a list of rows is a table. */
export function docxOf(blocks) {
  const run = (text) => `<w:r><w:t xml:space="preserve">${escapeXml(text)}</w:t></w:r>`;
  const paragraph = (text) => `<w:p>${text.split("\n").map(run).join("<w:r><w:br/></w:r>")}</w:p>`;
  const row = (cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(String(cell))}</w:tc>`).join("")}</w:tr>`;
  const body = blocks.map((block) =>
    Array.isArray(block) ? `<w:tbl>${block.map(row).join("")}</w:tbl>` : paragraph(block),
  );
  const space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  return zipOf({
    "word/document.xml": `<w:document xmlns:w="${space}"><w:body>${body.join("")}</w:body></w:document>`,
  });
}

/** An Inspect `.eval` log. */
export const evalOf = (samples, method, header = { status: "success", eval: { model: "small" } }) =>
  zipOf(
    {
      "_journal/start.json": "{}",
      ...Object.fromEntries(
        samples.map((each) => [`samples/${each.id}_epoch_${each.epoch}.json`, JSON.stringify(each)]),
      ),
      "header.json": JSON.stringify(header),
    },
    method,
  );

/** As Python's `repr` prints lists, dicts and strings. */
export function pythonOf(value) {
  if (value === null) return "None";
  if (Array.isArray(value)) return `[${value.map(pythonOf).join(", ")}]`;
  if (typeof value === "object")
    return `{${Object.entries(value)
      .map((pair) => pair.map(pythonOf).join(": "))
      .join(", ")}}`;
  const text = JSON.stringify(value).replaceAll("\u2028", "\\u2028");
  if (value.includes("'") && !value.includes('"')) return text;
  return `'${text.slice(1, -1).replace(/\\.|'/g, (each) => ({ '\\"': '"', "'": "\\'" })[each] ?? each)}'`;
}
