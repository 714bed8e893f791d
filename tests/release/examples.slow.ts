import { cpSync } from "node:fs";
import { join } from "node:path";
import { folderInProject, node, release, test, typeErrors } from "./support.js";

function releasedExamples(onFinished: Parameters<typeof folderInProject>[0]) {
  const folder = folderInProject(onFinished);
  cpSync(join(release().folder, "examples"), folder, { recursive: true });
  return folder;
}

test.concurrent.for([
  ["combat", /rejected.*Blue guards the gap: arrived, arrived, arrived.* wins\./s],
  ["tower-defence", /No tower at 10,6: That would block the way\..*After wave 2: [1-9] creeps shot/s],
] as const)("the release's example %s plays on today's package", async ([name, story], context) => {
  const script = join(releasedExamples(context.onTestFinished), name, "play.ts");
  context.expect(await node("--import", "tsx", script)).toMatch(story);
});

test.concurrent("the release's examples type-check against today's package", async (context) => {
  context.expect(await typeErrors(releasedExamples(context.onTestFinished))).toBe("");
});
