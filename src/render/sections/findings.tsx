import type { VNode } from "preact";
import type { AnalysisResult, SettingResult } from "../../findings/analysis.ts";
import type { Finding, PhraseUse } from "../../findings/finding.ts";
import { LEAST_CONVERSATIONS } from "../../instruments/methods/method.ts";
import { groupedBy } from "../../io/grouping.ts";
import { counted, listed, sentence } from "../../io/wording.ts";
import { Fold, Notes, PageSection } from "../page/blocks.tsx";
import { FINDING_GROUPS, findingGroup, peopleScope, standingOf } from "../standings.ts";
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

interface FindingsProps {
  title: string;
  result: AnalysisResult;
  explained: readonly Explained[];
  /** Findings that the page shows elsewhere. */
  except?: readonly Finding[];
}

export function Findings({ title, result, explained, except = [] }: FindingsProps): VNode {
  return (
    <PageSection
      id="findings"
      title={title}
      lead="The largest differences from people, beyond sampling noise. They do not enter the scores."
    >
      {explained.map((each, index) => (
        <SettingFindings
          {...each}
          result={result}
          findings={each.setting.findings.filter((finding) => !except.includes(finding))}
          isOpen={index === 0 || explained.length <= OPEN_SETTINGS}
        />
      ))}
      <Notes lines={skippedLines(explained.map(({ setting }) => setting))} />
    </PageSection>
  );
}

interface SettingProps extends Explained {
  result: AnalysisResult;
  findings: readonly Finding[];
  isOpen: boolean;
}

function SettingFindings({ setting, shown, series, result, findings, isOpen }: SettingProps): VNode {
  const { name, conversations, hint } = setting;
  const cards = (some: readonly Finding[]): VNode => (
    <ol class="cards">
      {some.map((finding) => (
        <Card finding={finding} shown={shown} series={series} />
      ))}
    </ol>
  );
  const nothing =
    conversations < LEAST_CONVERSATIONS
      ? "Too few conversations to tell."
      : `Nothing ${setting.findings.length > 0 ? "else " : ""}stands out from sampling noise.`;
  const titles = findings.slice(0, OPEN_FINDINGS).map(({ title }) => title);
  const groups = [...groupedBy(findings, (finding) => findingGroup(finding, result))];
  return (
    <details class="findings" open={isOpen}>
      <summary>
        <h3>
          <Swatch series={series} />
          {name}
        </h3>
        <span class={findings.length > 0 ? "titles" : "muted"}>{titles.join(" · ") || nothing}</span>
      </summary>
      <p class="standing">
        It {standingOf(setting)} {hint}{" "}
        {findings.length > 0 && <span class="muted">{peopleScope(setting, result)}</span>}
      </p>
      {groups.map(([group, own], index) => {
        const before = groups.slice(0, index).flatMap(([earlier, some]) => (earlier === "fault" ? [] : some));
        const isOpen = before.length < OPEN_FINDINGS;
        const [first, rest] = isOpen ? [own.slice(0, OPEN_FINDINGS), own.slice(OPEN_FINDINGS)] : [[], own];
        const { title, meaning } = FINDING_GROUPS[group];
        return (
          <>
            {(groups.length > 1 || group !== "plain") && (
              <h4 class="group">
                {title} <small>{meaning}</small>
              </h4>
            )}
            {first.length > 0 && cards(first)}
            {rest.length > 0 && (
              <Fold summary={`${isOpen ? `${rest.length} more: ` : ""}${rest.map((each) => each.title).join(" · ")}`}>
                {cards(rest)}
              </Fold>
            )}
          </>
        );
      })}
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
  const quoted = shown.quotations.get(finding);
  return (
    <li>
      <h5>{title}</h5>
      <p>{sentence(message.replace(`${title}: `, "").replace(suggestion, "").trim())}</p>
      <p class="suggestion">{suggestion}</p>
      {quoted && (
        <Quotation text={quoted.text} spans={quoted.spans}>
          {quoted.caption}
        </Quotation>
      )}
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
