import type { VNode } from "preact";
import type { SettingResult } from "../../compare/result.ts";
import { LEAST_CONVERSATIONS } from "../../dimensions/method.ts";
import { counted, listed } from "../../io/wording.ts";
import { Fold, Notes, Section } from "../page/blocks.tsx";
import { ReadButton } from "../viewer/dialog.tsx";
import type { ShownSetting } from "../viewer/transcripts.ts";
import { Card } from "./card.tsx";
import { Swatch } from "./key.tsx";

const OPEN_FINDINGS = 3;
const OPEN_SETTINGS = 3;

export interface Explained {
  setting: SettingResult;
  shown: ShownSetting;
  series: number;
}

export function Findings({ title, explained }: { title: string; explained: readonly Explained[] }): VNode {
  return (
    <Section
      id="findings"
      title={title}
      lead="The largest differences from people, beyond sampling noise. They do not enter the scores."
    >
      {explained.map((each, index) => (
        <SettingFindings {...each} isOpen={index === 0 || explained.length <= OPEN_SETTINGS} />
      ))}
      <Notes lines={skippedLines(explained.map(({ setting }) => setting))} />
    </Section>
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
      <ol>{cards.slice(0, OPEN_FINDINGS)}</ol>
      {rest.length > 0 && (
        <Fold summary={counted(rest.length, "more finding")}>
          <ol>{rest}</ol>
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
