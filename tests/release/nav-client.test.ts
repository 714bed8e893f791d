import { Client } from "colyseus.js";
import { expect, onTestFinished } from "vitest";
import { eventually } from "../hosting/players.js";
import { serveOpenMap } from "../support/open-map.js";
import { release, test } from "./support.js";

test.for(["no", "yes"])(
  "the release's NavClient plays on today's server (viewports: %s)",
  async (filters) => {
    const { NavClient } = await release().load<typeof import("../../client/index.js")>("client/index.js");
    const server = await serveOpenMap(24, ["--units", "2", "--filter-by-viewport", filters]);
    onTestFinished(async () => void (await server.stop()));
    const streaming = await new Client(server.url).joinOrCreate("world", { sync: "stream" });
    const room = await new Client(server.url).joinOrCreate("world", { name: "Ada" });
    const nav = new NavClient(room);
    await nav.ready;
    nav.setViewport({ x: 0, y: 0, width: 24, height: 24 });
    await eventually(() => expect(nav.units.size).toBe(4));
    expect(nav.owner).toBe(room.sessionId);
    expect(room.state.players.get(nav.owner)).toMatchObject({ name: "Ada", connected: true });

    const unitsOf = (owner: string) => [...nav.units.values()].filter((unit) => unit.owner === owner);
    const [walker, other] = unitsOf(nav.owner);
    const [stranger] = unitsOf(streaming.sessionId);
    expect(await nav.hold([stranger.id])).toMatchObject([{ outcome: "rejected" }]);
    expect(await nav.edit({ x: 12, y: 12, blocked: true })).toEqual({ ok: true });
    expect(nav.grid.isBlocked(12, 12)).toBe(true);

    nav.update();
    const goal = { x: walker.x + (walker.x < 12 ? 4 : -4), y: walker.y };
    const routeEnds: unknown[] = [];
    room.onMessage("nav:routes", () => routeEnds.push(nav.routes.get(walker.id)?.points.slice(-2)));
    nav.watchRoutes([walker.id]);
    const [move, follow] = [nav.move([walker.id], goal), nav.follow([other.id], walker.id, { range: 2 })];
    expect(await move).toEqual([{ unit: walker.id, order: move.order, outcome: "arrived" }]);
    expect(routeEnds).toContainEqual([goal.x, goal.y]);
    await eventually(() => {
      nav.update();
      expect(Math.hypot(walker.x - goal.x, walker.y - goal.y)).toBeLessThan(0.3);
    });

    const patrol = nav.patrol([other.id], [goal, { x: 12, y: 6 }]);
    expect(await follow).toMatchObject([{ outcome: "superseded" }]);
    Object.assign(room.reconnection, { minUptime: 0 });
    const statuses: string[] = [];
    nav.on("status", (status) => statuses.push(status));
    room.connection.close(4010);
    await eventually(() => expect(statuses).toEqual(["reconnecting", "connected"]));
    expect(await nav.stop([other.id])).toEqual({ ok: true });
    expect(await patrol).toMatchObject([{ outcome: "cancelled" }]);

    expect(await nav.spawn(3)).toEqual({ ok: true });
    expect(unitsOf(nav.owner)).toHaveLength(5);
    const stats = new Promise((resolve) => room.onMessage("nav:stats", resolve));
    room.send("nav:watch-stats", { enabled: true });
    expect(await stats).toMatchObject({ units: 7, clients: 2, workers: 1 });
    await Promise.all([room.leave(), streaming.leave()]);
  },
);
