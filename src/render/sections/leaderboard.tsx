import type { VNode } from "preact";
import type { AnalysisResult, SettingResult } from "../../findings/analysis.ts";
import { methodOf } from "../../instruments/registry.ts";
import { counted, listed, sentence } from "../../io/wording.ts";
import type { Elsewhere, Score } from "../../scoring/result.ts";
import { styleOf } from "../charts/theme.ts";
import { plain } from "../numbers.ts";
import { Notes } from "../page/blocks.tsx";
import { type Column, Gauge, PageTable } from "../page/table.tsx";
import {
  marginText,
  NOT_TRUSTED,
  otherOveralls,
  placeInColumn,
  rangeText,
  rankText,
  scoreNames,
  scoreTitle,
  standingNotes,
} from "../standings.ts";
import { ShowAll, Swatch } from "./key.tsx";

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
        <>
          <ScoreCell
            score={setting.scores[name]}
            elsewhere={name === "overall" ? setting.elsewhere : undefined}
            series={seriesOf(setting)}
            place={isRanked ? placeInColumn(setting, name, result) : undefined}
            isWide={name === "overall"}
          />
          {name === "overall" && result.baselines.length > 1 && setting.scores.overall.value !== null && (
            <small class="nearest">against the others: {otherOveralls(setting)}</small>
          )}
        </>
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
        {result.baselines.length > 1 && <small>nearest {setting.nearest}</small>}
        {setting.untrusted && (
          <small class="untrusted">
            <b>{sentence(NOT_TRUSTED)}</b> {sentence(setting.untrusted.reason)}
          </small>
        )}
      </>
    ),
  };
  const columns = isRanked ? [rank, name, ...scores] : [name, ...scores];
  if (isRanked && settings.some((setting) => setting.matched)) columns.splice(2, 0, matched);
  return (
    <div id="leaderboard">
      <PageTable label="Leaderboard" columns={columns} rows={settings} seriesOf={seriesOf} />
      <Notes lines={[<GaugeKey result={result} isRanked={isRanked} />, ...(isRanked ? standingNotes(result) : [])]} />
    </div>
  );
}

interface ScoreCellProps {
  score: Score;
  elsewhere?: Elsewhere;
  series: number;
  place?: "best" | "second";
  /** Whether there is room to put figures on the band. */
  isWide: boolean;
}

export function ScoreCell({ score, elsewhere, series, place, isWide }: ScoreCellProps): VNode {
  if (score.value === null) {
    return (
      <small class="missing" title={score.reason}>
        no score
      </small>
    );
  }
  const { value, low, high, human } = score;
  const outsiders = elsewhere?.low === null ? undefined : elsewhere;
  const people =
    (human ? `; the same people score ${rangeText(human, " to ")}` : "") +
    (outsiders ? `; people from elsewhere ${rangeText(outsiders, " to ")}` : "");
  return (
    <>
      <span class="reading">
        <span class={place}>{plain(value)}</span> <small>±{marginText(score)}</small>
        {isWide && (
          <small class="remark">
            {outsiders && (
              <span title="Real people from elsewhere">
                <i class="band-key outline" />
                {rangeText(outsiders)}
              </span>
            )}{" "}
            {human && (
              <span title="The same people">
                {outsiders ? <i class="band-key" /> : "people "}
                {rangeText(human)}
              </span>
            )}
          </small>
        )}
      </span>
      <Gauge
        scale={{ low: 0, high: 100 }}
        value={value}
        interval={score}
        band={human}
        outline={outsiders}
        colour={styleOf(series).colour}
        description={`95% interval ${low.toFixed(1)} to ${high.toFixed(1)}${people}`}
      />
    </>
  );
}

function GaugeKey({ result: { settings }, isRanked }: { result: AnalysisResult; isRanked: boolean }): VNode {
  const isContest = isRanked && settings.length > 1;
  const scale = { low: 0, high: 1 };
  return (
    <span class="key">
      <span>
        <Gauge scale={scale} value={0.5} interval={scale} description="A dot on a line" /> score and 95% interval
      </span>
      <span>
        <i class="band-key" /> the same people, 9 times in 10, at that size and length
      </span>
      {settings.some(({ elsewhere }) => elsewhere.low !== null) && (
        <span>
          <i class="band-key outline" /> real people from elsewhere
        </span>
      )}
      {isContest && (
        <span>
          <b class="best">best</b> and <span class="second">second</span> in a column
        </span>
      )}
      {settings.length > 1 && (
        <span class="scripted">
          Click rows to highlight them in the charts. <ShowAll />
        </span>
      )}
    </span>
  );
}
