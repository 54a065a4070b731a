// The review page in Chromium, on the real app with scripted models, which is mounted under a path of another.
import { Hono } from "hono";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../harness/host/browser.ts";
import { listen } from "../harness/host/listen.ts";
import { missing } from "../harness/host/programs.ts";
import { memoryStore } from "../harness/servers/memory-store.ts";
import { queuePolicy, REVIEWERS, reviewApp } from "../harness/servers/review-app.ts";

const MARKUP = '"><img src=x onerror=alert(1)></p><script>alert(2)</script> &amp; \u202e';

describe.skipIf(missing("chromium"))("the review page", () => {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Each of `texts` is a text and what else its request has. */
  async function open(texts, options = {}) {
    const made = reviewApp(memoryStore(), { policy: queuePolicy({ sample: 1 }) });
    const entries = [];
    for (const [text, about] of texts) entries.push(await made.add(text, about));
    const [server, page] = await Promise.all([listen(new Hono().route("/nlp", made.app)), browser.newPage(options)]);
    onTestFinished(() => page.close().finally(server.close));
    page.setDefaultTimeout(60_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => request.url().startsWith(`${server.origin}/nlp/`) || faults.push(request.url()));
    await page.goto(`${server.origin}/nlp/review`);

    expect(await page.locator("main > :visible").count()).toBe(1);
    await page.getByLabel("Reviewer key").fill("not-a-key");
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText("not a reviewer key").waitFor();
    await page.getByLabel("Reviewer key").fill(REVIEWERS[0].secret);
    await page.keyboard.press("Enter");
    await page.locator("#entry:focus").waitFor();
    const shows = (text) => page.locator("blockquote").getByText(text).waitFor();
    const says = (text) => page.locator("#notice").getByText(text).waitFor();
    return { ...made, page, entries, faults, shows, says };
  }

  test("a hostile text stays text, fits a phone, and is absent while it is hidden", async () => {
    const text = `t0.7 ${MARKUP} ${"w".repeat(200)}`;
    const phone = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true };
    const { page, faults, shows } = await open(
      [[text, { id: MARKUP.repeat(9), subject: MARKUP, lang: MARKUP.slice(0, 60) }]],
      phone,
    );
    expect(await page.locator("blockquote .marked").textContent()).toBe(text);
    expect(await page.locator("main :is(img, script)").count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

    await page.getByLabel("Hide each text").tap();
    await page.reload();
    const button = page.getByRole("button", { name: "Show the text" });
    await button.waitFor();
    expect(await page.locator("main").innerHTML()).not.toMatch(/t0\.7|www/);
    await button.tap();
    await shows("t0.7");
    await page.getByRole("button", { name: "Quality" }).tap();
    await page.getByRole("table", { name: "By language" }).waitFor();
    expect([await page.evaluate(() => document.documentElement.scrollWidth), faults]).toEqual([320, []]);
  });

  test("keys skip, label, decide and undo, and each button teaches what it says", async () => {
    const { page, entries, ann, shows, says, faults } = await open([
      ["t0.8", { lang: "de" }],
      ["threat0.7 t0.6", { lang: "en" }],
      ["t0.1", { lang: "de" }],
    ]);
    const taught = async (at) => (await ann.entry(entries[at])).decision?.taught;
    await shows("threat0.7");
    for (const key of ["j", "k", "Control+b", "2", "3", "3"]) await page.keyboard.press(key);
    const caption = await page.getByRole("button", { name: /^Block/ }).textContent();
    expect(caption.replace(/[\u2068\u2069]/g, "")).toContain("abusive, insult, not threat");
    // A key that is held down repeats.
    await page.keyboard.down("b");
    await shows("t0.8");
    await page.keyboard.down("b");
    await page.keyboard.up("b");
    expect(await taught(1)).toEqual({ toxicity: { label: "toxic" }, harms: { labels: { insult: 1, threat: 0 } } });

    await page.keyboard.press("u");
    await says("Undone");
    expect([await taught(0), await taught(1)]).toEqual([undefined, undefined]);
    await page.keyboard.press("f");
    await shows("t0.8");
    expect(await taught(1)).toEqual({ toxicity: { label: "ok" }, harms: { labels: { threat: 0 } } });

    await page.getByLabel("Language").selectOption("German");
    await page.getByLabel("Reason").selectOption("Spot check");
    await page.getByText("This was allowed automatically").waitFor();
    await page.getByRole("button", { name: /^Block/ }).click();
    await page.getByText("Nothing waits under these filters").waitFor();
    await page.getByRole("button", { name: "Quality" }).click();
    const row = page.getByRole("table", { name: "By language" }).getByRole("row", { name: /German/ });
    expect(await row.locator('[data-name="Wrongly allowed"]').textContent()).toBe("100%21% to 100%, of 1");
    expect([await page.locator("main > :visible").count(), faults]).toEqual([1, []]);
  });

  test("a moderator who is overtaken is told, and an outage loses nothing", async () => {
    const { page, entries, ann, ben, shows, says } = await open([["t0.8"], ["t0.6"]]);
    await shows("t0.8");
    await ben.decide(entries[0], { action: "block" });
    await page.keyboard.press("a");
    await says("Not saved: ben had already blocked that one");
    await shows("t0.6");
    expect((await ann.entry(entries[0])).decision).toMatchObject({ reviewer: "ben" });
    await page.getByRole("button", { name: "Look at it again" }).click();
    await page.getByText("A decision of yours would replace theirs").waitFor();

    await page.route("**/decision", (route) => route.abort());
    await page.keyboard.press("a");
    await says("The server could not be reached");
    await page.unrouteAll();
    await page.keyboard.press("a");
    await says("You allowed");
    expect((await ann.entry(entries[0])).decision).toMatchObject({ reviewer: "ann", action: "allow" });
  });

  test("it works through more than a page, and signing out forgets the key", async () => {
    const { page, ann, shows } = await open(Array.from({ length: 23 }, (_, at) => [`t0.7 number ${at}.`]));
    await page.getByText("20+ waiting").waitFor();
    for (let at = 0; at < 23; at++) {
      await page.locator('#entry:not([aria-busy="true"]) blockquote').waitFor();
      await page.keyboard.press("a");
    }
    await page.getByText("Nothing is waiting").waitFor();
    expect((await ann.quality()).total.decided).toBe(23);
    await page.keyboard.press("u");
    await shows("number");
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByLabel("Reviewer key").waitFor();
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });
});
