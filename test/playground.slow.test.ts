// The playground in Chromium, on the real app, which is mounted under a path of another.
import { createApp } from "@sentiglot/edge/app";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { Hono } from "hono";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../harness/host/browser.ts";
import { succeed } from "../harness/host/command.ts";
import { listen } from "../harness/host/listen.ts";
import { missing } from "../harness/host/programs.ts";
import { tinyModel } from "../harness/models/models.ts";

const MARKUP = '"><img src=x onerror=alert(1)></p><script>alert(2)</script> &amp;';
const KEY = "a-key-for-this-test";

async function site() {
  await startWasmOnNode();
  const model = async (name, labels, more) => ({
    name,
    source: "file",
    classifier: await loadClassifier(await tinyModel({ labels, ...more })),
  });
  const options = {
    startRuntime: startWasmOnNode,
    models: [
      await model("sentiment"),
      await model("toxicity", ["ok", MARKUP]),
      await model("all", [..."abcdefg"], { objective: "independent", thresholds: Array(7).fill(0) }),
      await model("none", [..."abcdefg"], { objective: "independent", thresholds: Array(7).fill(1) }),
    ],
    policy: { policies: { default: { rules: [{ model: "toxicity", label: MARKUP, block: 0 }] } } },
    log() {},
  };
  return new Hono()
    .route("/nlp", createApp({ ...options, public: true }))
    .route("/closed", createApp({ ...options, keys: [{ id: "test", secret: KEY }] }));
}

describe.skipIf(missing("chromium"))("the playground", () => {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  let server: Awaited<ReturnType<typeof listen>>;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launchChromium(), site().then(listen)]);
  });
  afterAll(async () => {
    await browser?.close();
    server?.close();
  });

  async function open(options = {}, path = "/nlp") {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(60_000);
    onTestFinished(() => page.close());
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("console", (message) => message.type() === "verbose" || faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(server.origin + path) || faults.push(request.url()));
    const settled = () => page.locator('#results[aria-busy="false"]').waitFor();
    const type = (text, field = "Text") => page.getByLabel(field, { exact: true }).fill(text).then(settled);
    await page.goto(server.origin + path).then(settled);
    return { page, faults, settled, type };
  }

  test("it shows the verdict, the scores and the heat map, keeps text as text, and loads nothing else", async () => {
    const { page, faults, type } = await open();
    for (const text of [
      `  good ${MARKUP}.\n\nBad film! `,
      "ﬁne ﷺ ½ ㍿ 这本书很好看。😡 e\u0301",
      "\u202egood\u202c \u200b",
    ]) {
      await type(text);
      expect(await page.locator(".heat").allTextContents()).toEqual([text, text]);
      expect(await page.locator("main img, main script").count()).toBe(0);
    }
    await type("good film");
    const reply = await fetch(`${server.origin}/nlp/v1/classify`, { method: "POST", body: '{"text": "good film"}' });
    const shown = await page.locator(".model", { hasText: "sentiment" }).locator("dd").allTextContents();
    const scores = Object.values((await reply.json()).scores);
    expect(shown.map(Number.parseFloat)).toEqual(scores.map((score) => expect.closeTo(score * 100, 0)));
    expect(await page.locator(".verdict h2").textContent()).toBe("block");
    expect(await page.locator(".verdict li").first().textContent()).toContain(`toxicity: ${MARKUP} is`);
    expect(faults).toEqual([]);
  });

  test("it marks every independent label that a text gets, or says that it has none", async () => {
    const { page, type } = await open();
    await page.locator("#options summary").click();
    await type("good film");
    const card = page.locator(".model").first();
    await type("all", "Model");
    expect((await card.locator(".chosen dt").allTextContents()).sort()).toEqual([..."abcdefg"]);
    expect(await card.locator(".badge").count()).toBe(0);
    await type("none", "Model");
    expect(await card.locator(".chosen").count()).toBe(0);
    expect(await card.locator(".badge").allTextContents()).toEqual(["no label"]);
  });

  test("right-to-left text runs from the right, and leaves the page around it alone", async () => {
    const { page, type } = await open();
    await type("الخدمة سيئة جدا");
    const words = page.locator(".heat").first().locator("span");
    expect((await words.first().boundingBox()).x).toBeGreaterThan((await words.last().boundingBox()).x);
    const directions = (all) => all.map((part) => getComputedStyle(part).direction);
    expect(await page.locator("#text, #curl").evaluateAll(directions)).toEqual(["rtl", "ltr"]);
  });

  test("it works by keyboard alone", async () => {
    const { page, settled } = await open();
    const focused = () =>
      page.evaluate(
        () => document.activeElement.id || document.activeElement.textContent || document.activeElement.value,
      );
    async function tabTo(name) {
      for (let presses = 0; (await focused()) !== name; presses++) {
        expect(presses, `Tab reaches ${name}`).toBeLessThan(25);
        await page.keyboard.press("Tab");
      }
    }
    await tabTo("text");
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.type("not bad").then(settled);
    expect(await page.locator(".heat").first().textContent()).toBe("not bad");
    expect(await page.getByRole("status").textContent()).toMatch(/^block; sentiment: /);

    await tabTo("中文");
    expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe("solid");
    await page.keyboard.press("Enter").then(settled);
    expect(await page.locator(".heat").first().textContent()).toContain("餐厅");
    await tabTo("Options");
    await page.keyboard.press("Space");
    await tabTo("key");
    await tabTo("moderate");
    await page.keyboard.press("ArrowRight");
    expect(await page.locator("#curl").textContent()).toContain("/nlp/v1/classify'");
    await tabTo("copy");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: /Copied|Selected/ }).waitFor();
  });

  test.each(["light", "dark"])(
    "on a small phone, in %s mode, nothing overflows and text is legible",
    async (colorScheme) => {
      const { page, type } = await open({
        colorScheme,
        viewport: { width: 320, height: 568 },
        isMobile: true,
        hasTouch: true,
      });
      await page.getByText("Options").tap();
      await type(`${"x".repeat(300)} good`);
      expect(await page.evaluate(() => [innerWidth, document.documentElement.scrollWidth])).toEqual([320, 320]);

      const colours = await page
        .locator("body, .card, button, #text, pre")
        .evaluateAll((all) =>
          all
            .filter((part) => !part.matches(".verdict"))
            .map((part) => [getComputedStyle(part).color, getComputedStyle(part).backgroundColor]),
        );
      for (const pair of colours) {
        const [ink, paper] = pair.map(luminance);
        expect(colorScheme === "dark" ? (ink + 0.05) / (paper + 0.05) : (paper + 0.05) / (ink + 0.05)).toBeGreaterThan(
          4.5,
        );
      }
    },
  );

  test("a slow answer to an earlier text never replaces a later one", async () => {
    const { page, type } = await open();
    const held = [];
    await page.route("**/v1/*", (route) =>
      route.request().postData().includes("slow") ? held.push(route) : route.continue(),
    );
    await page.getByLabel("Text").fill("slow");
    await expect.poll(() => held.length, { timeout: 60_000 }).toBe(2);
    await type("good");
    for (const route of held) await route.continue();
    expect(await Promise.all(held.map((route) => route.request().response()))).toEqual([null, null]);
    expect(await page.locator(".heat").first().textContent()).toBe("good");
  });

  test.skipIf(missing("curl"))(
    "it asks for a key where one is needed, and its curl command works without showing it",
    async () => {
      const { page, type } = await open({}, "/closed");
      expect(await page.locator(".problem h2").textContent()).toContain("API key");
      await type(KEY, "API key");
      await type('it\'s "$(echo good)" `bad` \\ \u202e\n好');
      const command = await page.locator("#curl").textContent();
      expect(command).not.toMatch(new RegExp(`${KEY}|\u202e`));
      const printed = await succeed(["sh", "-c", command], { env: { SENTIGLOT_KEY: KEY, no_proxy: "*" } });
      const body = JSON.stringify({ text: await page.locator("#text").inputValue() });
      const reply = await fetch(`${server.origin}/nlp/v1/moderate`, { method: "POST", body });
      expect(JSON.parse(printed)).toEqual(await reply.json());

      await type("no-such-model", "Model");
      expect(await page.locator(".verdict h2, .problem h2").allTextContents()).toEqual(["block", "No scores"]);
    },
  );
});

/** WCAG 2's relative luminance of `rgb(r, g, b)`. */
function luminance(colour) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.match(/\d+/g).map((value) => linear(value / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
