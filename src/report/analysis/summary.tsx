import type { ComponentChildren, VNode } from "preact";
import type { AnalysisResult, SettingResult } from "../../compare/result.ts";
import { counted, listed } from "../../io/wording.ts";
import { shortName } from "../charts/series.ts";
import { Answer } from "../page/blocks.tsx";
import { Name } from "./key.tsx";
import { sentence } from "./sentence.ts";

/** Who is closest, and how far from people. */
export function Summary({ result }: { result: AnalysisResult }): VNode {
  const { settings, partial } = result;
  const [best] = settings;
  const { value, human, reason } = best.scores.overall;
  if (value === null) {
    return (
      <Answer headline="No overall score">
        <p>{sentence(reason)} What could be measured is below.</p>
      </Answer>
    );
  }
  const scored = settings.filter(({ rank }) => rank !== null);
  const reaching = scored.filter(reachesPeople);
  const isAlone = scored.length === 1;
  const score = `${value.toFixed(1)} of 100${partial ? ` on ${counted(result.options.dimensions.length, "dimension")} of five` : ""}`;
  return (
    <Answer headline={headlineOf(result, scored)}>
      <p>
        {best.tiedWith.length === 0 ? "It" : <Name name={best.name} series={0} />} scores <b>{score}</b> for talking as
        real people do.{" "}
        {human && (
          <>
            People themselves score <b>{`${human.low.toFixed(1)} to ${human.high.toFixed(1)}`}</b> in a sample of that
            size.{" "}
          </>
        )}
        {human && !isAlone && reachLine(reaching)}
      </p>
    </Answer>
  );
}

function headlineOf({ settings }: AnalysisResult, scored: readonly SettingResult[]): ComponentChildren {
  const [best] = scored;
  const name = (setting: SettingResult): VNode => <Name name={setting.name} series={settings.indexOf(setting)} />;
  if (scored.length === 1) {
    if (!best.scores.overall.human) return <>{name(best)} has a score, but people have none to compare</>;
    return (
      <>
        {name(best)} {reachesPeople(best) ? "reaches the range of" : "falls short of"} real people
      </>
    );
  }
  const tied = scored.filter((setting) => best.tiedWith.includes(setting.name));
  if (tied.length === 0) return <>{name(best)} is closest to real people</>;
  return (
    <>
      {name(best)} and {tied.length === 1 ? name(tied[0]) : `${tied.length} others`} are{" "}
      {tied.length === scored.length - 1 ? "about equally close" : "closest"} to real people
    </>
  );
}

function reachesPeople({ scores: { overall } }: SettingResult): boolean {
  return overall.human ? overall.value >= overall.human.low : false;
}

function reachLine(reaching: readonly SettingResult[]): string {
  if (reaching.length === 0) return "No setting reaches the human range.";
  const names = reaching.map(({ name }) => shortName(name));
  return `${listed(names, "and", 3)} ${names.length > 1 ? "reach" : "reaches"} the human range.`;
}
