import { expect, test } from "vitest";
import { inspect } from "../../src/inspect/inspect.ts";
import { readSettings, readWarnings, requireKnownNames, resolveInputs } from "../../src/transcripts/read.ts";
import { jsonLines, said, scratch } from "./scratch.ts";

const { folder, save } = scratch();
const { messages } = said();
const [question, answer] = ["How was the week?", "Long."];
const chat = [
  { role: "user", content: question },
  { role: "assistant", content: answer },
];
const read = (name, content, options = {}) =>
  readSettings([save(name, typeof content === "string" ? content : JSON.stringify(content, null, 1))], options);
const table = (header, ...keys) =>
  [
    `${header},speaker,text`,
    ...keys.flatMap((key) => [`${key},therapist,${question}`, `${key},patient,${answer}`]),
  ].join("\n");

test.each([
  ["participants.csv", table("participant,session", "a,1", "a,2", "b,1", "b,2"), ["1/a", "2/a", "1/b", "2/b"]],
  ["patients.csv", table("patient_id", "a", "b"), ["a", "b"]],
  ["models.csv", table("model,conversation_id", "a,1", "b,1"), ["1/a", "1/b"]],
  ["named.csv", table("arm,visit", "a,1", "b,1"), ["a/1", "b/1"], { conversationColumn: "Arm, visit" }],
  ["model-a-side.csv", `session,model,role,text\n1,a,therapist,${question}\n1,b,patient,${answer}`, ["1"]],
  ["newest-first.csv", `session,message_id,role,text\n1,10,patient,${answer}\n1,9,therapist,${question}`, ["1"]],
  ["valence.csv", table("session,valence", "1,-0.3"), ["1"]],
  ["two-roles.csv", table("session,role", "1,assistant"), ["1"]],
  [
    "two-roles.json",
    chat.map((each, at) => ({ ...each, speaker: messages[at].role })),
    ["two-roles"],
    { patient: "user" },
  ],
  [
    "call.json",
    { request: { messages: [chat[0]] }, response: { choices: [{ message: chat[1] }] } },
    ["call"],
    { patient: "assistant" },
  ],
  ["whole-call.json", { messages: chat, choices: [{ message: chat[1] }] }, ["whole-call"], { patient: "assistant" }],
  ...Object.entries({
    body: { response_body: chat[1] },
    string: { response: { body: JSON.stringify(chat[1]) } },
    blocks: { response: { content: [{ type: "text", text: answer }] } },
    bedrock: { output: { outputBodyJson: chat[1] } },
    text: { response_text: answer },
    gemini: { res: { candidates: [{ content: { role: "model", parts: [{ text: answer }] } }] } },
    "gemini-stream": { response: ["Lo", "ng."].map((text) => ({ candidates: [{ content: { parts: [{ text }] } }] })) },
    "anthropic-stream": {
      response: [{ type: "message_start" }, ...["Lo", "ng."].map((text) => ({ delta: { text } }))],
    },
  }).map(([name, log]) => [
    `${name}.json`,
    { request: { messages: [chat[0]] }, ...log },
    [name],
    { patient: ["assistant", "model"] },
  ]),
  ...[
    ["turn_id", "parent_turn_id"],
    ["id", "previous_id"],
    ["id", "in_reply_to_id"],
  ].map(([id, parent]) => [
    `${parent}.json`,
    {
      messages: [messages[0], said("A first try.").messages[1], messages[1]].map((each, at) => ({
        ...each,
        [id]: `m${at}`,
        [parent]: at ? "m0" : null,
      })),
    },
    [parent],
  ]),
  ["strings.json", Array(2).fill(`Therapist: ${question}\nPatient: ${answer}`), ["strings-1", "strings-2"]],
  ["ai.json", { history: [{ human: question, ai: answer }] }, ["ai"], { patient: "ai" }],
  ["pairs.json", { turns: [{ therapist: question, patient: answer }] }, ["pairs"]],
  ["by-name.json", { Ada: messages, Ben: { messages } }, ["Ada", "Ben"]],
  ["pandas.json", { id: { 0: "a", 1: "b" }, messages: { 0: messages, 1: messages } }, ["a", "b"]],
  [
    "langchain.json",
    chat.map(({ role, content }) => ({ type: role, data: { content } })),
    ["langchain"],
    { patient: "assistant" },
  ],
  ["cr.jsonl", jsonLines([said(), said()]).replaceAll("\n", "\r"), ["cr-1", "cr-2"]],
  [
    "terse/hope/session_0.json",
    {
      messages: [
        { ...chat[0], role: "assistant" },
        { ...chat[1], role: "user" },
      ],
    },
    ["session_0"],
    { patient: "user" },
  ],
])("%s gives the clean conversations", async (name, content, ids, options = {}) => {
  const [{ conversations }] = await read(name, content, options);
  expect(conversations).toMatchObject(ids.map((id) => ({ id, messages })));
});

test("an id for each call does not cut a conversation up", async () => {
  const [{ conversations }] = await read("calls.csv", table("session,run_id", "1,a", "1,b", "1,c"));
  expect(conversations.map((each) => each.messages.length)).toEqual([6]);
});

test("a row may be an exchange", async () => {
  const [{ conversations }] = await read(
    "wide.csv",
    `turn,therapist,patient\n2,And now?,Much the same.\n1,${question},${answer}`,
  );
  expect(conversations[0].messages.map(({ content }) => content)).toEqual([
    question,
    answer,
    "And now?",
    "Much the same.",
  ]);
});

test("a config's cast and settings are passed over", async () => {
  save("mix/config.json", JSON.stringify({ agents: messages, params: [{ name: "model", value: "small" }] }));
  save("mix/a.json", JSON.stringify(said()));
  expect(await readSettings([`${folder}/mix`], {})).toMatchObject([{ notes: { passedOver: ["config.json"] } }]);
});

test.each([
  ["model", { model: "small", conversations: [said()] }],
  ["eval.model", { eval: { model: "small" }, samples: [said()] }],
  ["model", { model: "large", conversations: [{ ...said(), model: "small" }] }],
])("--setting-by %s reaches the log around a conversation", async (field, log) => {
  expect(await read("log.json", log, { settingBy: [field] })).toMatchObject([{ name: "small" }]);
});

test.each([
  [{ member_profile: { age: 30 }, messages: chat }, { patient: "assistant" }, [/MindEval.*--patient run=assistant/]],
  [{ member_profile: { age: 30 }, messages: chat }, { patient: "user" }, []],
  [
    { messages: [...messages, { role: "patient", content: null }, { role: "patient", content: " " }] },
    {},
    [/2 empty patient replies/],
  ],
  [{ messages: [...messages, { role: "patient", content: "###STOP###" }, { role: "therapist", content: "" }] }, {}, []],
])("record %# has its warnings", async (record, options, warnings) => {
  const [{ name, notes }] = await read("run.json", record, options);
  expect(readWarnings(name, notes)).toEqual(warnings.map((warning) => expect.stringMatching(warning)));
});

test("an alias wins over a file's name, and need not be in use", async () => {
  const input = { name: "run", conversations: [{ messages: chat }] };
  const options = { patient: ["run=assistant", "against=user", "baseline=user"] };
  requireKnownNames(await resolveInputs([input]), options);
  expect((await readSettings([input], options, "against"))[0].notes.patientRoles).toEqual({ user: 1 });
});

test("a log with a line for each call gets a warning", async () => {
  const calls = (replies) =>
    replies.map((_, at) => ({ messages: replies.slice(0, at + 1).flatMap((reply) => said(reply).messages) }));
  const log = [...calls(["Long.", "Work, mostly.", "Awful."]), ...calls(["Not so bad.", "Sleep.", "Tired of it."])];
  const warnings = async (conversations) => (await inspect([{ name: "run", conversations }], {})).warnings.join();
  expect(await warnings(log)).toContain("4 conversations look like the start of a longer one");
  expect(await warnings([log[1], log[5]])).toBe("");
});
