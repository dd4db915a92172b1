import type { VNode } from "preact";
import type { AnalysisResult } from "../../findings/analysis.ts";
import { KEY_WIDTH, PEOPLE, shortNames, styleOf } from "../charts/theme.ts";

/** A series as the charts draw it. */
export function Swatch({ series }: { series: number }): VNode {
  const { colour, key } = styleOf(series);
  return (
    <svg class="swatch" width={KEY_WIDTH} height="12" viewBox="-1 -0.4 2 0.8" aria-hidden="true">
      {series === PEOPLE && <path d="M-1,-1H1V1H-1Z" fill="var(--people)" />}
      <path d={key} fill={series === PEOPLE ? "var(--ink)" : colour} />
    </svg>
  );
}

/** A legend whose entries highlight, as the leaderboard's rows do. */
export function Legend({ result }: { result: AnalysisResult }): VNode {
  const labels = shortNames(result.settings.map(({ name }) => name));
  return (
    <div class="legend">
      <b>
        <Swatch series={PEOPLE} />
        People
      </b>
      {result.settings.map(({ name }, series) => (
        <button type="button" data-series={series} title={name}>
          <Swatch series={series} />
          {labels[series]}
        </button>
      ))}
      <ShowAll />
    </div>
  );
}

/** Ends the highlighting, and is seen only while there is any. */
export function ShowAll(): VNode {
  return (
    <button type="button" class="link scripted" data-clear>
      Show all
    </button>
  );
}

/** A setting's name inside a sentence, where "improved" or "new" could pass for one of its words. */
export function Name({ name, series }: { name: string; series: number }): VNode {
  return (
    <bdi class="setting" style={`--colour:${styleOf(series).colour}`}>
      {name}
    </bdi>
  );
}
