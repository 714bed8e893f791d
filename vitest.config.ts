import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "slow" ? "tests/**/*.slow.ts" : "tests/**/*.test.ts"],
    // Many tests start servers, workers or a browser, which is slow on a small shared machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
}));
