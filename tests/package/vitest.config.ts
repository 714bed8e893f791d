import { defineConfig } from "vitest/config";

// These checks install from the registry, so they are a step of their own: npm run test:package
export default defineConfig({
  test: {
    include: ["tests/package/*.check.ts"],
    globalSetup: "tests/package/pack.ts",
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
  },
});
