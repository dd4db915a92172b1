import fc from "fast-check";
import { expect, test } from "vitest";
import { MARKER_KINDS } from "../../src/instruments/measurements.ts";
import { psiBench1 } from "../../src/instruments/methods/psi-bench.ts";
import { standard1 } from "../../src/instruments/methods/standard.ts";
import { MARK_FINDERS } from "../../src/render/viewer/markers.ts";
import { scan } from "../../src/text/scan.ts";

const LEXICONS = {
  absolutist: { name: "a", entries: ["never", "all"] },
  depressive: { name: "d", entries: ["can't sleep", "hopeless*"] },
  nonfluency: { name: "n", entries: ["um", "..."] },
};

const marked = (text) =>
  MARK_FINDERS.words(LEXICONS)(text)
    .sort((a, b) => a[0] - b[0])
    .map(([start, end]) => `${start}:${text.slice(start, end)}`);

test.each([
  ["I can’t sleep… Hopelessness.", ["2:can’t sleep", "13:…", "15:Hopelessness"]],
  ["*never looks up* Never.", ["17:Never"]],
  ["[um...] I *never* do", ["11:never"]],
  ["*never* Never, um.", ["8:Never", "15:um"]],
  ["1. **all** of it\n2. never", ["5:all", "20:never"]],
  ["see [all](https://a.org/never) never", ["5:all", "31:never"]],
  ["I can't. Sleep, tall one", []],
])("markers are found where they were written in %j", (text, expected) => {
  expect(marked(text)).toEqual(expected);
});

test.each([standard1, psiBench1])("under $version, a message has as many highlights as were counted", (method) => {
  const pieces = [
    "never",
    "Never.",
    "um...",
    "…",
    "can’t sleep",
    "I",
    "*sighs*",
    "[um]",
    "(all of it)",
    "**all**",
    "\n- all",
    "so—never",
    "😀",
    "hopelessly",
  ];
  const [measure, findMarks] = [method.measurer(LEXICONS), MARK_FINDERS[method.matches](LEXICONS)];
  const messages = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 12 })
    .map((parts) => parts.join(" "));
  const agrees = fc.property(messages, (message) => {
    const { turns } = measure([message], [scan(message)]);
    const marks = findMarks(message).filter(([start, end]) => start < end);
    expect(MARKER_KINDS.map((kind) => marks.filter((mark) => mark[2] === kind).length)).toEqual(
      MARKER_KINDS.map((kind) => turns[kind][0]),
    );
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});
