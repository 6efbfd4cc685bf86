import { defineConfig } from "vitest/config";

// Timeouts only catch hangs. No test measures speed.
const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      // These tests mock nothing, so a worker can load the engine and its parsers once for all of them.
      { test: { ...timeouts, name: "rules", include: ["test/rules/**/*.test.ts"], isolate: false } },
      {
        test: {
          ...timeouts,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/rules/**", "test/integration/**"],
        },
      },
      { test: { ...timeouts, name: "integration", include: ["test/integration/**/*.test.ts"] } },
    ],
  },
});
