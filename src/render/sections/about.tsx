import type { VNode } from "preact";
import type { AnalysisResult } from "../../findings/analysis.ts";
import { largest } from "../../io/grouping.ts";
import { counted, listed } from "../../io/wording.ts";
import type { PopulationSummary, Provenance } from "../../scoring/result.ts";
import { Facts, Fold, PageSection } from "../page/blocks.tsx";
import { type Column, PageTable } from "../page/table.tsx";
import { outsidersOf } from "../standings.ts";

/** Who "real people" are, in a line for the top of the page. */
export function BaselineLine({ result }: { result: AnalysisResult }): VNode {
  const { baseline, baselines } = result;
  return (
    <p class="against">
      {baselines.length > 1 ? (
        <>
          “Real people” are <a href="#baseline">{counted(baselines.length, "population")}</a>:{" "}
          {listed(baselines.map(({ name }) => name))}. A setting need resemble only one.
        </>
      ) : (
        <>
          “Real people” are the {counted(baseline.conversations, "conversation")} of{" "}
          <a href="#baseline">{baseline.name}</a>. {baseline.about?.people}
        </>
      )}{" "}
      Even a sample of <i>the same people</i> scores under 100.
      {outsidersOf(result).length > 0 && (
        <>
          {" "}
          <i>Real people from elsewhere</i> are in no baseline, and reaching them is all that can fairly be asked.
        </>
      )}
    </p>
  );
}

export function AboutBaseline({ result, hasText }: { result: AnalysisResult; hasText: boolean }): VNode {
  const members = result.baselines.map(({ name, conversations, patientTurns, about }): [string, VNode] => [
    name,
    <>
      {counted(conversations, "conversation")} and {counted(patientTurns, "patient turn")}.{" "}
      {about?.people ?? "It is your own."}
      {about && <small>{`${about.credit} ${about.terms}`}</small>}
    </>,
  ]);
  const outsiders = outsidersOf(result);
  return (
    <PageSection id="baseline" title="Who the people are" term="the baseline">
      <Facts
        facts={[
          ...members,
          [
            "From elsewhere",
            outsiders.length > 0 && (
              <>
                Real people who are in no baseline, scored as a setting is, at its size and length. A simulator that
                reaches them has done what can fairly be asked.
                {outsiders.map(({ people, credit, terms }) => (
                  <small>{`${people} ${credit} ${terms}`}</small>
                ))}
              </>
            ),
          ],
          [
            "Other choices",
            <>
              ESConv is for non-commercial use, and <code>--baseline commercial</code> leaves it out.{" "}
              <code>--baseline PATH</code> takes your own transcripts. Choose with care: speech and typing differ as
              much as people and simulators do.
            </>,
          ],
          [
            "What a score is not",
            "Scores compare populations. A high one does not show that a patient is coherent, or true to its profile.",
          ],
          [
            "Text in this file",
            hasText
              ? "A sample of the settings' conversations, and no conversation of the baseline's."
              : "No conversations.",
          ],
        ]}
      />
      <Fold summary="How many conversations reach each turn">
        <Reach result={result} />
      </Fold>
    </PageSection>
  );
}

function Reach({ result: { baselines, settings } }: { result: AnalysisResult }): VNode {
  const { band } = largest(baselines, (member) => member.band.length);
  const step = Math.ceil(band.length / 20);
  const columns = band
    .filter((_, index) => index % step === 0)
    .map(
      ({ turn }): Column<PopulationSummary> => ({
        title: `${turn}`,
        cell: ({ stats }) => stats.byTurn[turn - 1]?.conversations ?? "–",
      }),
    );
  const name: Column<PopulationSummary> = {
    title: "Turn",
    kind: "name",
    cell: (row) => ("band" in row ? `People: ${row.name}` : row.name),
  };
  return (
    <div class="dense">
      <PageTable
        label="Conversations that reach each turn"
        columns={[name, ...columns]}
        rows={[...baselines, ...settings]}
      />
    </div>
  );
}

export function SignatureLine({ version, options, signature }: Provenance): VNode {
  return (
    <>
      <p>
        psifi {version}, seed {options.seed}. Compare scores only where this signature is the same:
      </p>
      <code>{signature}</code>
    </>
  );
}
