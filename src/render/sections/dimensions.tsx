import type { VNode } from "preact";
import type { AnalysisResult } from "../../findings/analysis.ts";
import type { DimensionName } from "../../instruments/registry.ts";
import { methodOf } from "../../instruments/registry.ts";
import { listed } from "../../io/wording.ts";
import type { ChartName, Charts } from "../charts/charts.ts";
import { MARKER_TABS } from "../charts/charts.ts";
import { Notes, PageSection } from "../page/blocks.tsx";
import { Figure } from "../page/figure.tsx";
import { scoreTitle } from "../standings.ts";
import { Legend } from "./key.tsx";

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
  /** The series that "read the conversations" opens when none is highlighted. */
  readFirst?: number;
}

export function Dimensions({ result, charts, hasText, readFirst = 0 }: DimensionsProps): VNode {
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
      {result.options.dimensions.map((name) => {
        const { heading, term, lead } = methodOf(result).dimensions[name];
        const names = (Object.keys(charts) as ChartName[]).filter((chart) => chart.split("-")[0] === name);
        return (
          <PageSection id={name} title={heading} term={term} lead={lead}>
            {names.map(figure)}
            <Notes lines={missingLines(result, name)} />
          </PageSection>
        );
      })}
    </>
  );
}

export function dimensionContents(result: AnalysisResult): [string, string][] {
  return result.options.dimensions.map((name) => [name, scoreTitle(name, result)]);
}

function missingLines({ settings }: AnalysisResult, name: DimensionName): string[] {
  const reasons = new Set(settings.flatMap(({ scores }) => scores[name].reason ?? []));
  return [...reasons].map((reason) => {
    const names = settings.filter(({ scores }) => scores[name].reason === reason).map((setting) => setting.name);
    return `No score for ${listed(names, "or", 3)}: ${reason.replace(/\.$/, "")}.`;
  });
}
