import { expect, test } from "vitest";
import { join } from "./players.js";
import { serveField } from "./servers.js";

test("a request with a player's key that no socket follows leaves the player connected", async () => {
  const { url } = await serveField();
  const options = { key: "secret" };
  const player = await join(url, "joinOrCreate", "world", options);
  const reply = await fetch(`${url}/matchmake/joinById/${player.room.roomId}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(options),
  });
  expect(reply.status).toBe(200);
  expect(await Promise.race([player.closed, player.walk()])).toBeUndefined();
});
