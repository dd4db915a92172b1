import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { readText } from "../../src/io/text.ts";
import {
  addNotes,
  emptyNotes,
  readSettings,
  readWarnings,
  requireKnownNames,
  resolveInputs,
} from "../../src/transcripts/read.ts";
import { jsonLines, said, scratch } from "./scratch.ts";

const { folder, save } = scratch();
const record = jsonLines([{ ...said(), model: "small" }]);
const first = save("runs/gpt-4.1.jsonl.gz", record);
const second = save("runs/old/t=[1].jsonl", record);
save("runs/.ipynb_checkpoints/copy.jsonl", record);
symlinkSync(`${folder}/runs`, `${folder}/runs/loop`, "junction");

test.each([
  [first, "gpt-4.1", [first]],
  [second, "t=[1]", [second]],
  [`new=${second}`, "new", [second]],
  [`${folder}/runs/`, "runs", [first, second]],
  [`${folder}/runs/old/*.jsonl`, "old", [second]],
  [`${folder}\\runs\\old\\*.jsonl`, "old", [second]],
  ["piped=-", "piped", ["-"]],
])("input %# is named and resolved", async (input, name, files) => {
  expect(await resolveInputs([input])).toMatchObject([{ name, files }]);
});

test.each([
  [[first, `gpt-4.1=${second}`], 'Two inputs are named "gpt-4.1"'],
  [["a=-", "b=-"], "only once"],
  [[`${folder}/absent.csv`], "absent.csv: no such file or folder"],
  [[`${folder}/*.xlsx`], "no file matches"],
  [[{ name: "a" }], "{ name, conversations }"],
  [[{ name: "a", conversations: [] }], "a: found no conversation"],
  [[{ name: "a", conversations: [said(), "Hello"] }], 'a:2: expected a conversation, but found "Hello"'],
])("bad input %# is refused", async (inputs, message) => {
  await expect(readSettings(inputs, {})).rejects.toThrow(message);
});

test("inputs that split into the same setting must be named apart", async () => {
  const options = { settingBy: ["model"] };
  await expect(readSettings([first, second], options)).rejects.toThrow('named "small"');
  const settings = await readSettings([`a=${first}`, `b=${second}`], options);
  expect(settings.map(({ name }) => name)).toEqual(["a/small", "b/small"]);
});

test("a role may be set for each input, and by its alias", async () => {
  const messages = [
    { role: "user", content: "One." },
    { role: "assistant", content: "Two." },
  ];
  const inputs = ["a", "b"].map((name) => ({ name, conversations: [{ messages }] }));
  const patients = async (...given) =>
    (await readSettings(...given)).map(({ notes }) => Object.keys(notes.patientRoles).join());
  expect(await patients(inputs, { patient: ["user", "b=Assistant"] })).toEqual(["user", "assistant"]);
  expect(await patients([inputs[0]], { patient: "user", therapist: "baseline=user" }, "baseline")).toEqual([
    "assistant",
  ]);
});

test("a role for an unknown name is refused", async () => {
  const sources = await resolveInputs([first], "against");
  requireKnownNames(sources, { patient: ["user", "against=user", "gpt-4.1=user"] });
  expect(() => requireKnownNames(sources, { therapist: "gpt=user" })).toThrow('no input is named "gpt"');
});

test("notes add up under any name, and become warnings", () => {
  const patientRoles = JSON.parse('{"__proto__": 1, "constructor": 2}');
  const notes = { ...emptyNotes(), patientRoles, withoutPatient: 1, skipped: 1, skipReasons: ["a:1: cut."] };
  const sum = addNotes(addNotes(emptyNotes(), notes), { ...notes, passedOver: ["README.md"] });
  expect(JSON.stringify(sum.patientRoles)).toBe('{"__proto__":2,"constructor":4}');
  expect(readWarnings("run", sum)).toEqual([
    "run: left out 2 conversations without a patient turn.",
    "run: skipped 2 bad records. The first: a:1: cut.",
    "run: passed over 1 file without transcripts: README.md.",
  ]);
});

test("readText decodes, and names what it cannot read", async () => {
  expect(await readText(save("a.yaml", Buffer.from("\uFEFFname: café\r\n", "utf16le")))).toBe("name: café\n");
  await expect(readText(save("b.yaml", Buffer.from("a: 1\nb: café\n", "latin1")))).rejects.toThrow(
    "b.yaml:2: this is not UTF-8",
  );
  await expect(readText(`${folder}/absent.yaml`)).rejects.toThrow("absent.yaml: no such file");
  await expect(readText(folder)).rejects.toThrow("it is a folder");
});
