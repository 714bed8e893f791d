import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

// Many tests start servers, workers or a browser, which is slow on a small shared machine.
const limits = { testTimeout: 60_000, hookTimeout: 60_000, maxWorkers: 2 };

/** The files that play scenes in a `WatchedWorld`. */
const scenes = ["tests/world", "tests/simulation"]
  .flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`))
  // These have late answers already.
  .filter((file) => !/chaos|tick-lengths|liveness/.test(file))
  .filter(
    (file) => file.endsWith(".test.ts") && /support\/scene\.js|WatchedWorld/.test(readFileSync(file, "utf8")),
  );

const slow = { name: "slow", include: ["tests/**/*.slow.ts"] };
/** Those scenes again, with searches answered late and out of order. `GRIDMARCH_LATE` is the seed. */
const late = {
  name: "late",
  include: scenes,
  setupFiles: ["tests/support/late-setup.ts"],
  env: { GRIDMARCH_LATE: process.env.GRIDMARCH_LATE ?? "1" },
};

export default defineConfig(({ mode }) => ({
  test:
    mode === "slow"
      ? { ...limits, projects: [slow, late].map((project) => ({ test: { ...limits, ...project } })) }
      : { ...limits, include: ["tests/**/*.test.ts"] },
}));
