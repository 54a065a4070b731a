import { configDefaults, defineConfig } from "vitest/config";

const SLOW = "**/*.slow.test.ts";

const common = {
  setupFiles: ["harness/properties/setup.ts"],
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
    projects: [
      { test: { ...common, name: "quick", exclude: [...configDefaults.exclude, SLOW] } },
      { test: { ...common, name: "slow", include: [SLOW] } },
    ],
  },
});
