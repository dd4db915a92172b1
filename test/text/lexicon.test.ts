import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LexiconMatcher, parseLexicon } from "../../src/text/lexicon.ts";
import { scan } from "../../src/text/scan.ts";

const count = (list, text) => new LexiconMatcher(parseLexicon(list, "list.txt")).count(scan(text));

test.each([
  ["all", "All of it, finally, y'all", 1],
  ["hopeless*", "hopeless hopelessness hope", 2],
  ["give up\ngive\nup", "I give up, I give", 2],
  ["give up", "I give. Up you go", 0],
  ["barely sleep*", "barely sleeping, barely awake", 1],
  ["can’t sleep", "I can't sleep", 1],
  ["...", "well… so...... no.", 2],
])("%j in %j", (list, text, expected) => expect(count(list, text)).toBe(expected));

test("a list as a spreadsheet saves it is the same list", () => {
  expect(parseLexicon('# mood\r\n"Sad",,\r\n\r\n  give   up ;\r\nsad # again', "list.csv")).toEqual(["sad", "give up"]);
});

test.each([
  ["sad\ntired, low", /list.txt:2: "tired, low" looks like several entries/],
  ["*less", /list.txt:1: .* does not end a word/],
  ["(sad|low)", /looks like a pattern/],
  ["# nothing", /list.txt: the lexicon is empty/],
])("%j is refused", (list, message) => expect(() => parseLexicon(list, "list.txt")).toThrow(message));

test.each([
  ["They took me to ER. ER was packed", 0],
  ["i went to the er last night", 0],
  ["What?? Really???", 0],
  ["Er, I was in the ER, er, twice...", 3],
])("nonfluency-2 finds in %j %i", (text, count) => {
  const entries = parseLexicon(readFileSync(new URL("../../lexicons/nonfluency-2.txt", import.meta.url), "utf8"), "");
  expect(new LexiconMatcher(entries).count(scan(text))).toBe(count);
});
