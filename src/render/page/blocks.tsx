import type { ComponentChildren, VNode } from "preact";

interface AnswerProps {
  headline: ComponentChildren;
  tone?: "good" | "bad";
  children?: ComponentChildren;
}

/** What the page opens with: the answer in a line, then a sentence or two. */
export function Answer({ headline, tone, children }: AnswerProps): VNode {
  return (
    <div class="answer" data-tone={tone}>
      <h1>{headline}</h1>
      {children}
    </div>
  );
}

interface SectionProps {
  id: string;
  title: string;
  /** The technical name, for a title in plain words. */
  term?: string;
  /** What the section shows and why it matters. */
  lead?: ComponentChildren;
  children?: ComponentChildren;
}

export function PageSection({ id, title, term, lead, children }: SectionProps): VNode {
  return (
    <section id={id}>
      <h2>
        {title} {term && <span class="term">{term}</span>}
      </h2>
      {lead && <p class="lead">{lead}</p>}
      {children}
    </section>
  );
}

/** Small print, a line each. Falsy lines are left out. */
export function Notes({ lines }: { lines: readonly ComponentChildren[] }): VNode | null {
  const items = lines.filter(Boolean).map((line) => <li>{line}</li>);
  return items.length > 0 ? <ul class="notes">{items}</ul> : null;
}

export function Warnings({ warnings }: { warnings: readonly string[] }): VNode | null {
  if (warnings.length === 0) return null;
  return (
    <ul class="warnings" aria-label="Warnings">
      {warnings.map((warning) => (
        <li>{warning}</li>
      ))}
    </ul>
  );
}

/** Pairs of a name and its value. A pair without a value is left out. */
export function Facts({ facts }: { facts: readonly (readonly [string, ComponentChildren])[] }): VNode {
  return <dl class="facts">{facts.flatMap(([name, value]) => (value ? [<dt>{name}</dt>, <dd>{value}</dd>] : []))}</dl>;
}

export function Fold({ summary, children }: { summary: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <details>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}

/** Data for the page's script. With no `<` in it, no text can end the element. */
export function Json({ id, value }: { id?: string; value: unknown }): VNode {
  const json = JSON.stringify(value).replaceAll("<", "\\u003c");
  return <script type="application/json" id={id} dangerouslySetInnerHTML={{ __html: json }} />;
}
