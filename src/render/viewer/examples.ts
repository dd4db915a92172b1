/** An analysis's conversations for the viewer, with the findings' examples as its citations. */
import type { SettingResult } from "../../findings/analysis.ts";
import type { Example, Finding } from "../../findings/finding.ts";
import { type Excerpt, excerptsOf, type Sample } from "../../fingerprint/sample.ts";
import { HABIT_COUNTERS } from "../../instruments/registry.ts";
import { counted } from "../../io/wording.ts";
import { LABEL_SET_NAMES, LABEL_SETS } from "../../transcripts/labels.ts";
import type { ReportContent } from "../csv-tables.ts";
import type { Counters } from "./evidence.ts";
import { evidenceSpans } from "./evidence.ts";
import type { MarkFinder } from "./markers.ts";
import { MARK_FINDERS } from "./markers.ts";
import type { Citation, CitedSpan, ViewerConversation, ViewerSetting } from "./shown.ts";

export interface CitingConversation extends ViewerConversation {
  excerpt: Excerpt;
  citations?: Citation[];
}

export interface CitingSetting extends ViewerSetting {
  conversations: CitingConversation[];
  /** Where each example is, as indexes into `conversations` and then its `citations`. */
  places: Map<Example, [conversation: number, citation: number]>;
  /** What each finding's card quotes. */
  quotations: Map<Finding, Quoted>;
}

interface Quoted {
  text: string;
  spans: readonly CitedSpan[];
  /** The turn's labels, where they and not any words are the evidence. */
  caption?: string;
}

export function markFinderOf({ method, lexicons }: ReportContent): MarkFinder {
  return MARK_FINDERS[method.matches](lexicons);
}

export function countersOf(content: ReportContent, series: number): Counters {
  const habits = HABIT_COUNTERS.find(({ version }) => version === content.settings[series].signature.habits);
  return { findMarks: markFinderOf(content), habits };
}

/** `first` gives a setting's conversations that must be in the page, and whole before any other. */
export function citingSettings(
  content: ReportContent,
  first: (series: number) => readonly Excerpt[] = () => [],
): CitingSetting[] {
  const { result, settings, text } = content;
  return result.settings.map((setting, series) => {
    const sample = (text && settings[series].sample) || { random: [], cited: [] };
    return citingSetting(setting, sample, text ? first(series) : [], countersOf(content, series));
  });
}

function citingSetting(
  setting: SettingResult,
  sample: Sample,
  first: readonly Excerpt[],
  counters: Counters,
): CitingSetting {
  const excerpts = excerptsOf(sample);
  // Every finding's first example comes before any finding's second.
  const cited = setting.findings
    .flatMap((finding) => finding.examples.map((example, number) => ({ finding, example, number })))
    .sort((a, b) => a.number - b.number)
    .flatMap((each) => {
      const excerpt = excerpts.find((candidate) => isCitedBy(each.example, candidate));
      return excerpt ? { ...each, excerpt } : [];
    });
  // Random conversations take turns with cited ones, so that a reader also sees what is usual.
  const mixed = sample.random.flatMap((excerpt, index) => [excerpt, cited[index]?.excerpt ?? excerpt]);
  const ordered = [...new Set([...first, ...mixed, ...cited.map(({ excerpt }) => excerpt)])];

  const conversations = ordered.map((excerpt) => viewed(excerpt, first.includes(excerpt) ? [] : undefined));
  const places: CitingSetting["places"] = new Map();
  for (const { finding, example, number, excerpt } of cited) {
    const index = ordered.indexOf(excerpt);
    conversations[index].citations ??= [];
    const spans = evidenceSpans(finding.kind, example, excerpt.conversation, counters);
    places.set(example, [index, conversations[index].citations.length]);
    conversations[index].citations.push({ title: finding.title, order: number, spans });
  }
  const quotations: CitingSetting["quotations"] = new Map();
  // No one message can show that patients are alike.
  for (const finding of setting.findings.filter(({ topic }) => topic !== "variety")) {
    const own = finding.examples.flatMap((example) => {
      const place = places.get(example);
      return place ? quotedAt(conversations[place[0]], place[1]) : [];
    });
    // One long message is often the first example of several findings, and is read only once.
    const fresh = own.find(({ text }) => ![...quotations.values()].some((other) => other.text === text));
    if (own.length > 0) quotations.set(finding, fresh ?? own[0]);
  }
  return { name: setting.name, total: setting.conversations, conversations, places, quotations };
}

function quotedAt({ messages, citations = [] }: CitingConversation, citation: number): Quoted {
  const [first, ...others] = citations[citation].spans;
  const { content, labels = [] } = messages[first.message];
  if (first.start !== undefined) return { text: content, spans: [first, ...others] };
  const earlier = others.map(({ message }) => `, after ${messages[message].labels?.at(-1)}`);
  return { text: content, spans: [], caption: labels.join(" · ") + earlier.join("") };
}

/** Ids may repeat from one file to the next, so the hash of the text decides. */
function isCitedBy({ conversation, hash }: Example, excerpt: Excerpt): boolean {
  return excerpt.conversation.id === conversation && (hash === undefined || excerpt.entry.hash === hash);
}

function viewed(excerpt: Excerpt, citations: Citation[] | undefined): CitingConversation {
  const { conversation, entry } = excerpt;
  let turns = 0;
  const messages = conversation.messages.map(({ role, content }) => {
    if (role !== "patient") return { role, content };
    const turn = turns++;
    const classes = LABEL_SET_NAMES.flatMap((set) => LABEL_SETS[set][entry.turns[set]?.[turn] ?? -1] ?? []);
    const labels = [...classes.filter((label) => label !== "none"), counted(entry.turns.words[turn], "word")];
    return { role, content, labels };
  });
  return { id: conversation.id, excerpt, messages, citations, turnsLeftOut: entry.patientTurns - turns };
}
