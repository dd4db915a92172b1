import type { ComponentChildren, VNode } from "preact";
import type { Chart } from "../charts/draw.ts";
import { Json } from "./blocks.tsx";

export interface Tab {
  label: string;
  /** The values of the data's `panel` field that the tab shows. */
  panels: readonly number[];
}

interface FigureProps {
  chart: Chart;
  /** Shown above the live chart, in place of the legend that the still picture has. */
  legend?: ComponentChildren;
  tabs?: readonly Tab[];
  /** The names of the people that the chart can draw. Several get a switch. */
  members?: readonly string[];
  /** The caption. */
  children?: ComponentChildren;
}

/** The still picture is for print and for scripts off. The page's script draws the spec again, to fit the screen. */
export function Figure({ chart, legend, tabs, members = [], children }: FigureProps): VNode {
  return (
    <figure class="chart" data-name={chart.name}>
      <div class="chart-bar scripted">
        {tabs ? <Tabs tabs={tabs} /> : legend}
        {members.length > 1 && (
          <label>
            People{" "}
            <select data-member autocomplete="off">
              {members.map((name) => (
                <option>{name}</option>
              ))}
            </select>
          </label>
        )}
      </div>
      <div class="live" role={tabs && "tabpanel"} />
      <div class="still" dangerouslySetInnerHTML={{ __html: chart.svg }} />
      <Json value={chart.spec} />
      <figcaption>
        <p>{children}</p>
        <details class="menu scripted">
          <summary>Save</summary>
          <div>
            {["PNG", "SVG", "Vega-Lite"].map((format) => (
              <button type="button" data-save={format}>
                {format}
              </button>
            ))}
          </div>
        </details>
      </figcaption>
    </figure>
  );
}

function Tabs({ tabs }: { tabs: readonly Tab[] }): VNode {
  return (
    <div role="tablist">
      {tabs.map(({ label, panels }, index) => (
        <button type="button" role="tab" aria-selected={index === 0} tabIndex={index && -1} data-panels={panels.join()}>
          {label}
        </button>
      ))}
    </div>
  );
}
