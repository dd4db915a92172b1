import type { VNode } from "preact";
import type { SettingResult } from "../../findings/analysis.ts";
import type { Finding, PhraseUse } from "../../findings/finding.ts";
import { LEAST_CONVERSATIONS } from "../../instruments/methods/method.ts";
import { counted, listed, sentence } from "../../io/wording.ts";
import { Fold, Notes, PageSection } from "../page/blocks.tsx";
import type { CitingSetting } from "../viewer/examples.ts";
import { Quotation, ReadButton } from "../viewer/viewer.tsx";
import { Swatch } from "./key.tsx";

const OPEN_FINDINGS = 3;
const OPEN_SETTINGS = 3;

export interface Explained {
  setting: SettingResult;
  shown: CitingSetting;
  series: number;
}

export function Findings({ title, explained }: { title: string; explained: readonly Explained[] }): VNode {
  return (
    <PageSection
      id="findings"
      title={title}
      lead="The largest differences from people, beyond sampling noise. They do not enter the scores."
    >
      {explained.map((each, index) => (
        <SettingFindings {...each} isOpen={index === 0 || explained.length <= OPEN_SETTINGS} />
      ))}
      <Notes lines={skippedLines(explained.map(({ setting }) => setting))} />
    </PageSection>
  );
}

function SettingFindings({ setting, shown, series, isOpen }: Explained & { isOpen: boolean }): VNode {
  const { name, findings, conversations } = setting;
  const cards = findings.map((finding) => <Card finding={finding} shown={shown} series={series} />);
  const rest = cards.slice(OPEN_FINDINGS);
  const nothing =
    conversations < LEAST_CONVERSATIONS ? "Too few conversations to tell." : "Nothing stands out from sampling noise.";
  const titles = findings.slice(0, OPEN_FINDINGS).map(({ title }) => title);
  return (
    <details class="findings" open={isOpen}>
      <summary>
        <h3>
          <Swatch series={series} />
          {name}
        </h3>
        <span class={cards.length > 0 ? "titles" : "muted"}>{titles.join(" · ") || nothing}</span>
      </summary>
      <ol class="cards">{cards.slice(0, OPEN_FINDINGS)}</ol>
      {rest.length > 0 && (
        <Fold summary={counted(rest.length, "more finding")}>
          <ol class="cards">{rest}</ol>
        </Fold>
      )}
      {shown.conversations.length > 0 && (
        <p class="read scripted">
          <ReadButton place={[series]}>Read its conversations</ReadButton>
        </p>
      )}
    </details>
  );
}

/** A line a reason, which names the settings unless it holds for them all. */
function skippedLines(settings: readonly SettingResult[]): string[] {
  const reasons = new Set(settings.flatMap(({ skipped }) => skipped.map(({ reason }) => reason)));
  return [...reasons].map((wanted) => {
    const kindsOf = ({ skipped }: SettingResult): string[] =>
      skipped.flatMap(({ kind, reason }) => (reason === wanted ? kind : []));
    const names = settings.filter((setting) => kindsOf(setting).length > 0).map(({ name }) => name);
    const where = names.length < settings.length ? ` in ${listed(names, "or", 3)}` : "";
    return `Not checked${where}: ${listed([...new Set(settings.flatMap(kindsOf))])} (${wanted}).`;
  });
}

/** One finding: what was seen, what to try, and where to read it. */
export function Card({ finding, shown, series }: { finding: Finding; shown: CitingSetting; series: number }): VNode {
  const { title, message, suggestion, phrases } = finding;
  const examples = finding.examples.map((example) => ({
    label: `${example.conversation}, turn ${example.turn}`,
    place: shown.places.get(example),
  }));
  const [quoted] = examples.flatMap(({ place }) => {
    if (!place) return [];
    const { messages, citations = [] } = shown.conversations[place[0]];
    const { spans } = citations[place[1]];
    const [{ message }] = spans;
    return { text: messages[message].content, spans: spans.filter((span) => span.message === message) };
  });
  return (
    <li>
      <h4>{title}</h4>
      <p>{sentence(message.replace(`${title}: `, "").replace(suggestion, "").trim())}</p>
      <p class="suggestion">{suggestion}</p>
      {quoted && <Quotation text={quoted.text} spans={quoted.spans} />}
      {phrases && <Phrases phrases={phrases} />}
      <p class="examples">
        {examples.map(({ label, place }, number) => (
          <span>
            {place && (
              <ReadButton place={[series, ...place]} title={label}>
                Example {number + 1}
              </ReadButton>
            )}
            <span class={place && "unscripted"}>{label}</span>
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
