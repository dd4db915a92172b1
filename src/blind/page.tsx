import type { VNode } from "preact";
import { Answer, Json } from "../render/page/blocks.tsx";
import { renderPage } from "../render/page/document.tsx";
import type { ShownTurn } from "./excerpts.ts";

/** All that the page knows. An excerpt's number is its place in the list, from 1. */
export interface StudyData {
  study: string;
  excerpts: ShownTurn[][];
}

const REALISM = ["Plainly artificial", "Mostly artificial", "Mixed", "Mostly real", "Entirely real"];

/** The raters' page. It is given no name of a source, so it cannot show one. */
export function renderStudy(data: StudyData): Promise<string> {
  return renderPage({
    title: "Which of these patients are real?",
    kind: "blind study",
    contents: [],
    assets: "blind",
    body: <Study {...data} />,
    footer: `Study ${data.study}. This page sends nothing anywhere: your answers stay in this browser until you save them as a file.`,
  });
}

function Study(data: StudyData): VNode {
  const withTherapist = data.excerpts.flat().some(({ therapist }) => therapist !== undefined);
  return (
    <>
      <Json id="study" value={data} />
      <noscript>This study needs JavaScript. Save the file, and open it in a browser.</noscript>
      <p id="unkept" class="warnings" hidden>
        This browser will not keep your answers, so save them before you close or reload the page.
      </p>
      <form id="welcome" hidden>
        <Answer headline="Which of these patients are real?">
          <p>
            You will read {data.excerpts.length} short excerpts from the middle of conversations about people's
            troubles. Some of the patients are people, and some are simulated by a language model. There need not be as
            many of each.
          </p>
          <p>
            {withTherapist
              ? "Judge only the patient. The helper's words are there for context."
              : "You see only the patient's replies, in order. The helper spoke between them."}{" "}
            Formatting and notes such as sighs or pauses were taken out of every excerpt. Some may speak of self-harm or
            suicide.
          </p>
          <p>Please work alone. You can stop, and go on later in the same browser.</p>
        </Answer>
        <label for="rater">Your name, or the code that you were given</label>
        <p class="actions">
          <input id="rater" required pattern=".*\S.*" maxLength={80} autocomplete="off" />
          <button type="submit" class="main">
            Start
          </button>
        </p>
      </form>
      <form id="question" hidden>
        <h1 id="place" tabIndex={-1}>
          Excerpt
        </h1>
        <progress max={data.excerpts.length} aria-label="Excerpts answered" />
        <ol id="turns" />
        <Choices
          name="realism"
          question="How real does this patient seem?"
          choices={REALISM.map((label, index) => [index + 1, label])}
        />
        <Choices
          name="guess"
          question="If you had to choose, which is it?"
          choices={[
            ["person", "A person"],
            ["simulation", "A simulation"],
          ]}
        />
        <p class="actions">
          <button type="button" data-action="back">
            Back
          </button>
          <button type="submit" class="main">
            Next
          </button>
          <button type="button" class="link" data-action="save">
            Save answers so far
          </button>
        </p>
      </form>
      <div id="done" hidden>
        <Answer headline="That was the last one. Thank you.">
          <p>Save your answers, and send the file to whoever gave you this page.</p>
        </Answer>
        <p class="actions">
          <button type="button" data-action="back">
            Back
          </button>
          <button type="button" class="main" data-action="save">
            Save my answers
          </button>
          <button type="button" class="link" data-action="clear">
            Clear this browser for another rater
          </button>
        </p>
      </div>
    </>
  );
}

function Choices({
  name,
  question,
  choices,
}: {
  name: string;
  question: string;
  choices: [string | number, string][];
}): VNode {
  return (
    <fieldset>
      <legend>{question}</legend>
      <div class="choices">
        {choices.map(([value, label]) => (
          <label>
            <input type="radio" name={name} value={value} required /> {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
