import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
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
  },
});
