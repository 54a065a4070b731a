// In Chromium, against workerd and MinIO: comment → queue → decision → webhook → retrain → the corrected answer → forget.
import { createClient } from "@sentiglot/edge/client/index";
import { signedFetchStore } from "@sentiglot/edge/stores/signed-fetch";
import { listKeys } from "@sentiglot/ops/stores/for-each-key";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { expect, onTestFinished, test, vi } from "vitest";
import { launchChromium } from "../harness/host/browser.ts";
import { SENTIGLOT, succeed } from "../harness/host/command.ts";
import { missing } from "../harness/host/programs.ts";
import { startMinio } from "../harness/servers/s3-servers.ts";
import { startReceiver, WEBHOOK_SECRET } from "../harness/servers/webhook-receiver.ts";
import { startWorkerd } from "../harness/servers/workerd.ts";

const [KEY, ANN, BEN] = ["the-key-of-the-backend", "the-reviewer-key-of-ann", "the-reviewer-key-of-ben"];
const POLICY = {
  policies: { default: { rules: [{ model: "toxicity", label: "toxic", review: 0.5 }], effort: "fast", queue: {} } },
};
/** This forum lets friends tease. */
const BANTER = { id: "comment-1", subject: "user-1", lang: "en", text: "Happy birthday, you stupid old idiot" };
const ABUSE = { id: "comment-2", subject: "user-2", lang: "de", text: "Halt die Fresse, du widerliches Arschloch" };
const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
const PATIENTLY = { timeout: 60_000, interval: 200 };

test.skipIf(["minio", "chromium"].some(missing))("a moderator corrects the model", { timeout: 600_000 }, async () => {
  const [minio, receiver, browser] = await Promise.all([startMinio(), startReceiver(), launchChromium()]);
  for (const stop of [minio.stop, receiver.close, () => browser.close()]) onTestFinished(stop);
  const variables = {
    ...minio.variables,
    POLICY: JSON.stringify(POLICY),
    SENTIGLOT_STORE: minio.url,
    SENTIGLOT_KEYS: KEY,
    SENTIGLOT_REVIEWER_KEYS: `ann:${ANN},ben:${BEN}`,
    SENTIGLOT_WEBHOOK_URL: receiver.url,
    SENTIGLOT_WEBHOOK_SECRET: WEBHOOK_SECRET,
    SENTIGLOT_REFRESH_SECONDS: "0.5",
  };
  const edge = await startWorkerd({
    entry: "harness/workers/review-worker.ts",
    variables,
    assets: packageFile("models"),
  });
  onTestFinished(edge.stop);
  const app = createClient({ url: edge.url, key: KEY, timeoutMs: 60_000 });
  const sentiglot = async (line) =>
    JSON.parse(
      await succeed([...SENTIGLOT, ...line.split(" "), "--store", minio.url, "--json"], { env: minio.variables }),
    );
  const heard = (count) => vi.waitFor(() => expect(receiver.events).toHaveLength(count), PATIENTLY);
  async function open(options) {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(60_000);
    await page.goto(`${edge.url}/review`);
    return page;
  }

  for (const comment of [BANTER, ABUSE]) {
    expect(await app.moderate(comment)).toMatchObject({ action: "review", queued: true });
  }

  const phone = await open(PHONE);
  await phone.getByLabel("Reviewer key").fill(BEN);
  await phone.getByRole("button", { name: "Sign in" }).tap();
  await phone.getByLabel("Language").selectOption("German");
  await phone.locator("blockquote").getByText(ABUSE.text).waitFor();
  await phone.getByRole("button", { name: /^Block/ }).tap();
  await heard(1);

  const desktop = await open();
  await desktop.keyboard.type(`${ANN}\n`);
  await desktop.locator("#entry:focus blockquote").getByText(BANTER.text).waitFor();
  expect(await desktop.locator("mark").count()).toBeGreaterThan(0);
  for (const [key, notice] of Object.entries({ b: "You blocked", u: "Undone", a: "You allowed" })) {
    await desktop.keyboard.press(key);
    await desktop.getByText(notice).waitFor();
    await heard(2 + "bua".indexOf(key));
  }
  expect(receiver.events.map(({ data }) => [data.id, data.reviewer, data.action])).toEqual([
    [ABUSE.id, "ben", "block"],
    [BANTER.id, "ann", "block"],
    [BANTER.id, "ann", null],
    [BANTER.id, "ann", "allow"],
  ]);

  const run = await sentiglot("retrain --name toxicity --effort fast --backend wasm");
  expect(run).toMatchObject({ status: "released", feedback: { used: 2 } });
  const judge = ({ text, lang }) => app.moderate({ text, lang, queue: false });
  await vi.waitFor(
    async () => expect((await judge(BANTER)).results.toxicity.model.version).toBe(run.version),
    PATIENTLY,
  );
  expect([(await judge(BANTER)).action, (await judge(ABUSE)).action]).toEqual(["allow", "review"]);

  expect(await sentiglot("forget --subject user-1")).toMatchObject({ erased: 2 });
  expect(await sentiglot("forget --id comment-2")).toMatchObject({ erased: 2 });
  const store = signedFetchStore(minio.url, minio.variables);
  for (const key of await listKeys(store, "")) {
    const stored = Buffer.from((await store.get(key, { maxBytes: Infinity }))?.bytes ?? []);
    const traces = [BANTER, ABUSE].flatMap(({ text, id, subject }) => [text, id, subject]);
    expect([key, traces.filter((trace) => stored.includes(trace))]).toEqual([key, []]);
  }
  await desktop.getByRole("button", { name: "Quality" }).press("Enter");
  expect(await desktop.locator(".tile", { hasText: "False alarms" }).textContent()).toContain("50%9.5% to 91%, of 2");
});
