import type { VNode } from "preact";
import type { AnalysisResult } from "../../findings/analysis.ts";
import type { DimensionWording } from "../../instruments/dimensions/dimension.ts";
import type { DimensionName } from "../../instruments/registry.ts";
import { methodOf } from "../../instruments/registry.ts";
import { counted, listed } from "../../io/wording.ts";
import { hasSeveralTurns } from "../charts/by-turn.ts";
import type { ChartName, Charts } from "../charts/charts.ts";
import { MARKER_TABS } from "../charts/charts.ts";
import { membersOf } from "../charts/panels.ts";
import { Notes, PageSection } from "../page/blocks.tsx";
import { Figure } from "../page/figure.tsx";
import { Legend } from "./key.tsx";

const BY_TURN =
  "Under a turn is how many conversations a typical setting has there; the grey band is where that many real people land, 9 times in 10.";
const CAPTIONS: Partial<Record<ChartName, string>> = {
  nep: `Percentage of messages. ${BY_TURN}`,
  valence: `Percentage of messages. ${BY_TURN}`,
  emotion: `Percentage of messages; the rest show none of the eight. Each panel has its own scale. ${BY_TURN}`,
  "length-rhythm":
    "At 100%, a reply is typically twice or half as long as the one before. Counted from the third turn.",
  diversity:
    "A box holds the middle half of the conversations, and its whiskers 9 in 10. The dashed line is people's median.",
  "length-by-turn": BY_TURN,
};

interface DimensionsProps {
  result: AnalysisResult;
  charts: Charts;
  /** Whether the page has transcripts to open. */
  hasText: boolean;
  /** The series that "read the conversations" opens when none is highlighted. */
  readFirst?: number;
}

export function Dimensions({ result, charts, hasText, readFirst = 0 }: DimensionsProps): VNode {
  const figure = (name: ChartName, place: number): VNode | undefined => {
    const isByTurn = hasSeveralTurns(result) && CAPTIONS[name]?.includes(BY_TURN);
    return (
      charts[name] && (
        <Figure
          chart={charts[name]}
          legend={isByTurn && <Legend result={result} />}
          members={place === 0 ? membersOf(result).map((member) => member.name) : []}
          tabs={name === "markers" ? MARKER_TABS : undefined}
        >
          {isByTurn ? CAPTIONS[name] : CAPTIONS[name]?.replace(BY_TURN, "First turn only.")}
          {hasText && name !== "length" && (
            <span class="scripted">
              {" "}
              Click {isByTurn ? "a point" : "a bar"} to{" "}
              <button type="button" class="link" data-read-chosen={readFirst}>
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
      {sectionsOf(result).map(([name, { heading, term, lead }]) => {
        const names = (Object.keys(charts) as ChartName[]).filter((chart) => chart.split("-")[0] === name);
        return (
          <PageSection id={name} title={heading} term={term} lead={lead}>
            {names.map(figure)}
            {name !== "emotion" && (
              <Notes lines={[TOTALS.includes(name) && cutNote(result), ...missingLines(result, name)]} />
            )}
          </PageSection>
        );
      })}
    </>
  );
}

const EMOTION: Omit<DimensionWording, "hint"> = {
  title: "Emotions",
  heading: "Which emotions",
  term: "Plutchik's eight",
  lead: "The main feeling in each message. A patient that is only ever sad, and never angry or afraid, shows here. This enters no score.",
};

/** The dimensions, with the emotions after valence where the labeler gives them. */
function sectionsOf(result: AnalysisResult): [DimensionName | "emotion", typeof EMOTION][] {
  const hasEmotion = result.settings.some(({ stats }) => stats.emotion);
  const { dimensions } = methodOf(result);
  return result.options.dimensions
    .flatMap((name) => (name === "valence" && hasEmotion ? ([name, "emotion"] as const) : name))
    .map((name) => [name, name === "emotion" ? EMOTION : dimensions[name]]);
}

export function dimensionContents(result: AnalysisResult): [string, string][] {
  return sectionsOf(result).map(([name, { title }]) => [name, title]);
}

/** The dimensions whose charts give one figure for people over all turns. */
const TOTALS: readonly string[] = ["diversity", "length", "markers"];

function cutNote({ baseline, settings }: AnalysisResult): string | false {
  const turns = baseline.stats.byTurn.length;
  return (
    settings.some(({ stats }) => stats.byTurn.length < turns) &&
    `The bars of ${baseline.name} cover its first ${counted(turns, "turn")}. Scores and findings cut people where a shorter setting ends.`
  );
}

function missingLines({ settings }: AnalysisResult, name: DimensionName): string[] {
  const reasons = new Set(settings.flatMap(({ scores }) => scores[name].reason ?? []));
  return [...reasons].map((reason) => {
    const names = settings.filter(({ scores }) => scores[name].reason === reason).map((setting) => setting.name);
    return `No score for ${listed(names, "or", 3)}: ${reason.replace(/\.$/, "")}.`;
  });
}
