import { expect } from "vitest";

/** What the marked words of each kind of finding must look like, written without the product's own rules. */
const MARKED = {
  "em-dashes": /^—$/,
  thanking: /thank|appreciat|grateful|thx|\bty\b/i,
  agreeing: /right|sense|agree|true|exactly|point|idea|suggestion|advice|sounds|resonates/i,
  "stage-directions": /^\W*[*_([].*[*_)\]]\W*$|[*_([].*[*_)\]]/s,
  markdown: /[*_#>`•~+[-]|\d[.)]/,
  echoing: /(\S+\s+){3}\S/,
  "much-first-person": /^(i|im|ive|me|my|mine|myself)\b/i,
  "many-hedges": /maybe|perhaps|probably|possibly|some|kind|sort|bit|sure|guess|suppose|think|seem|might|may/i,
  "many-absolutes":
    /^(absolutely|all|always|complete|constant|definitely|entire|ever|full|must|never|nothing|totally|whole)/i,
  "many-nonfluencies": /\S/,
  "many-depressive-words": /\w/,
  "long-sentences": /\w+\W+\w+/,
  "role-break": /\w/,
  "much-past-tense": /^\S+$/,
  "much-future-tense": /^\S+$/,
};
const QUOTING = ["same-openings", "same-reply-openings", "repeated-phrases", "overused-phrases"];

const wordsOf = (text) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");

/**
 * Clicks every example of every finding, and expects the viewer to show that turn of that conversation, with the
 * finding named and its words marked. `textsOf` gives the messages that an example could mean. Gives the counts.
 */
export async function openEveryExample(page, { settings }, textsOf) {
  const opened = await page.evaluate(() => {
    const viewer = document.querySelector("#viewer");
    const textsIn = (within, selector) => [...within.querySelectorAll(selector)].map((each) => each.textContent);
    return [...document.querySelectorAll(".findings")].map((setting) =>
      [...setting.querySelectorAll(".cards > li")].map((card) => ({
        quoted: textsIn(card, ".quotation mark"),
        examples: [...card.querySelectorAll("[data-read]")].map((button) => {
          button.click();
          const cited = [...viewer.querySelectorAll("[aria-current]")];
          const [box, list] = [cited[0].querySelector("mark.cited") ?? cited[0], viewer.querySelector(".messages")].map(
            (each) => each.getBoundingClientRect(),
          );
          return {
            title: textsIn(viewer, "h2")[0],
            names: textsIn(viewer, ".names")[0],
            turns: cited.map((item) => Number(/turn (\d+)/.exec(item.firstChild.firstChild.textContent)[1])),
            text: cited.at(-1).querySelector("p").textContent,
            marked: textsIn(viewer, "mark.cited"),
            isInView: box.top >= list.top && box.top < list.bottom,
          };
        }),
      })),
    );
  });

  const counts = { examples: 0, marked: 0 };
  for (const [series, { name, findings }] of settings.entries()) {
    expect(opened[series].map(({ examples }) => examples.length)).toEqual(
      findings.map(({ examples }) => examples.length),
    );
    for (const [index, { kind, title, message, examples }] of findings.entries()) {
      for (const [number, example] of examples.entries()) {
        const { text, marked, ...shown } = opened[series][index].examples[number];
        const where = `${name}, ${kind}, example ${number + 1}`;
        const turns = kind === "even-length" ? [example.turn - 1, example.turn] : [example.turn];
        expect(shown, where).toEqual({ title, names: `${name}: ${example.conversation}`, turns, isInView: true });
        const isShown = (whole) => text.split("[…]").every((part) => whole.includes(part.trim()));
        expect(textsOf(name, example).some(isShown), where).toBe(true);

        if (kind in MARKED || QUOTING.includes(kind)) {
          expect(marked, where).not.toEqual([]);
          expect(opened[series][index].quoted, where).not.toEqual([]);
        }
        for (const words of marked) {
          if (kind in MARKED) expect(words, where).toMatch(MARKED[kind]);
          if (QUOTING.includes(kind)) expect(wordsOf(message), where).toContain(wordsOf(words));
        }
        counts.examples++;
        counts.marked += Math.sign(marked.length);
      }
    }
  }
  return counts;
}
