/** A chart as a still picture. */
import type * as Vega from "vega";
import type * as VegaLite from "vega-lite";
import { runCompiled } from "../../io/compiled.ts";
import { libraryScript } from "./libraries.ts";
import { LABEL_SIZE, textWidth } from "./theme.ts";

let libraries: { vega: typeof Vega; vegaLite: typeof VegaLite } | undefined;

/** Each spec as SVG. */
export default async function drawStills(specs: readonly VegaLite.TopLevelSpec[]): Promise<string[]> {
  libraries ??= loadLibraries();
  const { vega, vegaLite } = libraries;
  const stills: string[] = [];
  for (const spec of specs) {
    // A turn of the event loop to itself: other errands may go first, and no other drawing starts beside it.
    await new Promise(setImmediate);
    // Vega numbers its clip paths and marks the rows that it is given.
    vega.resetSVGDefIds();
    const view = new vega.View(vega.parse(vegaLite.compile(structuredClone(spec)).spec), { renderer: "none" });
    stills.push(await view.toSVG());
  }
  return stills;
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
