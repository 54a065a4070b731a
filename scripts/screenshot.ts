// Takes docs/playground.png with the bundled models: `npm run screenshot`. It needs Chromium and Noto's fonts.
import { createApp } from "@sentiglot/edge/app";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { launchChromium } from "../harness/host/browser.ts";
import { listen } from "../harness/host/listen.ts";
import { nodeAppOptions } from "../library/node-options.ts";

const TEXT = "Das Hotel war schön, aber der Manager ist ein dummer Idiot.";

const server = await listen(createApp({ ...(await nodeAppOptions()), public: true, log() {} }));
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1000, height: 400 } });
  await page.goto(server.origin);
  await page.getByLabel("Text").fill(TEXT);
  await page.locator('#results[aria-busy="false"]:has(.verdict)').waitFor();
  await page.screenshot({ path: packageFile("docs/playground.png"), fullPage: true, animations: "disabled" });
} finally {
  await browser.close();
  server.close();
}
