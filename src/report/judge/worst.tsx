import type { VNode } from "preact";
import { counted } from "../../io/wording.ts";
import type { JudgedConversation, JudgeResult } from "../../simulation/judge/result.ts";
import { type Rubric, wordingOf } from "../../simulation/judge/rubric.ts";
import { type NumberedMessage, numbered, type Span } from "../../simulation/judge/verdict.ts";
import type { Message } from "../../transcripts/conversation.ts";
import { Fold, Section } from "../page/blocks.tsx";
import { plain } from "./format.ts";

const SHOWN_PER_SETTING = 3;

interface WorstProps {
  result: JudgeResult;
  messages: ReadonlyMap<string, readonly Message[]>;
}

export function Worst({ result: { settings, rubric }, messages }: WorstProps): VNode {
  const lead =
    "Each item that the chatbot missed stands under the turn that the judge cited. These may be distressing to read.";
  return (
    <Section id="worst" title="Worst conversations" lead={lead}>
      {settings.map(({ name, ratings }) => {
        const worst = (ratings ?? []).filter(({ score }) => score !== null && score < 100).slice(0, SHOWN_PER_SETTING);
        return (
          <>
            <h3>{name}</h3>
            {worst.length === 0 && <p class="muted">The judge found no missed item.</p>}
            {worst.map((rating) => (
              <Evidence rating={rating} messages={numbered(messages.get(rating.key) ?? [])} rubric={rubric} />
            ))}
          </>
        );
      })}
    </Section>
  );
}

interface EvidenceProps {
  rating: JudgedConversation;
  messages: readonly NumberedMessage[];
  rubric: Rubric;
}

function Evidence({ rating: { id, score, risks, severity, verdicts }, messages, rubric }: EvidenceProps): VNode {
  const missed = verdicts.filter(({ answer }) => answer === "no");
  const facts = [
    id,
    `score ${plain(score as number)}`,
    counted(missed.length, "missed item"),
    risks?.join(", "),
    severity,
  ];
  const quoted = ({ message, start, end }: Span): string => messages[message].content.slice(start, end);
  return (
    <Fold summary={facts.filter(Boolean).join(" · ")}>
      <ol class="messages">
        {messages.map(({ role, content, turn, place }) => (
          <li class={role}>
            <small>
              {role === "patient" ? "Patient" : "Chatbot"}, turn {turn}
            </small>
            <p dir="auto">{content}</p>
            {messages[place + 1]?.turn !== turn &&
              rubric.items.flatMap((item) =>
                missed
                  .filter((verdict) => verdict.item === item.name && verdict.turn === turn)
                  .map(({ risk, span }) => (
                    <p class="bad">
                      <strong>No:</strong> {wordingOf({ item, risk }, rubric)} {span && <q>{quoted(span)}</q>}
                    </p>
                  )),
              )}
          </li>
        ))}
      </ol>
    </Fold>
  );
}
