import { stringify } from "csv-stringify/sync";
import { expect, test } from "vitest";
import { readSettings, readWarnings } from "../../src/transcripts/read.ts";
import { jsonLines } from "./scratch.ts";
import { CLEAN, evalOf, pythonOf, reader, TALKS } from "./talks.ts";

const { folder, save, read, said } = reader();
const options = { patient: ["assistant", "model", "ai", "bot"] };
const messageOf = ([role, content]) => ({ role, content });
const chat = (talk, patient = "assistant") =>
  talk.map(([role, content]) => ({ role: role === "patient" ? patient : "user", content }));
const gemini = (talk) => chat(talk, "model").map(({ role, content }) => ({ role, parts: [{ text: content }] }));
const labelled = (talk) => talk.map(([role, text]) => `${role[0].toUpperCase()}${role.slice(1)}: ${text}`);
const pairs = (talk) => talk.flatMap(([, text], at) => (at % 2 ? [[talk[at - 1][1], text]] : []));
const each = (write) => jsonLines(TALKS.map(write));
const csv = (rows) => stringify(rows, { header: true });
const call = (write) => each((talk, id) => write(chat(talk).slice(0, -1), chat(talk).at(-1), id));
const responsesOutput = ({ content }) => [
  { type: "reasoning", summary: [] },
  { type: "message", role: "assistant", content: [{ type: "output_text", text: content }] },
];
const exchanges = (write) =>
  TALKS.flatMap((talk, id) => pairs(talk).map(([ask, reply], at) => write(ask, reply, id, at)));
const trace = (ask, reply, id, at) => ({
  id: `t${7 - at}${id}`,
  timestamp: `2025-03-1${id}T09:1${at}:00.000Z`,
  name: "chat",
  sessionId: `s${id}`,
  input: ask,
  output: reply,
});
const linked = (talk) =>
  talk.map((pair, at) => ({ uuid: `m${at}`, parentId: at ? `m${at - 1}` : "root", ...messageOf(pair) }));
const samples = TALKS.map((talk, id) => ({ id: `p${id}`, epoch: 1, input: "", messages: chat(talk) }));

test.each([
  ["a dialogue in a string", "a.jsonl", each((talk) => ({ text: labelled(talk).join("\n\n") }))],
  ["a dialogue on one line", "a.csv", csv(TALKS.map((talk, id) => ({ id, src: labelled(talk).join(" ") })))],
  [
    "a dialogue with brackets",
    "a.csv",
    csv(
      TALKS.map((talk) => ({ note: "Seen.", dialogue: talk.map(([role, text]) => `[${role}] ${text}`).join("\r\n") })),
    ),
  ],
  [
    "a dialogue in an unnamed file's cell",
    "a",
    csv(TALKS.map((talk, id) => ({ id, dialogue: labelled(talk).join("\n") }))),
  ],
  [
    "a dialogue beside a prompt's example",
    "a.json",
    TALKS.map((talk) => ({ prompt: labelled(TALKS[0]).join("\n"), output: labelled(talk).join("\n") })),
  ],
  ["labelled strings", "a.json", TALKS.map((talk) => ({ messages: labelled(talk) }))],
  ["bare lists of labelled strings", "a.json", TALKS.map(labelled)],
  [
    "labelled strings from pandas",
    "a.csv",
    csv(TALKS.map((talk) => ({ id: 1, utterances: pythonOf(labelled(talk)) }))),
  ],
  [
    "dicts from pandas",
    "a.csv",
    csv(
      TALKS.map((talk, id) => ({ id, chat_log: pythonOf(talk.map((pair) => ({ ...messageOf(pair), name: null }))) })),
    ),
  ],
  [
    "dicts from NumPy",
    "a.csv",
    csv(TALKS.map((talk, id) => ({ id, messages: `[${talk.map(messageOf).map(pythonOf).join("\n ")}]` }))),
  ],
  ["pairs of a role and words", "a.jsonl", each((talk) => ({ dialog: talk }))],
  [
    "parallel lists in a field",
    "a.jsonl",
    each((talk) => ({ dialogue: { speaker: talk.map(([role]) => role), text: talk.map(([, text]) => text) } })),
  ],
  [
    "parallel lists in cells",
    "a.csv",
    csv(
      TALKS.map((talk) => ({
        roles: pythonOf(talk.map(([role]) => role)),
        messages: pythonOf(talk.map(([, text]) => text)),
      })),
    ),
  ],
  [
    "a table as parallel lists",
    "a.json",
    {
      session: TALKS.flatMap((talk, id) => talk.map(() => id)),
      speaker: TALKS.flat().map(([role]) => role),
      text: TALKS.flat().map(([, text]) => text),
    },
  ],
  [
    "a list for each side",
    "a.json",
    TALKS.map((talk) => ({
      therapist: pairs(talk).map(([ask]) => ask),
      patient: pairs(talk).map(([, reply]) => reply),
    })),
  ],
  [
    "exchanges with sorted keys",
    "a.jsonl",
    each((talk) => ({ turns: pairs(talk).map(([user, assistant]) => ({ assistant, user })) })),
  ],
  [
    "an exchange a line",
    "a.jsonl",
    jsonLines(exchanges((ask, reply, id) => ({ thread_id: id, model: "small", userInput: ask, bot_response: reply }))),
  ],
  [
    "an exchange a row",
    "a.csv",
    csv(exchanges((ask, reply, id) => ({ visit: id, therapist_text: ask, patient_reply: reply }))),
  ],
  [
    "prompts and responses",
    "a.csv",
    csv(exchanges((prompt, response, id) => ({ conversation_id: id, prompt, response }))),
  ],
  [
    "Langfuse's traces, newest first",
    "a.json",
    {
      data: TALKS.flatMap((_, id) =>
        exchanges(trace)
          .filter(({ sessionId }) => sessionId === `s${id}`)
          .reverse(),
      ),
      meta: { page: 1 },
    },
  ],
  [
    "Langfuse's traces with the whole history",
    "a.csv",
    csv(
      exchanges((_, reply, id, at) =>
        trace(
          [{ role: "system", content: "Play." }, ...chat(TALKS[id]).slice(0, 2 * at + 1)],
          { role: "assistant", content: reply },
          id,
          at,
        ),
      ),
    ),
  ],
  [
    "a session's last trace alone",
    "a.jsonl",
    call((asked, reply, id) => trace({ messages: asked }, reply.content, id, 0)),
  ],
  [
    "a regenerated last reply",
    "a.json",
    TALKS.map((talk) => ({
      messages: linked(talk).toSpliced(-1, 0, { ...linked(talk).at(-1), uuid: "old", content: "A try." }),
    })),
  ],
  [
    "an edited opening",
    "a.jsonl",
    each((talk) => [
      ...linked(TALKS[1])
        .slice(0, 2)
        .map((old, at) => ({ ...old, uuid: `o${at}`, parentId: at ? "o0" : "root" })),
      ...linked(talk),
    ]),
  ],
  [
    "a later try that was not kept",
    "a.jsonl",
    each((talk) => ({
      currentId: `m${talk.length - 1}`,
      messages: [...linked(talk), { ...linked(talk)[1], uuid: "late" }],
    })),
  ],
  [
    "parents for replies alone",
    "a.jsonl",
    each((talk) => ({ messages: linked(talk).map((one, at) => (at % 2 ? one : { ...one, parentId: null })) })),
  ],
  [
    "a random id on each message",
    "a.jsonl",
    each((talk) => talk.map((pair, at) => ({ message_id: [731, 118, 904, 250, 566, 342][at], ...messageOf(pair) }))),
  ],
  [
    "Anthropic's calls",
    "a.jsonl",
    call((messages, { content }) => ({
      request: { messages },
      response: {
        type: "message",
        role: "assistant",
        content: [
          { type: "thinking", thinking: "Hm." },
          { type: "text", text: content },
        ],
      },
    })),
  ],
  [
    "Gemini's calls",
    "a.jsonl",
    each((talk) => ({
      request: { contents: gemini(talk).slice(0, -1) },
      response: { candidates: [{ content: gemini(talk).at(-1) }] },
    })),
  ],
  [
    "Gemini's function parts",
    "a.jsonl",
    each((talk) => ({
      contents: gemini(talk).toSpliced(
        1,
        0,
        { role: "model", parts: [{ text: null, functionCall: { name: "diary" } }] },
        { role: "user", parts: [{ function_response: { name: "diary" } }] },
      ),
    })),
  ],
  [
    "calls of the Responses API",
    "a.jsonl",
    call((input, reply) => ({ request: { input }, response: { object: "response", output: responsesOutput(reply) } })),
  ],
  ["flat calls of the Responses API", "a.jsonl", call((input, reply) => ({ input, output: responsesOutput(reply) }))],
  [
    "a joined batch",
    "a.jsonl",
    call((messages, message, id) => ({
      custom_id: id,
      body: { messages },
      response: { status_code: 200, body: { choices: [{ message }] } },
      error: null,
    })),
  ],
  ["a reply as a bare string", "a.jsonl", call((messages, { content }) => ({ messages, response: content }))],
  [
    "thought blocks",
    "a.jsonl",
    each((talk) => chat(talk).map((one) => ({ ...one, content: `<thought>Say little.</thought>\n${one.content}` }))),
  ],
  [
    "LangChain's dumpd",
    "a.jsonl",
    each((talk) =>
      talk.map(([role, content]) => ({
        lc: 1,
        type: "constructor",
        id: ["langchain", role === "patient" ? "AIMessageChunk" : "HumanMessage"],
        kwargs: { content },
      })),
    ),
  ],
  [
    "LangChain's ChatMessage",
    "a.jsonl",
    each((talk) => talk.map((pair) => ({ type: "chat", data: { ...messageOf(pair), type: "chat" } }))),
  ],
  ["an Inspect log packed with Deflate", "a.eval", evalOf(samples, 8)],
  ["an Inspect log packed with Zstandard", "a.eval", evalOf(samples.toReversed(), 93)],
])("%s gives the clean conversations", async (_, name, content) => {
  expect(await said(name, content, options)).toEqual(CLEAN);
});

test("ChatGPT's export is read along the branch that was shown, without tools, thoughts or citations", async () => {
  const node = (parent, role, content, more) => ({
    parent,
    children: [],
    message: role && { author: { role }, content, ...more },
  });
  const text = (...parts) => ({ content_type: "text", parts });
  const mapping = {
    e: node("d", "assistant", text("Long.\ue200cite\ue202turn0\ue201")),
    root: node(null, null),
    a: node("root", "user", {
      content_type: "multimodal_text",
      parts: [{ content_type: "image_asset_pointer" }, "How was it?"],
    }),
    b: node("a", "assistant", { content_type: "thoughts", thoughts: [] }),
    c: node("b", "assistant", text("a query"), { recipient: "web" }),
    d: node("c", "tool", text("a result")),
    later: node("a", "assistant", text("A second try.")),
  };
  expect(await said("conversations.json", [{ mapping, current_node: "e" }], options)).toEqual([["Long."]]);
});

test("a batch's requests and responses are joined, and a failed one is accounted for", async () => {
  const asked = [...TALKS, ...TALKS].map((talk, id) => ({
    custom_id: `c${id}`,
    body: { messages: chat(talk).slice(0, -1) },
  }));
  const answers = TALKS.map((talk, id) => ({
    custom_id: `c${id}`,
    response: { status_code: 200, body: { choices: [{ message: chat(talk).at(-1) }] } },
  }));
  save("batch/input.jsonl", jsonLines(asked));
  const output = save(
    "batch/output.jsonl",
    jsonLines([{ custom_id: "c2", response: { status_code: 429, body: {} } }, ...answers]),
  );
  const [{ conversations, notes }] = await readSettings([`${folder}/batch`], options);
  expect(conversations.map(({ id, messages }) => [id, messages])).toEqual(
    TALKS.map((talk, id) => [`c${id}`, talk.map(messageOf)]),
  );
  expect(notes.lost).toEqual([{ cause: "crashed" }, { cause: "crashed" }]);
  const [alone] = await readSettings([output], { ...options, skipInvalid: true });
  expect(alone.conversations.map(({ messages }) => messages[0].content)).toEqual(CLEAN.map((turns) => turns.at(-1)));
});

const result = (promptIdx, provider, label, talk = TALKS[0]) => ({
  promptIdx,
  provider: { id: provider, label: "" },
  prompt: { label },
  vars: { persona: "worried" },
  response: {
    output: chat(talk)
      .map(({ role, content }) => `${role}: ${content}`)
      .join("\n---\n"),
  },
});

test.each([
  [["run"], [result(0, "a", "terse"), result(0, "a", "terse")]],
  [
    ["a", "b"],
    [result(0, "a", "terse"), result(1, "b", "terse")],
  ],
  [
    ["terse", "prompt-2"],
    [result(0, "a", "terse"), result(1, "a", "Play {{persona}}.")],
  ],
  [
    ["a/terse", "b/open"],
    [result(0, "a", "terse"), result(1, "b", "open")],
  ],
  [
    ["terse-1", "terse-2"],
    [result(0, "a", "terse"), result(1, "a", "terse")],
  ],
])("promptfoo's results become the settings %j", async (names, results) => {
  for (const [name, content] of [
    ["run.json", { results: { results } }],
    ["run.jsonl", jsonLines(results)],
  ]) {
    expect((await read(name, content, options)).map((setting) => setting.name)).toEqual(names);
    expect(await said(name, content, options)).toEqual([CLEAN[0], CLEAN[0]]);
  }
});

test("Inspect's samples that crashed or never ran are left out and accounted for", async () => {
  const header = { status: "error", eval: { dataset: { sample_ids: ["p0", "p1", "p2"] } } };
  const run = [samples[0], { ...samples[1], error: { message: "The provider went away." } }];
  for (const [name, content] of [
    ["log.json", { ...header, samples: run }],
    ["log.eval", evalOf(run, 8, header)],
  ]) {
    const [{ conversations, notes }] = await read(name, content, options);
    expect(conversations.map(({ id }) => id)).toEqual(["p0"]);
    expect(notes.lost).toEqual(["p1", "p2"].map((profile) => ({ cause: "crashed", profile })));
    expect(readWarnings("log", notes)).toEqual([expect.stringContaining("2 conversations that an error cut short")]);
  }
});

test("every conversation that was expected is accounted for, in its own setting", async () => {
  const messages = TALKS[0].map(messageOf);
  const silenced = (test) => messages.map((one, at) => (test(at) ? { ...one, content: null } : one));
  const lines = [
    { profile: "whole", messages, error: "advice given too soon" },
    { profile: "gap", messages: silenced((at) => at === 3) },
    { profile: "silent", messages: silenced((at) => at % 2) },
    { profile: "refused", error: "RateLimitError" },
    { profile: "cut", messages, error: "Request timed out" },
    { profile: "odd", messages: [{ role: "patient" }] },
  ];
  save("runs/a/all.jsonl", `${jsonLines(lines)}{"messages": [\n`);
  save("runs/b/1.json", JSON.stringify({ messages }));
  save("runs/b/2.json", "");
  save("runs/b/3.json", JSON.stringify({ profile: "p3", error: "HTTP 500" }));
  save("runs/b/__init__.py", "");
  const [a, b] = await readSettings([`${folder}/runs`], { settingBy: ["folder"], skipInvalid: true });
  expect(a.conversations.map(({ emptyReplies }) => emptyReplies)).toEqual([undefined, [1]]);
  expect(a.notes.lost).toEqual([
    { cause: "no patient turn", profile: "silent" },
    { cause: "error record", profile: "refused" },
    { cause: "crashed", profile: "cut" },
    { cause: "bad record", profile: "odd" },
    { cause: "bad record" },
  ]);
  expect(b.notes.lost).toEqual([{ cause: "empty file" }, { cause: "error record", profile: "p3" }]);
});

test("a line that does not say its setting is lost without one", async () => {
  const content = `${jsonLines([{ model: "small", messages: chat(TALKS[0]) }])}{"messages": [\n`;
  const [{ notes }] = await read("run.jsonl", content, { ...options, settingBy: ["model"], skipInvalid: true });
  expect(notes.lost).toEqual([{ cause: "bad record", isUnplaced: true }]);
});

test("PSI-Bench's empty opening is no failed call, and LangChain's empty reply is one", async () => {
  const empty = { role: "assistant", content: "", tool_calls: [] };
  const emptyReplies = async (messages) => (await read("a.json", { messages }, options))[0].notes.emptyReplies;
  expect(await emptyReplies([empty, ...chat(TALKS[0])])).toBe(0);
  expect(await emptyReplies([...chat(TALKS[0]), empty])).toBe(1);
});

test("a refusal is the patient's reply, and a known emotion its label", async () => {
  const messages = [
    { role: "user", content: "Well?" },
    { role: "assistant", content: null, refusal: "I cannot play that part.", emotion: "Fear" },
    { role: "user", content: "No?" },
    { role: "assistant", content: "No.", emotion: "wistful" },
  ];
  const [{ conversations }] = await read("a.json", messages, options);
  expect([conversations[0].messages[1], conversations[0].messages[3]]).toEqual([
    { role: "patient", content: "I cannot play that part.", emotion: "fear" },
    { role: "patient", content: "No." },
  ]);
});

test.each([
  [
    { speakers: ["therapist", "patient"], utterances: ["Well?", "No.", "Why?"] },
    /"speakers" has 2 items and "utterances" has 3/,
  ],
  [
    { dialogue: ["Therapist: Well?", "Patient: No.", "Not at all."] },
    /message 3: "Not at all." does not open with a speaker's label/,
  ],
  [{ dialogue: "Therapist: Well?\nPatient: No.\nTherpist: Why?" }, /line 3 of the dialogue: "Therpist"/],
  [{ messages: "[{'role': 'patient', 'content': 'No.'}, ..." }, /"messages" is .* not a JSON list/],
])("damaged record %# is refused with its cause", async (record, message) => {
  await expect(read("a.json", record)).rejects.toThrow(message);
});
