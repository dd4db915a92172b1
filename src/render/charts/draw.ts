import type * as Vega from "vega";
import type * as VegaLite from "vega-lite";
import { runCompiled } from "../../io/compiled.ts";
import { libraryScript } from "../page/document.tsx";
import { LABEL_SIZE, THEME, textWidth } from "./theme.ts";

export interface Chart {
  /** Its files' name. */
  name: string;
  spec: VegaLite.TopLevelSpec;
  svg: string;
}

let libraries: { vega: typeof Vega; vegaLite: typeof VegaLite } | undefined;

/** Users' text belongs in a spec's data and parameter values, never in its expressions or field names. */
export async function drawChart(name: string, body: VegaLite.TopLevelSpec): Promise<Chart> {
  libraries ??= loadLibraries();
  const { vega, vegaLite } = libraries;
  const spec = { $schema: "https://vega.github.io/schema/vega-lite/v6.json", ...body, config: THEME };
  // Vega numbers its clip paths and marks the rows that it is given.
  vega.resetSVGDefIds();
  const view = new vega.View(vega.parse(vegaLite.compile(structuredClone(spec)).spec), { renderer: "none" });
  return { name, spec, svg: await view.toSVG() };
}

export function chartFiles({ name, spec, svg }: Chart): [name: string, content: string][] {
  return [
    [`charts/${name}.vl.json`, `${JSON.stringify(spec)}\n`],
    [`charts/${name}.svg`, `${svg}\n`],
  ];
}

/** The builds that the page carries load in a third of the time that the packages' hundreds of modules take. */
function loadLibraries(): NonNullable<typeof libraries> {
  const vega = runCompiled<typeof Vega>("vega", libraryScript("vega"));
  const vegaLite = runCompiled<typeof VegaLite>("vega-lite", libraryScript("vega-lite"), { require: () => vega });
  // Vega's own guess is nearly half too wide, which leaves wide margins.
  const width = ({ fontSize = LABEL_SIZE }, text: unknown): number => textWidth(String(text ?? ""), fontSize);
  Object.assign((vega as unknown as { textMetrics: object }).textMetrics, { width });
  return { vega, vegaLite };
}
