/** Retakes docs/report.png, the top of the demo's report: `npx tsx scripts/report-picture.ts`. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { analyze } from "../src/analyze/analyze.ts";
import { shippedPath } from "../src/io/installation.ts";
import { launchChromium } from "../test/browser/chromium.ts";

const WIDTH = 1152;

const out = mkdtempSync(join(tmpdir(), "psifi-picture-"));
const browser = await launchChromium();
try {
  const demo = ["naive", "improved", "regressed"].map((name) => shippedPath(`corpora/demo/${name}.jsonl`));
  await analyze(demo, { out });
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 1200 }, deviceScaleFactor: 1.4 });
  await page.goto(pathToFileURL(join(out, "report.html")).href);
  const height = await page
    .locator(".findings")
    .first()
    .evaluate((setting) => setting.getBoundingClientRect().bottom);
  await page.screenshot({ path: shippedPath("docs/report.png"), clip: { x: 0, y: 0, width: WIDTH, height } });
} finally {
  await browser.close();
  rmSync(out, { recursive: true });
}
