import type { VNode } from "preact";
import type { Finding, PhraseUse } from "../../findings/finding.ts";
import { counted } from "../../io/wording.ts";
import { Fold } from "../page/blocks.tsx";
import { ReadButton } from "../viewer/dialog.tsx";
import type { ShownSetting } from "../viewer/transcripts.ts";
import { sentence } from "./sentence.ts";

const LONGEST_QUOTE = 150;

/** One finding: what was seen, what to try, and where to read it. */
export function Card({ finding, shown, series }: { finding: Finding; shown: ShownSetting; series: number }): VNode {
  const { title, message, suggestion, phrases } = finding;
  const examples = finding.examples.map(({ conversation, turn }) => {
    const index = shown.conversations.findIndex(({ id }) => id === conversation);
    const text = shown.conversations[index]?.messages.find((message) => message.turn === turn)?.text;
    return { label: `${conversation}, turn ${turn}`, index, turn, text };
  });
  const quote = examples.find(({ text }) => text)?.text;
  return (
    <li>
      <h4>{title}</h4>
      <p>{sentence(message.replace(`${title}: `, "").replace(suggestion, "").trim())}</p>
      <p class="suggestion">{suggestion}</p>
      {quote && <blockquote>{clipped(quote)}</blockquote>}
      {phrases && <Phrases phrases={phrases} />}
      <p class="examples">
        {examples.map(({ label, index, turn, text }, number) => (
          <span>
            {text && (
              <ReadButton place={[series, index, turn]} title={label}>
                Example {number + 1}
              </ReadButton>
            )}
            <span class={text && "unscripted"}>{label}</span>
          </span>
        ))}
      </p>
    </li>
  );
}

function Phrases({ phrases }: { phrases: readonly PhraseUse[] }): VNode {
  return (
    <Fold summary={`${counted(phrases.length, "phrase")}, per 1,000 words`}>
      <table class="phrases">
        <tr>
          <td />
          <th>Here</th>
          <th>People</th>
        </tr>
        {phrases.map(({ phrase, rate, human }) => (
          <tr>
            <td>{phrase}</td>
            <td>{rate.toFixed(2)}</td>
            <td>{human.toFixed(2)}</td>
          </tr>
        ))}
      </table>
    </Fold>
  );
}

function clipped(text: string): string {
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE).replace(/\s+\S*$/, "")} …` : text;
}
