import { describe, expect, test, vi } from "vitest";
import { NavClient } from "../../client/index.js";
import { hostRoomClass, oneUnit, reconnect, until, useServer } from "../room/harness.js";

useServer();

describe.each(["schema", "stream"])("with the %s, a NavClient that is made late", (sync) => {
  class Patient extends hostRoomClass({ sync }) {
    onDrop(client) {
      this.allowReconnection(client, 60);
    }
  }

  test.each(["a join", "a reload", "another's disposal"])("after %s has missed nothing", async (after) => {
    const warned = vi.spyOn(console, "warn");
    let { room, world, player, unit } = await oneUnit({}, Patient);
    const ready = async () => {
      const nav = new NavClient(player.room);
      await until(() => room.tick(player).then(() => nav.status === "connected"));
      return nav;
    };
    if (after !== "a join") (await ready()).dispose();
    if (after === "a reload") player = await reconnect(await player.drop());
    const other = world.spawn({ x: 9.5, y: 9.5, owner: "other" });
    world.grid.edit({ x: 5, y: 5, blocked: true });
    world.move([unit], { x: 4.5, y: 2.5 });
    await room.tickUntil(() => world.unit(unit).activity === "idle", player);

    const nav = await ready();
    expect([[...nav.units.keys()], nav.units.get(unit).x]).toEqual([[unit, other], expect.closeTo(4.5, 1)]);
    // The snapshot may be an earlier one, with the edits close behind it.
    await until(() => nav.grid.version === world.grid.version);
    expect([nav.owner, nav.grid.isBlocked(5, 5), warned.mock.calls]).toEqual([player.id, true, []]);
    nav.dispose();
  });
});
