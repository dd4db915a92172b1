import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { ComponentChildren, VNode } from "preact";
import { render } from "preact-render-to-string";
import { shippedPath } from "../../io/installation.ts";
import { libraryScript } from "../charts/libraries.ts";

export interface Page {
  /** For the browser's tab. */
  title: string;
  /** What kind of page it is, beside psifi's name. */
  kind: string;
  /** Links to sections, by id. */
  contents: readonly (readonly [id: string, label: string])[];
  body: ComponentChildren;
  footer: ComponentChildren;
  /** A feature whose own `browser/page.ts` and `browser/page.css` go in after the shared ones. */
  assets?: string;
}

/** One file that opens offline. Its policy lets it run its own scripts and fetch nothing. */
export async function renderPage(page: Page): Promise<string> {
  const body = render(<Frame {...page} />);
  const hasCharts = body.includes('<figure class="chart"');
  const libraries = hasCharts ? (["vega", "vega-lite", "vega-embed"] as const).map(libraryScript) : [];
  const folders = page.assets ? ["render", page.assets] : ["render"];
  const assets = (kind: "js" | "css"): Promise<string[]> => Promise.all(folders.map((each) => pageAsset(kind, each)));
  const scripts = [...libraries, ...(await assets("js"))];
  const hashes = scripts.map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  const policy = `default-src 'none'; script-src ${hashes.join(" ")}; style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'`;
  return [
    "<!doctype html>",
    '<html lang="en">',
    "<head>",
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    '<link rel="icon" href="data:,">',
    render(<title>{page.title}</title>),
    `<style>${(await assets("css")).join("")}</style>`,
    "</head>",
    `<body>${body}`,
    ...scripts.map((script) => `<script>${script}</script>`),
    "</body>",
    "</html>\n",
  ].join("\n");
}

function Frame({ kind, contents, body, footer }: Page): VNode {
  return (
    <>
      <header class="masthead">
        <p>
          <b>psifi</b> {kind}
        </p>
        <nav aria-label="Sections">
          {contents.map(([id, label]) => (
            <a href={`#${id}`}>{label}</a>
          ))}
        </nav>
      </header>
      <main>{body}</main>
      <footer>{footer}</footer>
    </>
  );
}

/** The page's own script or styles. `npm run build` bundles them; run from source, they are bundled here. */
async function pageAsset(kind: "js" | "css", folder: string): Promise<string> {
  if (!import.meta.url.endsWith(".tsx")) return readFileSync(shippedPath(`dist/${folder}/assets/page.${kind}`), "utf8");
  const { build } = await import("esbuild");
  const entry = shippedPath(`src/${folder}/browser/page.${kind === "js" ? "ts" : "css"}`);
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, minify: true, write: false });
  return outputFiles[0].text;
}
