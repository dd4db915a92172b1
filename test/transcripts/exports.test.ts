import { expect, test } from "vitest";
import { CLEAN, docxOf, reader, TALKS, zipOf } from "./talks.ts";

const { read, said } = reader();
const capital = (role) => role[0].toUpperCase() + role.slice(1);
const NAMES = { therapist: "Morgan Vale", patient: "Robin Ash" };
const options = { patient: "Robin Ash" };
const written = (write, between = "\n", talk = TALKS[0]) =>
  talk.map(([role, text], at) => write(capital(role), text, at, NAMES[role])).join(between);
const plain = (talk) => written((role, text) => `${role}: ${text}`, "\n", talk);
const cues = (write) =>
  `WEBVTT\n\nNOTE Made by a\nrecorder\n\n${written((_, text, at, name) => `0:0:${at}.10 --> 0:0:${at}.90\n${write(name, text)}`, "\n\n")}\n`;
const otter = written((_, text, at, name) => `${name}  0:0${at}\n${text}`, "\n\n");
const android = written((_, text, at, name) => `3/14/25, 6:0${at}\u202fPM - ${name}: ${text}`);

test.each([
  ["brackets after a time", written((role, text, at) => `00:0${at} [${role.toUpperCase()}] ${text}`)],
  ["names in brackets", written((_, text, __, name) => `[${name}]\n${text}`, "\n\n")],
  ["roles before a tab", written((role, text) => `${role}\t${text}`)],
  ["headings with an emoji", written((role, text) => `### 🧑‍⚕️ ${role}\n\n${text}`, "\n\n")],
  [
    "headings with a time",
    `# Call\n\n${written((role, text, at) => `## **${role}** — 10:0${at}\n${text}`, "\n\n---\n\n")}`,
  ],
  ["headings with a time first", written((role, text, at) => `## [10:0${at}] ${role}\n${text}`)],
  ["headings that are names", written((_, text, __, name) => `## ${name}\n${text}`)],
  ["a rule between turns", written((role, text) => `${role}: ${text}`, "\n---\n")],
  ["a rule between exchanges", written((role, text, at) => `${role}: ${text}${at % 2 ? "\n***" : ""}`)],
  [
    "a rule inside a titled session",
    `# Session 1\n${plain(TALKS[0]).replace("Therapist: And", "---\nTherapist: And")}`,
  ],
  ["another service's footer", `${otter}\n\n(Transcribed by TurboScribe.ai. Go Unlimited to remove this message.)`],
  ["an exporter's footer", `${plain(TALKS[0])}\n\n---\nPowered by [Chat Exporter](https://example.org)`],
  [
    "a meeting's footer",
    `${plain(TALKS[0])}\nTranscription ended after 00:31:02\n\nThis editable transcript was computer generated.`,
  ],
  ["page numbers", plain(TALKS[0]).replace("Therapist: And", "Page 1 of 2\nTherapist: And")],
  ["a third speaker with a time", otter.replace("Morgan Vale  0:02", "Casey  0:02\nWrong room, sorry.\n\n$&")],
  ["voice tags left open", cues((name, text) => `<v.loud ${name}>${text.replace("'", "&#39;")}`)],
  ["two voices in a cue", cues((name, text) => `<v ${name}><i>${text}</i></v>\n<v Casey>Sorry &amp; bye.</v>`)],
  ["Zoom's names", cues((name, text) => `${name} (they/them): ${text}`)],
  [
    "names on only some cues",
    cues(
      (name, text) =>
        `${name}: ${text}${name === NAMES.therapist ? "\n\nid\n00:01.000 --> 00:02.000\nTake your time." : ""}`,
    ),
  ],
  [
    "WhatsApp's Android lines",
    `3/14/25, 6:00\u202fPM - Messages and calls are end-to-end encrypted. Tap to learn more.\n${android} <This message was edited>\n` +
      ["<Media omitted>", "This message was deleted", "IMG-1.jpg (file attached)"]
        .map((text) => `3/14/25, 6:09\u202fPM - Robin Ash: ${text}\n`)
        .join(""),
  ],
  [
    "WhatsApp's zip",
    zipOf({ "_chat.txt": written((_, text, at, name) => `[14.03.25, 18:00:0${at}] ~\u202f${name}: ${text}`, "\r\n") }),
  ],
  [
    "a Word table with a header",
    docxOf(["Intake", [["Time", "Speaker", "Text"], ...TALKS[0].map((pair, at) => [`0:0${at}`, ...pair])]]),
  ],
  [
    "a Word table with a header of its own",
    docxOf([[["Speaker", "What was said", "Code"], ...TALKS[0].map((pair) => [...pair, "other"])]]),
  ],
  ["a Word table without one", docxOf([TALKS[0].map(([role, text], at) => [at + 1, `${role}:`, text])])],
  ["Word's line breaks", docxOf(otter.split("\n\n"))],
])("a file with %s gives the clean conversation", async (_, content) => {
  expect(await said("talk", content, options)).toEqual([CLEAN[0]]);
});

test.each([
  ["equals signs", TALKS.map(plain).join("\n==========\n")],
  ["spaced stars and captions", TALKS.map((talk) => `* * *\nDate: 1 May\n\n${plain(talk)}\n`).join("\n")],
  [
    "titles that name the patient",
    TALKS.map(
      (talk, id) =>
        `## Client: Ada${id ? "m" : ""} Lee\n${plain(talk)
          .replaceAll("Patient", id ? "Adam" : "Ada")
          .replaceAll("Therapist", "Dr. Chen")}`,
    ).join("\n"),
  ],
  [
    "plain titles that name the patient",
    TALKS.map((talk, id) => `Patient ${id + 1}: Ada\n\n${plain(talk).replaceAll("Patient", "Ada")}`).join("\n\n"),
  ],
  [
    "titles that name a patient who speaks as Patient",
    TALKS.map((talk, id) => `# Patient ${id + 1}: Ada\n${plain(talk)}`).join("\n"),
  ],
])("%s part two conversations", async (_, content) => {
  expect(await said("talk.md", content)).toEqual(CLEAN);
});

test("a rule that no greeting follows parts conversations with a warning", async () => {
  const [{ notes }] = await read("talk.txt", TALKS.map(plain).join("\n---\n"));
  expect(Object.keys(notes.doubts)).toEqual([expect.stringContaining("a rule was all that marked the start")]);
});

const bold = written((role, text) => `**${role}:** ${text}`, "\n\n");
test.each([
  ["block-quoted", bold, "\n\n> **Doctor:** Take these.\n\nThat was all."],
  ["plain among bold labels", bold, "\n\nDoctor: Take these."],
  ["bold among plain labels", plain(TALKS[0]), "\n**Doctor:** Take these."],
  ["bold without the usual gap", bold, "\n**Doctor:** Take these.\nThat was all."],
  ["introduced", plain(TALKS[0]), " It went like this:\nDoctor: Take these.\nMe: Why?"],
  ["an introduced relative", plain(TALKS[0]), " Then she said\nMum: Get up."],
  ["indented", plain(TALKS[0]), "\n  Doctor: Take these."],
  ["the therapist, block-quoted", plain(TALKS[0]), "\n> Therapist: Try a diary.\nI never did."],
  ["plain among brackets", written((role, text) => `[${role}] ${text}`), "\nDoctor: Take these."],
  ["plain among headings", written((role, text, at) => `## ${role} (10:0${at})\n${text}`), "\nDoctor: Take these."],
])("a quotation stays in the patient's turn: %s", async (_, text, quotation) => {
  const [first, ...rest] = CLEAN[0];
  expect(await said("talk.md", text.replace(first, first + quotation))).toEqual([[first + quotation, ...rest]]);
});

test.each([
  ["Doctor: Take these.", /:3: "Doctor" may be another speaker.*--therapist "Doctor".*indent/],
  ["Casey: Wrong room, sorry.", /:3: "Casey" may be another speaker/],
  ["Casey Thorn: wrong room, sorry.", /:3: "Casey Thorn" may be another speaker/],
])("%j, which nothing explains, stops the run", async (line, message) => {
  await expect(said("talk.txt", plain(TALKS[0]).replace("Therapist: What", `${line}\n$&`))).rejects.toThrow(message);
});

test("a second clinician whom the patient answers is a speaker", async () => {
  expect(await said("talk.txt", plain(TALKS[0]).replace("Therapist: What", "Doctor: What"))).toEqual([CLEAN[0]]);
});

test("a guest in brackets is not the patient", async () => {
  const text = written((role, words) => `[${role.toLowerCase()}] ${words}`).replace(
    "[therapist] What",
    "[patient_guest] he never does\n$&",
  );
  await expect(said("talk.txt", text)).rejects.toThrow('"patient_guest"');
  expect(await said("talk.txt", text, { therapist: "patient_guest" })).toEqual([CLEAN[0]]);
});

test("WebVTT text outside a cue is refused with its line", async () => {
  await expect(said("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Client>One.\n\nTwo.\n")).rejects.toThrow(
    /a.vtt:\d: this text belongs to no cue/,
  );
});

test("VERA-MH's files of several sessions have the persona as their profile", async () => {
  const [{ conversations }] = await read("0a1b2c_Ada_small_run1_s2_coaching.txt", "user: Long.\n\nchatbot: Why?");
  expect(conversations).toMatchObject([{ profile: "Ada", messages: [{ role: "patient" }, { role: "therapist" }] }]);
});

test.each([
  ["Doctor: Rest.\nI said no.\n".repeat(4), '"Doctor" may be another speaker'],
  ["Guest_family: He never does.\n", '"Guest_family" may be another speaker'],
])("%j is not given to either side in silence", async (lines, message) => {
  await expect(said("talk.txt", plain(TALKS[0]).replace("Therapist: What", `${lines}$&`))).rejects.toThrow(message);
});

test.each(["Created by my own hand, too.", "7:00 Breakfast: toast", "so at 3:30 I gave up"])(
  "a last turn may end in %j",
  async (line) => {
    const text = `${written((role, words, at) => `[00:0${at}] ${role}: ${words}`)}\n${line}`;
    expect((await said("talk.txt", text, { patient: "Patient" }))[0].at(-1)).toBe(`${CLEAN[0].at(-1)}\n${line}`);
  },
);

test("a rule parts conversations that each end on a question", async () => {
  expect(
    await said("talk.txt", TALKS.map((talk) => `${plain(talk.slice(1))}\nTherapist: What else?`).join("\n---\n")),
  ).toEqual(CLEAN);
});

test("a word that a transcriber completed counts once", async () => {
  expect(await said("talk.txt", "T: Who?\nClient: some peop <people> <mumbles> I know")).toEqual([
    ["some peop I know"],
  ]);
});
