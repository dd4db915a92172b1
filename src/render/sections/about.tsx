import type { VNode } from "preact";
import type { AnalysisResult } from "../../findings/analysis.ts";
import { counted } from "../../io/wording.ts";
import type { BaselineSummary, PopulationSummary, Provenance } from "../../scoring/result.ts";
import { Facts, Fold, PageSection } from "../page/blocks.tsx";
import { type Column, PageTable } from "../page/table.tsx";

/** Who "real people" are, in a line for the top of the page. */
export function BaselineLine({ baseline }: { baseline: BaselineSummary }): VNode {
  return (
    <p class="against">
      “Real people” are the {counted(baseline.conversations, "conversation")} of <a href="#baseline">{baseline.name}</a>
      . {baseline.about?.people}
    </p>
  );
}

export function AboutBaseline({ result, hasText }: { result: AnalysisResult; hasText: boolean }): VNode {
  const { name, conversations, patientTurns, about } = result.baseline;
  const size = `${counted(conversations, "conversation")} and ${counted(patientTurns, "patient turn")}`;
  return (
    <PageSection id="baseline" title="Who the people are" term="the baseline">
      <Facts
        facts={[
          ["Baseline", `${name}: ${size}. ${about?.people ?? "It is your own."}`],
          ["Credit", about?.credit],
          ["Terms", about?.terms],
          [
            "Other choices",
            <>
              ESConv, the default, is for non-commercial use. <code>--baseline annomi</code> is transcribed speech, and{" "}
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

function Reach({ result: { baseline, settings } }: { result: AnalysisResult }): VNode {
  const step = Math.ceil(baseline.band.length / 20);
  const columns = baseline.band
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
    cell: (row) => (row === baseline ? "People" : row.name),
  };
  return (
    <div class="dense">
      <PageTable
        label="Conversations that reach each turn"
        columns={[name, ...columns]}
        rows={[baseline, ...settings]}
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
