// The page of `evaluate --report`, in Chromium.
import { pathToFileURL } from "node:url";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { evaluateRows } from "@sentiglot/trainer/evaluation/evaluate";
import { renderReport } from "@sentiglot/trainer/report/report";
import { describe, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../harness/host/browser.ts";
import { scratchFile } from "../harness/host/files.ts";
import { missing } from "../harness/host/programs.ts";
import { tinyModel } from "../harness/models/models.ts";

const MARKUP = '"><img src=x onerror=alert(1)></style></title><script>alert(2)</script> &amp;';
const LABELS = ["ok", MARKUP];
const TEXTS = [
  `  good ${MARKUP}. Bad film! `,
  "الخدمة سيئة جدا. لن أعود",
  "这本书很好看。服务太差了！😡",
  "x".repeat(900),
  "\u200b",
];
const CURVES = [
  { stage: MARKUP, epoch: 1, loss: 0.7, validation: 0.6 },
  { stage: MARKUP, epoch: 2, loss: 0.4, validation: 0.8 },
  { stage: "one point", epoch: 0, loss: 0 },
];

async function report() {
  await startWasmOnNode();
  const classifier = await loadClassifier(await tinyModel({ labels: LABELS }));
  // Each text stands under both labels, so it is a mistake exactly once.
  const rows = TEXTS.flatMap((text, at) =>
    LABELS.map((label) => ({ line: at + 1, text, label, lang: at ? "ar" : MARKUP, domain: at % 2 ? MARKUP : "books" })),
  );
  const evaluation = await evaluateRows(classifier, [{ file: MARKUP, rows }], { mistakes: 10 });
  return renderReport(evaluation, { name: MARKUP, curves: CURVES });
}

describe.skipIf(missing("chromium"))("the report", () => {
  test("shows every part, keeps the user's text as text, and loads nothing", async () => {
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 400, height: 800 } });
    const events = [];
    page.on("request", (request) => events.push(request.url()));
    page.on("console", (message) => events.push(message.text()));
    const url = pathToFileURL(scratchFile("report.html", await report())).href;
    await page.goto(url);

    expect(await page.locator("h2").allTextContents()).toEqual([
      "By language",
      "By domain",
      "By language and domain",
      "By label",
      "Confusion",
      "Calibration",
      "Confusion by language",
      "Learning curves",
      "Worst mistakes",
    ]);
    expect(await page.locator("dd").nth(1).textContent()).toBe("50.0% (23.7–76.3)");
    expect(await page.locator("svg").count()).toBe(4);
    expect(await page.content()).not.toMatch(/NaN|undefined|\[object/);

    expect(await page.title()).toBe(`Evaluation of ${MARKUP}`);
    expect(await page.locator("img, script").count()).toBe(0);
    const shown = await page
      .locator(".heat")
      .evaluateAll((maps) =>
        maps.map((map) => [...map.querySelectorAll(".sentence")].map((line) => line.textContent).join("")),
      );
    expect(shown.sort()).toEqual(TEXTS.toSorted());

    const arabic = page.locator(".sentence", { hasText: "الخدمة" }).locator("mark");
    const [first, second] = [await arabic.nth(0).boundingBox(), await arabic.nth(1).boundingBox()];
    expect(first.x).toBeGreaterThan(second.x);
    expect(await arabic.first().evaluate((word) => getComputedStyle(word).backgroundColor)).toMatch(
      /^rgba\(9, 105, 218/,
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);

    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    expect(await page.locator(".meanings").isVisible()).toBe(true);
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowRight");
    await expect
      .poll(() => page.evaluate(() => document.activeElement.scrollLeft), { timeout: 60_000 })
      .toBeGreaterThan(0);
    expect(events).toEqual([url]);
  });
});
