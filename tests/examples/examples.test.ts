import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { test } from "vitest";
import { PROJECT_ROOT } from "../support/server.js";

async function run(program: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(program, args, { cwd: PROJECT_ROOT, timeout: 55_000 });
  return stdout;
}

const play = (example: string) => run(process.execPath, "--import", "tsx", `examples/${example}/play.ts`);

test.concurrent("tower defence: a blockade is refused, and each creep is shot or takes a life", async ({
  expect,
}) => {
  const story = await play("tower-defence");
  expect(story.match(/No tower.*/g)).toEqual(["No tower at 10,6: That would block the way."]);
  const [, shot, lives] = story.match(/After wave 2: (\d+) creeps shot, (\d+) lives left/)?.map(Number) ?? [];
  expect(shot).toBeGreaterThan(0);
  expect(lives).toBeLessThan(20);
  expect(shot + (20 - lives)).toBe(3 + 6);
});

test.concurrent("the examples type-check against the built package", async ({ expect }) => {
  expect(await run("npx", "tsc", "-p", "examples").catch((error) => error.stdout || error)).toBe("");
});
