import type { TopLevelSpec } from "vega-lite";
import { onSecondThread } from "../../io/second-thread.ts";
import drawStills from "./still.ts";
import { THEME } from "./theme.ts";

export interface Chart {
  /** Its files' name. */
  name: string;
  spec: TopLevelSpec;
  svg: string;
}

export const drawAside = onSecondThread("render/charts/still", drawStills);

/** Users' text belongs in a spec's data and parameter values, never in its expressions or field names. */
export async function drawEach(bodies: Record<string, TopLevelSpec | undefined>, jobs?: number): Promise<Chart[]> {
  const $schema = "https://vega.github.io/schema/vega-lite/v6.json";
  const charts = Object.entries(bodies).flatMap(([name, body]) =>
    body ? { name, spec: { $schema, ...body, config: THEME } } : [],
  );
  const stills = await drawAside(
    charts.map(({ spec }) => spec),
    jobs,
  );
  return charts.map((chart, index) => ({ ...chart, svg: stills[index] }));
}

export function chartFiles({ name, spec, svg }: Chart): [name: string, content: string][] {
  return [
    [`charts/${name}.vl.json`, `${JSON.stringify(spec)}\n`],
    [`charts/${name}.svg`, `${svg}\n`],
  ];
}
