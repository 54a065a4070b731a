import { configDefaults, defineConfig } from "vitest/config";

const SLOW = "**/*.slow.test.ts";

/** These need the WASM runtime to be started with threads, which a process does only once. */
const THREADED = ["trainer/backends/**/*.test.ts"];

const common = {
  setupFiles: ["harness/properties/setup.ts", "harness/host/restore.ts"],
  // Generous, since tests start real servers and CI machines are shared. Nothing here asserts on time.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  env: {
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_SEND_ERROR_REPORTS: "false",
    WRANGLER_HIDE_BANNER: "true",
    CLOUDFLARE_CF_FETCH_ENABLED: "false",
    AWS_EC2_METADATA_DISABLED: "true",
  },
};

export default defineConfig({
  test: {
    globalSetup: ["scripts/test-setup.ts"],
    // The default leaves one core idle.
    maxWorkers: "100%",
    projects: [
      // Files share a process, and so load tfjs and warm its code once.
      { test: { ...common, name: "quick", exclude: [...configDefaults.exclude, SLOW, ...THREADED], isolate: false } },
      { test: { ...common, name: "quick-threaded", include: THREADED, exclude: [SLOW] } },
      { test: { ...common, name: "slow", include: [SLOW] } },
    ],
  },
});
