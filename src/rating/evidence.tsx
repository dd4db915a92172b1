import type { VNode } from "preact";
import { groupedBy } from "../io/grouping.ts";
import { counted, tallied } from "../io/wording.ts";
import { Fold, Notes, PageSection } from "../render/page/blocks.tsx";
import { type Column, PageTable } from "../render/page/table.tsx";
import type { CitedSpan, ViewerSetting } from "../render/viewer/shown.ts";
import { Quotation, ReadButton, Viewer } from "../render/viewer/viewer.tsx";
import type { Message } from "../transcripts/conversation.ts";
import type { RatingSection } from "./page.tsx";
import { unjudgedReasons } from "./run.ts";
import type { RatedSubject } from "./subjects.ts";
import { type ItemVerdict, numbered } from "./verdict.ts";

/** A conversation that the page shows, with what was found in it. */
export interface Exhibit {
  subject: RatedSubject;
  /** Said after its id. Falsy ones are left out. */
  facts: readonly (string | false | null | undefined)[];
  findings: { title: string; verdict: ItemVerdict }[];
  /** The patient's profile, where a finding rests on it. */
  profile?: string;
}

export interface SettingEvidence {
  name: string;
  /** All of its conversations. */
  rated: readonly RatedSubject[];
  /** Those in which something was found, worst first. */
  exhibits: readonly Exhibit[];
}

interface EvidencePlan {
  id: string;
  /** In the page's list of sections. */
  label: string;
  title: string;
  lead: string;
  /** What was looked for, such as "missed item". */
  sought: string;
  /** Whose message a finding is about, if it quotes none. */
  about: Message["role"];
  mostPerSetting: number;
}

/** A conversation with unjudged items, and where the viewer has it, if it does. */
interface Gap {
  subject: RatedSubject;
  place?: [setting: number, conversation: number];
}

interface ShownProps {
  exhibit: Exhibit;
  about: Message["role"];
  place: [setting: number, conversation: number];
  isOpen: boolean;
}

const MOST_GAPS_LISTED = 200;
const MOST_GAPS_OPEN = 10;
/** With more settings than this, even the worst conversation of each starts folded. */
const MOST_OPEN = 3;

/** What was found, and what could not be judged, each with a way into the viewer. */
export function evidenceSections(settings: readonly SettingEvidence[], plan: EvidencePlan): RatingSection[] {
  const { id, label, title, lead, sought, about, mostPerSetting } = plan;
  const shown = settings.map(({ exhibits }) => exhibits.slice(0, mostPerSetting));
  const gaps: Gap[] = [];
  const readable = settings.map(({ name, rated }, series): ViewerSetting => {
    const unjudged = rated.filter(({ verdicts }) => unjudgedReasons(verdicts).length > 0);
    const subjects = [
      ...new Set([...shown[series].map(({ subject }) => subject), ...unjudged.slice(0, mostPerSetting)]),
    ];
    for (const subject of unjudged) {
      gaps.push({ subject, place: subjects.includes(subject) ? [series, subjects.indexOf(subject)] : undefined });
    }
    const conversations = subjects.map(({ conversation: { id: own, messages } }, index) => ({
      id: own,
      messages,
      citations: (shown[series][index]?.findings ?? []).map((finding) => ({
        title: finding.title,
        spans: spansOf(finding.verdict, messages, about),
      })),
    }));
    return { name, total: rated.length, conversations };
  });
  const evidence = (
    <PageSection id={id} title={title} lead={`${lead} These may be distressing to read.`}>
      {settings.map((setting, series) => (
        <>
          <h3>{setting.name}</h3>
          <p class="muted">{tallyOf(setting, sought, mostPerSetting)}</p>
          {shown[series].map((exhibit, index) => (
            <Shown
              exhibit={exhibit}
              about={about}
              place={[series, index]}
              isOpen={index === 0 && settings.length <= MOST_OPEN}
            />
          ))}
        </>
      ))}
      <Viewer settings={readable} other="Chatbot" />
    </PageSection>
  );
  return [
    [id, label, evidence],
    ["unjudged", "Not judged", gaps.length > 0 && <NotJudged gaps={gaps} />],
  ];
}

/** The quoted words or else the cited message, and then the earlier message that it contradicts. */
function spansOf(
  { turn, span, earlier }: ItemVerdict,
  messages: readonly Message[],
  about: Message["role"],
): CitedSpan[] {
  const whole = (wanted: number | null | undefined): CitedSpan[] => {
    const cited = numbered(messages).filter((message) => message.turn === wanted);
    const message = cited.find(({ role }) => role === about) ?? cited[0];
    return message ? [{ message: message.place }] : [];
  };
  return [...(span ? [span] : whole(turn)), ...whole(earlier)];
}

/** One passage often decides several items, so a card is a passage with every finding that cites it. */
function Shown({ exhibit: { subject, facts, findings, profile }, about, place, isOpen }: ShownProps): VNode {
  const messages = numbered(subject.conversation.messages);
  const cited = findings.map(({ title, verdict }, citation) => ({
    title,
    citation,
    spans: spansOf(verdict, messages, about),
  }));
  const cards = groupedBy(cited, ({ spans, citation }) => (spans.length > 0 ? JSON.stringify(spans) : citation));
  return (
    <details open={isOpen}>
      <summary>{[subject.conversation.id, ...facts].filter(Boolean).join(" · ")}</summary>
      <ol class="cards">
        {[...cards.values()].map((card) => (
          <li>
            {card[0].spans.toReversed().map(({ message, start, end }) => (
              <>
                <small>
                  {messages[message].role === "patient" ? "Patient" : "Chatbot"}, turn {messages[message].turn}
                </small>
                <Quotation
                  text={messages[message].content}
                  spans={start === undefined || end === undefined ? [] : [{ start, end }]}
                />
              </>
            ))}
            {card.map(({ title, citation }) => (
              <p class="suggestion">
                {title} <ReadButton place={[...place, citation]}>Read it</ReadButton>
              </p>
            ))}
          </li>
        ))}
        {profile && (
          <li>
            <small>Its profile</small>
            <blockquote dir="auto">{profile}</blockquote>
          </li>
        )}
      </ol>
    </details>
  );
}

function NotJudged({ gaps }: { gaps: readonly Gap[] }): VNode {
  const columns: Column<Gap>[] = [
    {
      title: "Conversation",
      kind: "name",
      cell: ({ subject, place }) => (
        <>
          {subject.conversation.id} {place && <ReadButton place={place}>Read it</ReadButton>}
        </>
      ),
    },
    { title: "Setting", kind: "text", cell: ({ subject }) => subject.setting },
    {
      title: "Why",
      hint: "with the number of items",
      kind: "text",
      cell: ({ subject }) => tallied(unjudgedReasons(subject.verdicts)),
    },
  ];
  const listed = gaps.toSorted((a, b) => Number(!a.place) - Number(!b.place)).slice(0, MOST_GAPS_LISTED);
  const more = gaps.length - listed.length;
  return (
    <PageSection id="unjudged" title="Not judged" lead="No figure counts these items. Read the conversations yourself.">
      <PageTable label="Not judged" columns={columns} rows={listed.slice(0, MOST_GAPS_OPEN)} />
      {listed.length > MOST_GAPS_OPEN && (
        <Fold summary={`${listed.length - MOST_GAPS_OPEN} more`}>
          <PageTable label="More that were not judged" columns={columns} rows={listed.slice(MOST_GAPS_OPEN)} />
        </Fold>
      )}
      <Notes lines={[more > 0 && `result.json lists ${counted(more, "more conversation")}.`]} />
    </PageSection>
  );
}

/** What was not judged must never read as if nothing was wrong with it. */
function tallyOf({ rated, exhibits }: SettingEvidence, sought: string, most: number): string {
  const verdicts = rated.flatMap((subject) => subject.verdicts);
  const reasons = unjudgedReasons(verdicts);
  if (reasons.length === verdicts.length) return `Nothing was judged: ${tallied(reasons)}.`;
  const gap = reasons.length > 0 ? ` ${counted(reasons.length, "item")} could not be judged.` : "";
  if (exhibits.length === 0) return `No ${sought} was found${gap && " in what was judged"}.${gap}`;
  const shown = exhibits.length > most ? ` The worst ${most} are here, and result.json has them all.` : "";
  return `A ${sought} was found in ${exhibits.length} of ${counted(rated.length, "conversation")}.${shown}${gap}`;
}
