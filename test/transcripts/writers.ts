import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import iconv from "iconv-lite";
import writeWorkbook from "write-excel-file/node";
import { jsonLines } from "./scratch.ts";
import { docxOf, escapeXml, evalOf, pythonOf, zipOf } from "./talks.ts";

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
export const corpus = fc.array(conversation, { minLength: 1, maxLength: 4 });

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

const line = ({ role, content }) => `${role}: ${content}`;
const calls = (all, write) => jsonLines(all.map((each) => write(chat(each).slice(0, -1), chat(each).at(-1))));
/** A side that has nothing to say, at the start or the end, is left empty. */
const exchanges = (all, write) =>
  all.flatMap((each, id) => {
    const texts = [...(each[0].role === "patient" ? [""] : []), ...each.map(({ content }) => content)];
    return texts.flatMap((text, at) => (at % 2 ? [] : [write(id, text, texts[at + 1] ?? "")]));
  });

/** A writer for each format. */
export const FORMATS = {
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
  "bracket labels": (all) => labelled(all, ({ role, content }) => `[${role}] ${content}`),
  "heading labels": (all) => labelled(all, ({ role, content }, turn) => `### ${role} (10:0${turn})\n\n${content}`),
  "Word paragraphs": (all) => docxOf(labelled(all, line).split("\n")),
  "Word table": (all) => docxOf([[HEADER, ...rows(all)]]),
  "dialogue in a cell": (all) =>
    stringify([["id", "dialogue"], ...all.map((each, id) => [id, each.map(line).join("\n")])]),
  "labelled strings": (all) => jsonLines(all.map((each) => ({ dialog: each.map(line) }))),
  "Python lists": (all) => stringify([["id", "messages"], ...all.map((each, id) => [id, pythonOf(each)])]),
  "parallel lists": (all) =>
    indented(
      all.map((each) => ({ speakers: each.map(({ role }) => role), utterances: each.map(({ content }) => content) })),
    ),
  "exchange rows": (all) =>
    stringify(
      exchanges(all, (session, therapist, patient) => ({ session, therapist, patient })),
      { header: true },
    ),
  Langfuse: (all) => jsonLines(exchanges(all, (id, input, output) => ({ sessionId: `s${id}`, input, output }))),
  ChatGPT: (all) =>
    indented(
      all.map((each) => ({
        current_node: `n${each.length - 1}`,
        mapping: Object.fromEntries(
          chat(each).map(({ role, content }, at) => [
            `n${at}`,
            { parent: `n${at - 1}`, children: [], message: { author: { role }, content: { parts: [content] } } },
          ]),
        ),
      })),
    ),
  "LangChain dumpd": (all) =>
    jsonLines(
      all.map((each) =>
        recast(each, "AIMessage", "HumanMessage", (name, content) => ({ id: [name], kwargs: { content } })),
      ),
    ),
  "OpenAI batch": (all) =>
    calls(all, (messages, message) => ({
      custom_id: "a",
      body: { messages },
      response: { body: { choices: [{ message }] } },
    })),
  "Anthropic calls": (all) => calls(all, (messages, response) => ({ request: { messages }, response })),
  "Gemini calls": (all) =>
    jsonLines(
      all.map((each) => {
        const contents = recast(each, "model", "user", (role, text) => ({ role, parts: [{ text }] }));
        return { contents: contents.slice(0, -1), response: { candidates: [{ content: contents.at(-1) }] } };
      }),
    ),
  "Responses items": (all) =>
    jsonLines(all.map((each) => ({ input: chat(each).map((item) => ({ type: "message", ...item })) }))),
  "Responses calls": (all) =>
    calls(all, (input, last) => ({
      request: { input },
      response: last.role === "assistant" ? { object: "response", output: [last] } : last,
    })),
  "LangChain dicts": (all) =>
    jsonLines(all.map((each) => recast(each, "ai", "human", (type, content) => ({ type, data: { content } })))),
  pairs: (all) => jsonLines(all.map((each) => ({ turns: each.map(({ role, content }) => [role, content]) }))),
  "pandas by column": (all) => JSON.stringify({ messages: { ...all } }),
  "Inspect .eval": (all) =>
    evalOf(
      all.map((each, id) => ({ id, epoch: 1, input: "", messages: chat(each) })),
      all.length % 2 ? 8 : 93,
    ),
  WebVTT: ([only]) =>
    `WEBVTT\n\n${only.map(({ role, content }, at) => `00:0${at}.000 --> 00:0${at}.900\n<v ${role}>${escapeXml(content).replaceAll("\n\n", "&#10;\n")}`).join("\n\n")}`,
  WhatsApp: ([only]) => only.map((message, at) => `14/03/2025, 18:0${at} - ${line(message)}\n`).join(""),
  "WhatsApp's zip": ([only]) =>
    zipOf({ "_chat.txt": only.map((message, at) => `[14.03.25, 18:00:0${at}] ${line(message)}\r\n`).join("") }),
  "VERA-MH": ([only]) => recast(only, "user", "chatbot").map(line).join("\n\n"),
  "PSI-Bench's tree": ([only]) => indented({ messages: chat(only) }),
};
/** These formats are known by their files' names. */
export const FILE_NAMES = {
  "VERA-MH": "0a1b2c_Ada_small_run1_s1_intake.txt",
  "PSI-Bench's tree": "eeyore/small/esc/session_1.json",
};
/** A file of these formats holds the first conversation alone. */
export const SINGLE = ["WebVTT", "WhatsApp", "WhatsApp's zip", ...Object.keys(FILE_NAMES)];
export const options = { patient: ["assistant", "gpt", "model", "ai"] };
