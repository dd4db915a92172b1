import type { VNode } from "preact";
import type { AnalysisResult, SettingResult } from "../../findings/analysis.ts";
import { methodOf } from "../../instruments/registry.ts";
import { counted, listed } from "../../io/wording.ts";
import type { Score } from "../../scoring/result.ts";
import { styleOf } from "../charts/theme.ts";
import { Notes } from "../page/blocks.tsx";
import { type Column, Gauge, PageTable } from "../page/table.tsx";
import { marginText, placeInColumn, rangeText, rankText, scoreNames, scoreTitle, standingNotes } from "../standings.ts";
import { Swatch } from "./key.tsx";

/** Without `isRanked` it declares no winner, for a page where a test does. */
export function Leaderboard({ result, isRanked = true }: { result: AnalysisResult; isRanked?: boolean }): VNode {
  const { settings } = result;
  const seriesOf = (setting: SettingResult): number => settings.indexOf(setting);
  const scores = scoreNames(result).map(
    (name): Column<SettingResult> => ({
      title: scoreTitle(name, result),
      hint: name === "overall" ? "of 100; higher is closer" : methodOf(result).dimensions[name].hint,
      kind: name === "overall" ? "wide" : "figure",
      sortBy: (setting) => setting.scores[name].value,
      cell: (setting) => (
        <ScoreCell
          score={setting.scores[name]}
          series={seriesOf(setting)}
          place={isRanked ? placeInColumn(setting, name, result) : undefined}
          isWide={name === "overall"}
        />
      ),
    }),
  );
  const rank: Column<SettingResult> = {
    title: "#",
    kind: "rank",
    sortBy: (setting) => setting.rank,
    cell: (setting) => (
      <span title={setting.tiedWith.length > 0 ? `Too close to call with ${listed(setting.tiedWith)}` : undefined}>
        {rankText(setting)}
      </span>
    ),
  };
  const matched: Column<SettingResult> = {
    title: "Matched",
    hint: "sets rank",
    sortBy: (setting) => setting.matched?.overall ?? null,
    cell: (setting) => setting.matched?.overall.toFixed(1),
  };
  const name: Column<SettingResult> = {
    title: "Setting",
    kind: "name",
    sortBy: (setting) => setting.name,
    cell: (setting) => (
      <>
        <button type="button">{setting.name}</button>
        <small>
          <Swatch series={seriesOf(setting)} />
          {counted(setting.conversations, "conversation")}
        </small>
      </>
    ),
  };
  const columns = isRanked ? [rank, name, ...scores] : [name, ...scores];
  if (isRanked && settings.some((setting) => setting.matched)) columns.splice(2, 0, matched);
  return (
    <div id="leaderboard">
      <PageTable label="Leaderboard" columns={columns} rows={settings} seriesOf={seriesOf} />
      <Notes
        lines={[<GaugeKey isContest={isRanked && settings.length > 1} />, isRanked && standingNotes(result).join(" ")]}
      />
    </div>
  );
}

interface ScoreCellProps {
  score: Score;
  series: number;
  place?: "best" | "second";
  /** Whether there is room to put figures on the band. */
  isWide: boolean;
}

export function ScoreCell({ score, series, place, isWide }: ScoreCellProps): VNode {
  if (score.value === null) {
    return (
      <small class="missing" title={score.reason}>
        no score
      </small>
    );
  }
  const { value, low, high, human } = score;
  const people = human ? `; people score ${rangeText(human, " to ")}` : "";
  return (
    <>
      <span class="reading">
        <span class={place}>{value.toFixed(1)}</span> <small>±{marginText(score)}</small>
        {isWide && human && <small class="remark">people {rangeText(human)}</small>}
      </span>
      <Gauge
        scale={{ low: 0, high: 100 }}
        value={value}
        interval={score}
        band={human}
        colour={styleOf(series).colour}
        description={`95% interval ${low.toFixed(1)} to ${high.toFixed(1)}${people}`}
      />
    </>
  );
}

function GaugeKey({ isContest }: { isContest: boolean }): VNode {
  const scale = { low: 0, high: 1 };
  return (
    <span class="key">
      <span>
        <Gauge scale={scale} value={0.5} interval={scale} description="A dot on a line" /> score and 95% interval
      </span>
      <span>
        <i class="band-key" /> where real people land, 9 times in 10
      </span>
      {isContest && (
        <span>
          <b class="best">best</b> and <span class="second">second</span> in a column
        </span>
      )}
      {isContest && <span class="scripted">Click rows to highlight them in the charts.</span>}
    </span>
  );
}
