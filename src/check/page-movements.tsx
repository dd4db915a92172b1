/** The evidence for a change: the findings that bear on it, and the profiles that moved most, old beside new. */
import type { VNode } from "preact";
import { MEASURES } from "../findings/counts.ts";
import type { Finding } from "../findings/finding.ts";
import type { Entry } from "../fingerprint/population.ts";
import type { Excerpt } from "../fingerprint/sample.ts";
import { excerptsOf } from "../fingerprint/sample.ts";
import type { Dimension, PlainStatistic } from "../instruments/dimensions/dimension.ts";
import type { HabitRate } from "../instruments/habits/habits.ts";
import { percentageOf } from "../instruments/habits/habits.ts";
import type { DimensionName } from "../instruments/registry.ts";
import { groupedBy, largest } from "../io/grouping.ts";
import { sentence } from "../io/wording.ts";
import type { ReportContent } from "../render/csv-tables.ts";
import { Notes, PageSection } from "../render/page/blocks.tsx";
import type { Column } from "../render/page/table.tsx";
import { PageTable } from "../render/page/table.tsx";
import { Card } from "../render/sections/findings.tsx";
import type { Counters } from "../render/viewer/evidence.ts";
import { locatorOfHabit, spansInTurn } from "../render/viewer/evidence.ts";
import type { CitingSetting } from "../render/viewer/examples.ts";
import { citingSettings, countersOf } from "../render/viewer/examples.ts";
import type { Citation, CitedSpan } from "../render/viewer/shown.ts";
import type { Place } from "../render/viewer/viewer.tsx";
import { ReadButton } from "../render/viewer/viewer.tsx";
import { isRate, ratesOf } from "./limits.ts";
import type { Change, CheckResult, RegressionTest } from "./result.ts";
import { titleOf } from "./text.ts";

/** A figure that can be worked out for one profile's conversations. */
interface Yardstick {
  title: string;
  value(conversations: readonly Entry[]): number | null;
  show(value: number): string;
  /** How far apart two values are, on the scale that the figure is scored on. */
  distance(value: number, other: number): number;
  /** For a rate: the array that flags its turns. */
  habit?: string;
}

interface MovedProfile {
  profile: string;
  label: string;
  old: number;
  new: number;
  /** Where the viewer opens on it, if the page has its text. */
  place?: Place;
}

export interface Movement {
  name: string;
  change: Change;
  /** The new run's findings on this figure that the old run did not have, or had less of. */
  findings: Finding[];
  yardstick?: Yardstick;
  profiles: MovedProfile[];
}

const LISTED_PROFILES = 5;
/** So many more are paired for a reader who goes on through the conversations. */
const OTHER_PROFILES = 20;

/** The movements to show, and the two runs for the viewer, with the profiles that moved most first. */
export function readMovements(
  check: CheckResult,
  content: ReportContent,
): { movements: Movement[]; shown: CitingSetting[] } {
  const { test } = check;
  if (!test) return { movements: [], shown: citingSettings(content) };
  const movements = tellingChanges(test).map(([name, change]) => movementOf(name, change, test.turns, content));
  const texts = content.settings.map(({ sample }) =>
    groupedBy(sample && content.text ? excerptsOf(sample) : [], ({ entry }) => entry.profile),
  );
  const pairFor = (profile: string, habit = ""): (Excerpt | undefined)[] =>
    texts.map((run) => {
      const own = run.get(profile);
      return own && largest(own, ({ entry }) => entry.turns[habit]?.filter(Boolean).length ?? 0);
    });
  const listed = movements
    .flatMap((movement) => movement.profiles.slice(0, LISTED_PROFILES).map((row, order) => ({ movement, row, order })))
    .sort((a, b) => a.order - b.order)
    .map((each) => ({ ...each, pair: pairFor(each.row.profile, each.movement.yardstick?.habit) }));
  const others = movements[0]?.profiles.slice(LISTED_PROFILES, OTHER_PROFILES) ?? [];
  const pairs = [...listed.map(({ pair }) => pair), ...others.map(({ profile }) => pairFor(profile))];
  const shown = citingSettings(content, (series) => pairs.flatMap((pair) => pair[series] ?? []));

  const indexIn = (series: number, wanted: Excerpt | undefined): number =>
    shown[series].conversations.findIndex(({ excerpt }) => excerpt === wanted);
  for (const conversation of shown[1].conversations) {
    const { excerpt } = conversation;
    const [old] =
      pairs.find(([, next]) => next === excerpt) ?? (excerpt.entry.profile ? pairFor(excerpt.entry.profile) : []);
    if (old) conversation.beside = [0, indexIn(0, old)];
  }
  for (const { movement, row, order, pair } of listed) {
    const title = `${titleOf(movement.name, check)}: the profiles that moved most`;
    for (const [series, excerpt] of pair.entries()) {
      if (!excerpt) continue;
      const index = indexIn(series, excerpt);
      const spans = habitSpans(movement.yardstick?.habit, excerpt, countersOf(content, series));
      const citations = shown[series].conversations[index].citations as Citation[];
      row.place = [series, index, citations.push({ title, order, spans }) - 1];
    }
  }
  return { movements, shown };
}

/** What regressed, or else the dimension that changed most. Overall is only their mean. */
function tellingChanges({ changes }: RegressionTest): [string, Change][] {
  const all = Object.entries(changes).filter(([name]) => name !== "overall");
  const regressed = all.filter(([, { verdict }]) => verdict === "regressed");
  const dimensions = all.filter(([name, { change }]) => !isRate(name) && change.value !== 0);
  const size = ([, { change }]: [string, Change]): number =>
    changes.overall?.verdict === "regressed" ? -change.value : Math.abs(change.value);
  if (regressed.length > 0) return regressed.sort((a, b) => Math.abs(b[1].change.value) - Math.abs(a[1].change.value));
  return dimensions.length > 0 ? [largest(dimensions, size)] : [];
}

function movementOf(
  name: string,
  change: Change,
  turns: number,
  { result, settings, method }: ReportContent,
): Movement {
  const [before, after] = result.settings.map(({ findings }) => findings.filter((each) => bearsOn(each, name)));
  const hasGrown = ({ kind, size }: Finding): boolean => !before.some((old) => old.kind === kind && old.size >= size);
  const findings = change.verdict === "improved" ? [] : after.filter(hasGrown);

  const [old, next] = settings.map(({ conversations }) => groupedBy(conversations, ({ profile }) => profile));
  const shared = [...next.keys()].filter((profile) => profile !== undefined).filter((profile) => old.has(profile));
  const sidesOf = (some: readonly string[]): Entry[][] =>
    [old, next].map((run) => some.flatMap((each) => run.get(each) ?? []));
  const [whole, rate] = [sidesOf(shared), ratesOf(settings[1]).find((each) => each.name === name)];
  if (shared.length === 0) return { name, change, findings, profiles: [] };

  const dimension: Dimension = method.dimensions[name as DimensionName];
  for (const yardstick of rate ? [rateYardstick(rate, turns)] : yardsticksOf(dimension, whole, turns, change.moved)) {
    const [from, to] = whole.map(yardstick.value);
    const profiles = shared.flatMap((profile): MovedProfile[] => {
      const sides = sidesOf([profile]);
      const [was, is] = sides.map(yardstick.value);
      if (was === null || is === null || (is - was) * (Number(to) - Number(from)) <= 0) return [];
      return [
        {
          profile,
          label: sides[1][0].original?.profile ?? sides[0][0].original?.profile ?? `#${profile}`,
          old: was,
          new: is,
        },
      ];
    });
    const distance = (row: MovedProfile): number => yardstick.distance(row.new, row.old);
    profiles.sort((a, b) => distance(b) - distance(a));
    // A spread between patients has no value for one of them, and then the next statistic is tried.
    if (profiles.length > 0) return { name, change, findings, yardstick, profiles };
  }
  return { name, change, findings, profiles: [] };
}

function bearsOn({ kind }: Finding, figure: string): boolean {
  const { needs } = MEASURES.find(({ more, less }) => more?.kind === kind || less?.kind === kind) ?? {};
  return needs && "dimension" in needs ? needs.dimension === figure : kind === figure;
}

function rateYardstick(rate: HabitRate, turns: number): Yardstick {
  return {
    title: `percentage of ${rate.of}`,
    value: (conversations) => percentageOf(rate, conversations, turns),
    show: (value) => `${value.toFixed(0)}%`,
    distance: (value, other) => Math.abs(value - other),
    habit: rate.arrays[0],
  };
}

/** A dimension's plain statistics: the one that the check gave as the cause, then the others by how far they moved. */
function yardsticksOf(dimension: Dimension, runs: readonly Entry[][], turns: number, cause: string): Yardstick[] {
  const statisticsOf = (run: readonly Entry[]): PlainStatistic[] =>
    dimension.statistics(dimension.describe(run, turns));
  const yardsticks = statisticsOf(runs[1]).map(
    ({ name, decimals = 0, unit = "", cost }): Yardstick => ({
      title: name,
      value: (conversations) => statisticsOf(conversations).find((each) => each.name === name)?.value ?? null,
      show: (value) => value.toFixed(decimals) + unit,
      distance: cost,
    }),
  );
  const weight = ({ title, value, distance }: Yardstick): number =>
    cause.startsWith(`${title} went`) ? Number.MAX_VALUE : distance(value(runs[1]) ?? 0, value(runs[0]) ?? 0);
  return yardsticks
    .map((yardstick) => ({ yardstick, weight: weight(yardstick) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ yardstick }) => yardstick);
}

/** The words of every turn that a rate counts. */
function habitSpans(habit: string | undefined, { conversation, entry }: Excerpt, counters: Counters): CitedSpan[] {
  if (habit === undefined) return [];
  const flags = entry.turns[habit] ?? [];
  return flags.flatMap((flag, turn) =>
    flag ? spansInTurn(conversation, turn + 1, locatorOfHabit(habit), counters) : [],
  );
}

interface MovementsProps {
  check: CheckResult;
  movements: readonly Movement[];
  shown: readonly CitingSetting[];
}

export function Movements({ check, movements, shown }: MovementsProps): VNode | null {
  if (movements.length === 0) return null;
  const hasRegressed = Object.values(check.test?.changes ?? {}).some(({ verdict }) => verdict === "regressed");
  const [hasOld, hasNew] = shown.map(({ conversations }) => conversations.length > 0);
  const isPaired = movements.some(({ profiles }) => profiles.length > 0);
  return (
    <PageSection id="moved" title={hasRegressed ? "What regressed" : "What moved most"} term="the evidence">
      {movements.map(({ name, change, findings, yardstick, profiles }) => (
        <div class="movement">
          <h3>
            {titleOf(name, check)} <span class="term">{change.outcome}</span>
          </h3>
          <p class="standing">
            {sentence(change.moved)} {yardstick && "These profiles moved most:"}
          </p>
          {yardstick && (
            <PageTable
              label={`${titleOf(name, check)}: the profiles that moved most`}
              columns={profileColumns(yardstick, hasOld && hasNew)}
              rows={profiles.slice(0, LISTED_PROFILES)}
            />
          )}
          <ol class="cards">
            {findings.map((finding) => (
              <Card finding={finding} shown={shown[1]} series={1} />
            ))}
          </ol>
        </div>
      ))}
      <Notes
        lines={[
          isPaired && "Profiles are listed by how far they moved, so they show the change at its largest.",
          !isPaired && "No profile that both runs have shows the change, so none is listed.",
          hasNew &&
            !hasOld &&
            "The old run is a snapshot, which has no text. To read old beside new, give its transcripts as --against.",
        ]}
      />
    </PageSection>
  );
}

function profileColumns({ title, show }: Yardstick, hasBoth: boolean): Column<MovedProfile>[] {
  return [
    { title: "Profile", hint: title, kind: "name", cell: ({ label }) => label },
    { title: "Old", cell: (row) => show(row.old) },
    { title: "New", cell: (row) => show(row.new) },
    {
      title: "Conversation",
      cell: ({ place }) => place && <ReadButton place={place}>{hasBoth ? "Read side by side" : "Read it"}</ReadButton>,
    },
  ];
}
