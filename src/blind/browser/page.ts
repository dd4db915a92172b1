import { all, element, one } from "../../render/browser/dom.ts";
import type { BlindAnswer, SavedAnswers } from "../files.ts";
import type { StudyData } from "../page.tsx";

/** One rater's progress. `answers` is in the order drawn for them, and `at` is their place in it. */
interface Sitting {
  rater: string;
  answers: BlindAnswer[];
  at: number;
}

const { study, excerpts }: StudyData = JSON.parse(one("#study").textContent);
const STORAGE_KEY = `psifi-blind-${study}`;
const [welcome, question] = all<HTMLFormElement>("form");
let sitting = stored();

/** Storage throws where a browser's settings forbid it. */
function stored(): Sitting | null {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {
    return null;
  }
}

function keep(): void {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(sitting));
  } catch {
    one("#unkept").hidden = false;
  }
}

function show(): void {
  const answer = sitting?.answers[sitting.at];
  welcome.hidden = sitting !== null;
  question.hidden = !answer;
  one("#done").hidden = !sitting || answer !== undefined;
  if (!sitting || !answer) return;

  const turns = excerpts[answer.excerpt - 1].flatMap(({ therapist, patient }) => [
    ...(therapist === undefined ? [] : [element("li", "helper", element("small", "", "Helper"), therapist)]),
    element("li", "", element("small", "", "Patient"), patient),
  ]);
  one("#turns").replaceChildren(...turns);
  for (const input of all<HTMLInputElement>("[type=radio]")) {
    input.checked = input.value === String(input.name === "realism" ? answer.realism : answer.guess);
  }
  one<HTMLProgressElement>("progress").value = sitting.at;
  one<HTMLButtonElement>("[data-action=back]", question).disabled = sitting.at === 0;
  one("#place").textContent = `Excerpt ${sitting.at + 1} of ${excerpts.length}`;
  one("#place").focus();
}

function change(next: Sitting | null): void {
  sitting = next;
  keep();
  show();
}

function move(by: number): void {
  if (sitting) change({ ...sitting, at: sitting.at + by });
}

function save(): void {
  const { rater, answers } = sitting as Sitting;
  const given = answers.filter(({ realism, guess }) => realism || guess);
  const file: SavedAnswers = { kind: "blind-answers", schema: 1, study, rater, answers: given };
  const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  Object.assign(element("a", ""), { href, download: `answers-${rater.replace(/[^\p{L}\p{N}]+/gu, "-")}.json` }).click();
}

function clear(): void {
  if (!confirm("Have you saved your answers? This removes them from the browser.")) return;
  welcome.reset();
  change(null);
}

welcome.addEventListener("submit", (event) => {
  event.preventDefault();
  // An order for each rater, so that practice and tiredness fall on no excerpt in particular.
  const places = excerpts.map(() => Math.random());
  const answers = excerpts.map((_, index) => ({ excerpt: index + 1 }));
  answers.sort((first, second) => places[first.excerpt - 1] - places[second.excerpt - 1]);
  change({ rater: one<HTMLInputElement>("#rater").value.trim(), answers, at: 0 });
});
question.addEventListener("change", ({ target }) => {
  const { name, value } = target as HTMLInputElement;
  Object.assign(sitting?.answers[sitting.at] ?? {}, { [name]: name === "realism" ? Number(value) : value });
  keep();
});
question.addEventListener("submit", (event) => {
  event.preventDefault();
  move(1);
});
for (const [action, act] of Object.entries({ back: () => move(-1), save, clear })) {
  for (const button of all(`[data-action=${action}]`)) button.addEventListener("click", act);
}
// A second tab would otherwise write its older answers over these.
addEventListener("storage", () => {
  sitting = stored();
  show();
});
show();
