import { expect, test } from "vitest";
import { codeBlocks } from "../support/manual.js";
import { installed, startIn } from "./support.js";

test("each browser game runs from a copy in the guide's project, as recipes.md says", async () => {
  const project = installed("games");
  const [install, copy, play] = codeBlocks("recipes.md", "sh")[1].trim().split("\n");
  await project.run(`${install} && ${copy}`);
  for (const game of ["combat", "rpg", "skirmish"]) {
    const { url } = await startIn(project, `PORT=0 ${play.replace("combat", game)}`, /http:\S+\n/);
    expect(await (await fetch(`${url}/client.js`)).text()).toContain("joinOrResume");
    const seat = await fetch(`${url}/matchmake/joinOrCreate/game`, {
      method: "POST",
      headers: { authorization: "Bearer secret", "content-type": "application/json" },
      body: "{}",
    });
    expect(await seat.json()).toHaveProperty("roomId");
  }
});
