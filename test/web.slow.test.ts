// `sentiglot/web` and the comment box, from the packed package, built by Vite with no settings and run in Chromium.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { partsOf, splitFile } from "@sentiglot/shared/artifact/parts";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { build } from "esbuild";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../harness/host/browser.ts";
import { succeed } from "../harness/host/command.ts";
import { scratchFolder } from "../harness/host/files.ts";
import { writeModelFolder } from "../harness/host/model-folder.ts";
import { buildExample, exampleProject, INSTALL_MS, packedPackage, USER_ENV } from "../harness/host/packed.ts";
import { missing } from "../harness/host/programs.ts";
import { tinyConvolutionFile } from "../harness/models/convolution-models.ts";
import { tinyTransformerFile } from "../harness/models/transformer-models.ts";
import { type Answers, answersOf, postTo, sameAs, TEXTS, withServe } from "../harness/servers/served-answers.ts";
import { type StaticHost, serveFolder } from "../harness/servers/static-files.ts";

test.each(["sentiglot/web", "sentiglot/web/worker"])(
  "%s bundles for a browser into at most 400 KB, minified and gzipped, with its WASM",
  async (entry) => {
    const stdin = { contents: `export * from "${entry}"`, resolveDir: (await packedPackage()).project };
    const { outputFiles, warnings } = await build({ stdin, bundle: true, minify: true, format: "esm", write: false });
    expect(warnings).toEqual([]);
    expect(outputFiles[0].text).toContain(btoa("\0asm\x01\0"));
    expect(gzipSync(outputFiles[0].contents).length).toBeLessThanOrEqual(400_000);
  },
  INSTALL_MS,
);

/** A page that only puts the two entries where a test can call them. */
const BARE_PAGE = `<link rel="icon" href="data:,"><script type="module">
  import * as here from "sentiglot/web";
  import * as inWorker from "sentiglot/web/worker";
  Object.assign(window, { here, inWorker });
</script>`;

/** Notes each use of WASM on the page's own thread. A worker does not run this. */
const WATCH_WASM = `
  window.wasmCalls = [];
  for (const name of ["compile", "compileStreaming", "instantiate", "instantiateStreaming", "Module", "Instance"]) {
    const note = (run) => (...args) => (wasmCalls.push(name), run(...args));
    WebAssembly[name] = new Proxy(WebAssembly[name], { apply: note(Reflect.apply), construct: note(Reflect.construct) });
  }`;

const partPaths = (head: Uint8Array, isWanted = (_family: string) => true) =>
  partsOf({ bodies: splitFile(head).bodies.filter(({ family }) => isWanted(family)) }).map(
    ({ sha256 }) => `/models/_parts/${sha256}.safetensors`,
  );
const partsFetched = (host: StaticHost) => host.requests.filter((path) => path.includes("_parts")).sort();

/** Calls a function in the page. Its source travels as text, where the test runner's rewriting cannot reach. */
const call = (page: Page, source: string, ...args) => page.evaluate(`(${source})(...${JSON.stringify(args)})`);

describe.skipIf(missing("chromium"))("in Chromium", () => {
  let browser: Browser;
  let example: string;
  let served: Answers;
  let servedFast: Answers;
  beforeAll(async () => {
    example = await exampleProject("comment-box");
    await buildExample(example);
    cpSync(join(example, "dist"), join(example, "box"), { recursive: true });
    writeFileSync(join(example, "index.html"), BARE_PAGE);
    await succeed([packageFile("node_modules/.bin/vite"), "build"], { cwd: example, env: USER_ENV });
    await withServe(async (origin) => {
      served = await answersOf(postTo(origin));
      servedFast = await answersOf(postTo(origin), "fast");
    });
    browser = await launchChromium();
  }, INSTALL_MS);
  afterAll(() => browser?.close());

  /** In a profile of its own, with an empty cache. */
  async function visit(folder: string, prepare?: (host: StaticHost) => void) {
    const [host, context] = [await serveFolder(folder), await browser.newContext()];
    const page = await context.newPage();
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error)).setDefaultTimeout(100_000);
    onTestFinished(async () => {
      host.close();
      await context.close();
      expect(errors).toEqual([]);
    });
    await page.addInitScript(WATCH_WASM);
    prepare?.(host);
    await page.goto(host.origin);
    return { host, page };
  }

  describe("with the bundled models", () => {
    const ANSWER = `async (entry, texts, options) => {
      const progress = [];
      const [sentiment, moderator] = await Promise.all([
        window[entry].load("/models/sentiment.safetensors", options),
        window[entry].createModerator({ ...options, models: "/models", onProgress: (step) => progress.push(step) }),
      ]);
      const model = { name: "sentiment", version: sentiment.version, source: "file" };
      const answers = { classified: [], moderated: [] };
      for (const text of texts) {
        answers.classified.push({ ...(await sentiment.classify(text, { effort: "full" })), model });
        answers.moderated.push(await moderator.moderate(text, { effort: "full" }));
      }
      return { answers, progress };
    }`;
    const bundledParts = (isWanted?) => {
      const heads = ["sentiment", "toxicity", "harms"].map((name) => join(example, `dist/models/${name}.safetensors`));
      return [...new Set(heads.flatMap((path) => partPaths(readFileSync(path), isWanted)))].sort();
    };

    test("it answers as serve does, fetches each part once, and answers again offline, in a worker", async () => {
      const { host, page } = await visit(join(example, "dist"));
      const { answers, progress } = await call(page, ANSWER, "here", TEXTS, {});
      expect(answers).toEqual(sameAs(served));
      expect(partsFetched(host)).toEqual(bundledParts());
      const loaded = progress.map((step) => step.loaded);
      expect(loaded).toEqual(loaded.toSorted((a, b) => a - b));
      expect(progress.at(-1)).toEqual({ loaded: loaded.at(-1), total: loaded.at(-1) });
      // The forms that block a page are the constructors.
      expect(await page.evaluate("wasmCalls")).toEqual(["compile", "compile", "instantiate", "instantiate"]);

      await page.reload();
      host.close();
      expect((await call(page, ANSWER, "inWorker", TEXTS, {})).answers).toEqual(sameAs(served));
      expect(await page.evaluate("wasmCalls")).toEqual([]);
    });

    test("the fast reader loads alone", async () => {
      const { host, page } = await visit(join(example, "dist"));
      expect((await call(page, ANSWER, "inWorker", TEXTS, { fastOnly: true })).answers).toEqual(sameAs(servedFast));
      expect(partsFetched(host)).toEqual(bundledParts((family) => family !== "transformer"));
    });

    test("the comment box judges finished words, never on the page's thread, and opens offline", async () => {
      let finishLoading: () => void;
      const { host, page } = await visit(join(example, "box"), ({ faults }) =>
        faults.set("/models/toxicity.safetensors", (reply, bytes) => {
          finishLoading = () => reply.end(bytes);
        }),
      );
      const box = page.getByLabel("Your comment");
      const hint = async () => page.locator("#hint[aria-busy=false]").textContent();
      await page.evaluate(`{
        window.judged = [];
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (ask) { judged.push(ask.input); post.call(this, ask); };
      }`);

      await box.pressSequentially("Thanks for the ass");
      await expect.poll(() => finishLoading, { timeout: 100_000 }).toBeDefined();
      finishLoading();
      expect(await hint()).toBe("Looks fine.");
      await box.pressSequentially("istance ");
      expect(await hint()).toBe("Looks fine.");
      expect(await page.evaluate("judged")).toEqual(["Thanks for the ", "Thanks for the assistance "]);

      await box.fill("The kettle came early, and it works well. ".repeat(12));
      await box.pressSequentially("You are a moron. ");
      expect(await hint()).toMatch(/hurt|moderator/);
      expect(await page.evaluate("judged.at(-1)")).toBe(await box.inputValue());
      expect(await page.evaluate("wasmCalls")).toEqual([]);
      expect(page.workers()).toHaveLength(1);

      await page.evaluate("navigator.serviceWorker.ready.then(() => {})");
      host.close();
      await page.reload();
      await box.fill("You are a moron. ");
      expect(await hint()).toMatch(/hurt|moderator/);
    });
  });

  describe("with tiny models", () => {
    const HEAD = "/models/a.safetensors";
    /** The effort of an answer, or the error. */
    const LOAD = `(entry, source, options) => window[entry].load(source, options).then(
      async (model) => { try { return (await model.classify("good", { effort: "full" })).effort } finally { model.dispose() } },
      (error) => error.name + ": " + error.message,
    )`;
    const KEPT = `caches.open("sentiglot").then((cache) => cache.keys()).then((keys) => keys.map(({ url }) => url))`;
    const tiny = (seed = 1) => writeModelFile(tinyTransformerFile(tinyConvolutionFile({ seed })));

    async function visitTiny() {
      const [folder, whole] = [scratchFolder(), await tiny()];
      cpSync(join(example, "dist"), folder, { recursive: true, filter: (path) => !path.endsWith("/models") });
      await writeModelFolder(join(folder, "models"), { a: whole });
      writeFileSync(join(folder, "whole.safetensors"), whole);
      return { ...(await visit(folder)), folder, whole, parts: partPaths(whole) };
    }

    test("a whole file loads from its bytes, from its address, and then offline", async () => {
      const { host, page } = await visitTiny();
      const fromBytes = `async (entry, url) => (${LOAD})(entry, await (await fetch(url)).arrayBuffer())`;
      for (const entry of ["here", "inWorker"]) {
        expect(await call(page, fromBytes, entry, "/whole.safetensors")).toBe("full");
        expect(await call(page, fromBytes, entry, HEAD)).toMatch(/^InputError: the file is not whole/);
      }
      expect(await call(page, LOAD, "here", "whole.safetensors", { fastOnly: true })).toBe("fast");
      host.close();
      expect(await call(page, LOAD, "inWorker", "whole.safetensors")).toBe("full");
      expect(await call(page, LOAD, "here", HEAD)).toMatch(/a.safetensors: cannot be fetched .* is not in the cache/);
    });

    const cut = (reply, bytes) =>
      reply.setHeader("Content-Length", bytes.length).write(bytes.subarray(0, 500), () => reply.destroy());
    test.each([
      ["a cut part", "part", cut, /the download was cut/],
      ["a cut head", "head", cut, /the download was cut/],
      ["a short part", "part", (reply, bytes) => reply.end(bytes.subarray(0, 500)), /the download was cut after 500/],
      ["a short head", "head", (reply, bytes) => reply.end(bytes.subarray(0, -8)), /is cut short/],
      ["a changed part", "part", (reply, bytes) => reply.end(bytes.reverse()), /does not match its hash/],
      ["a long part", "part", (reply, bytes) => reply.end(Buffer.concat([bytes, bytes])), /is over the limit/],
      [
        "a huge file",
        "head",
        (reply) => reply.setHeader("Content-Length", 1e9).write("x".repeat(2000)),
        /over the limit/,
      ],
      ["a missing part", "part", (reply) => reply.writeHead(404).end(), /HTTP 404/],
      ["a page for a model", "head", (reply) => reply.setHeader("Content-Type", "text/html").end("<p>"), /a web page/],
    ])("%s is an error that names the file, and the next load recovers", async (_, which, fault, cause) => {
      const { host, page, parts } = await visitTiny();
      const path = which === "head" ? HEAD : parts[0];
      host.faults.set(path, fault);
      const error = await call(page, LOAD, "inWorker", HEAD);
      expect(error).toMatch(cause);
      expect(error).toContain(path);
      expect(await call(page, LOAD, "inWorker", HEAD)).toBe("full");
    });

    test("corrupt entries in the cache are an error, and the next load recovers", async () => {
      const { host, page } = await visitTiny();
      const corruptAll = `${KEPT}.then(async (keys) => {
        for (const key of keys) await (await caches.open("sentiglot")).put(key, new Response("corrupt"));
      })`;
      const error = /its copy in the browser's cache was corrupt, and has been removed/;
      await call(page, LOAD, "here", HEAD);
      await page.evaluate(corruptAll);
      expect(await call(page, LOAD, "here", HEAD)).toMatch(error);
      expect(await call(page, LOAD, "here", HEAD)).toBe("full");

      await page.evaluate(corruptAll);
      host.faults.set(HEAD, (reply) => reply.writeHead(503).end());
      expect(await call(page, LOAD, "here", HEAD)).toMatch(error);
    });

    test("a new version fetches only its new body, and the old one leaves the cache", async () => {
      const { host, page, folder, parts } = await visitTiny();
      await call(page, LOAD, "here", HEAD);
      const next = await tiny(2);
      await writeModelFolder(join(folder, "models"), { a: next });
      host.requests.length = 0;
      expect(await call(page, LOAD, "here", HEAD)).toBe("full");
      expect(partsFetched(host)).toEqual([partPaths(next)[0]]);
      expect(partPaths(next)[1]).toBe(parts[1]);
      expect(await page.evaluate(KEPT)).toHaveLength(3);
    });

    test("a full cache costs only the copy", async () => {
      const { page } = await visitTiny();
      await page.evaluate(
        'void (Cache.prototype.put = () => Promise.reject(new DOMException("", "QuotaExceededError")))',
      );
      expect(await call(page, LOAD, "here", HEAD)).toBe("full");
    });

    test.each(["here", "inWorker"])("%s, a stalled load ends with its signal, and holds up no other", async (entry) => {
      const { host, page, parts } = await visitTiny();
      const stalled = new Promise((resolve) => host.faults.set(parts[0], resolve));
      const loading = call(
        page,
        `(entry, url) => (${LOAD})(entry, url, window.stop = new AbortController())`,
        entry,
        HEAD,
      );
      await stalled;
      await page.evaluate("stop.abort()");
      expect(await loading).toMatch(/^AbortError/);
      expect(await call(page, LOAD, entry, HEAD)).toBe("full");
    });

    // Chromium can no longer be started without SIMD, so these answer as such a browser does.
    test("a browser without SIMD is told so before any download, and nothing stays broken", async () => {
      const { host, page } = await visitTiny();
      await page.evaluate(`{
        window.real = { compile: WebAssembly.compile, validate: WebAssembly.validate };
        WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError("invalid opcode 0xfd"));
        WebAssembly.validate = () => false;
        undefined;
      }`);
      expect(await call(page, LOAD, "here", HEAD)).toMatch(/no WebAssembly SIMD/);
      expect(host.requests).not.toContain(HEAD);
      await page.evaluate("void Object.assign(WebAssembly, real)");
      expect(await call(page, LOAD, "here", HEAD)).toBe("full");
    });

    test.each([
      ["script-src 'self'", "here", /needs 'wasm-unsafe-eval' in script-src/],
      ["script-src 'self' 'wasm-unsafe-eval'", "inWorker", /needs blob: in worker-src/],
      ["default-src 'self' 'wasm-unsafe-eval'; worker-src blob:", "inWorker", /^full$/],
    ])("under %s, %s says what it needs", async (policy, entry, outcome) => {
      const { host, page } = await visitTiny();
      host.faults.set("/", (reply, bytes) => reply.setHeader("Content-Security-Policy", policy).end(bytes));
      await page.reload();
      expect(await call(page, LOAD, entry, HEAD)).toMatch(outcome);
    });

    test("a page's own tfjs keeps its backend and its tensors", async () => {
      const { page } = await visitTiny();
      await page.addScriptTag({ path: packageFile("node_modules/@tensorflow/tfjs/dist/tf.es2017.min.js") });
      await page.evaluate('tf.setBackend("cpu").then(() => void (window.own = tf.tensor([1, 2])))');
      // So long a text goes through tfjs's engine.
      const classifyLong = `async (url) => (await here.load(url)).classify("good ".repeat(3000), { effort: "fast" }).effort`;
      expect(await call(page, classifyLong, HEAD)).toBe("fast");
      const state = '[tf.getBackend(), tf.findBackendFactory("wasm"), tf.memory().numTensors, own.add(1).arraySync()]';
      expect(await page.evaluate(state)).toEqual(["cpu", null, 1, [2, 3]]);
    });

    test("a policy of one's own applies in the worker, and a bad one is refused by its key", async () => {
      const { page, whole } = await visitTiny();
      const [label] = JSON.parse(splitFile(whole).metadata.sentiglot).labels;
      const moderate = `(rule, text) => inWorker
        .createModerator({ models: { mine: "/whole.safetensors" }, policy: { policies: { default: { rules: [rule] } } } })
        .then((moderator) => moderator.moderate(text).finally(moderator.dispose))
        .then(({ action }) => action, (error) => error instanceof inWorker.InputError && error.message)`;
      const rule = { model: "mine", label, block: 0 };
      expect(await call(page, moderate, rule, "good")).toBe("block");
      expect(await call(page, moderate, rule, "a".repeat(50_001))).toBe("text is over the limit of 50000 characters");
      expect(await call(page, moderate, { ...rule, block: 2 }, "good")).toMatch(/policies.default.rules.0.block/);
      expect(await call(page, moderate, { ...rule, model: "other" }, "good")).toMatch(/no model is named other/);
      await expect.poll(() => page.workers(), { timeout: 100_000 }).toEqual([]);
    });
  });
});
