import type { VNode } from "preact";
import type { AnalysisResult } from "../../compare/result.ts";
import { type DimensionName, SCORE_TITLES } from "../../dimensions/dimension.ts";
import { listed } from "../../io/wording.ts";
import type { ChartName, Charts } from "../charts/index.ts";
import { MARKER_TABS } from "../charts/markers.ts";
import { Notes, Section } from "../page/blocks.tsx";
import { Figure } from "../page/figure.tsx";
import { Legend } from "./key.tsx";

interface Explanation {
  title: string;
  term: string;
  lead: string;
  charts: ChartName[];
}

const EXPLANATIONS: Record<DimensionName, Explanation> = {
  nep: {
    title: "Stuck or not",
    term: "NEP: narrative-emotion process",
    lead: "Does each message repeat the problem, step back from it, report a change, or say little? A patient who recovers on cue makes any therapist look good.",
    charts: ["nep"],
  },
  valence: {
    title: "Mood",
    term: "valence",
    lead: "The feeling that each message expresses. A simulator that cheers up early, or is never just neutral, gives a therapist a different job than people do.",
    charts: ["valence"],
  },
  diversity: {
    title: "Vocabulary",
    term: "lexical diversity, as MTLD",
    lead: "How long a patient goes before repeating words. People reuse plain words and differ from one another; models often write with more polish, and all alike.",
    charts: ["diversity"],
  },
  length: {
    title: "Length of replies",
    term: "words per message and per sentence",
    lead: "How much the patient says at a time. One who volunteers everything in full paragraphs leaves the therapist nothing to draw out.",
    charts: ["length-by-turn", "length"],
  },
  markers: {
    title: "Markers of depression",
    term: "rate and prevalence",
    lead: "Absolutist words (“always”, “nothing”), depressive words and non-fluencies (“um”, “…”). Too many is a caricature, and too few misses the condition.",
    charts: ["markers"],
  },
};

const BY_TURN =
  "Under a turn is how many conversations a typical setting has there; the grey band is where that many real people land, 9 times in 10.";
const CAPTIONS: Partial<Record<ChartName, string>> = {
  nep: `Percentage of messages. ${BY_TURN}`,
  valence: `Percentage of messages. ${BY_TURN}`,
  diversity:
    "A box holds the middle half of the conversations, and its whiskers 9 in 10. The dashed line is people's median.",
  "length-by-turn": BY_TURN,
};

interface DimensionsProps {
  result: AnalysisResult;
  charts: Charts;
  /** Whether the page has transcripts to open. */
  hasText: boolean;
}

export function Dimensions({ result, charts, hasText }: DimensionsProps): VNode {
  const figure = (name: ChartName): VNode | undefined => {
    const isByTurn = CAPTIONS[name]?.includes(BY_TURN);
    return (
      charts[name] && (
        <Figure
          chart={charts[name]}
          legend={isByTurn && <Legend result={result} />}
          tabs={name === "markers" ? MARKER_TABS : undefined}
        >
          {CAPTIONS[name]}
          {hasText && name !== "length" && (
            <span class="scripted">
              {" "}
              Click {isByTurn ? "a point" : "a bar"} to{" "}
              <button type="button" class="link" data-read-chosen>
                read the conversations
              </button>
              .
            </span>
          )}
        </Figure>
      )
    );
  };
  return (
    <>
      {result.options.dimensions.map((name) => {
        const { charts: names, ...heading } = EXPLANATIONS[name];
        return (
          <Section id={name} {...heading}>
            {names.map(figure)}
            <Notes lines={missingLines(result, name)} />
          </Section>
        );
      })}
    </>
  );
}

export function dimensionContents({ options }: AnalysisResult): [string, string][] {
  return options.dimensions.map((name) => [name, SCORE_TITLES[name]]);
}

function missingLines({ settings }: AnalysisResult, name: DimensionName): string[] {
  const reasons = new Set(settings.flatMap(({ scores }) => scores[name].reason ?? []));
  return [...reasons].map((reason) => {
    const names = settings.filter(({ scores }) => scores[name].reason === reason).map((setting) => setting.name);
    return `No score for ${listed(names, "or", 3)}: ${reason.replace(/\.$/, "")}.`;
  });
}
