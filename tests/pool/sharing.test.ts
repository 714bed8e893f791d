import { expect, test } from "vitest";
import { ClassGrid } from "../../server/grid/class-grid.js";
import { Grid } from "../../server/grid/grid.js";
import { GridFeed } from "../../server/pool/grid-feed.js";
import { Replicas } from "../../server/pool/replicas.js";
import { tablesOf } from "../../server/search/tables.js";

test("rooms on one map share a worker's copy until one edits it, and then only the edit is sent", () => {
  const feed = new GridFeed();
  const replicas = new Replicas();
  const send = (id, grid) => {
    const message = feed.update(id, grid);
    if (message) replicas.apply(message);
    return message;
  };
  const map = new Grid(50, 50);
  const room = map.clone();
  expect([send(1, map)?.type, send(2, room)?.type, send(2, room)]).toEqual(["load", "share", undefined]);
  expect(replicas.get(2).content).toBe(replicas.get(1).content);

  room.edit({ x: 3, y: 4, blocked: true });
  expect(send(2, room)).toMatchObject({ patches: [{ area: { x: 3, y: 4, width: 1, height: 1 } }] });
  expect([1, 2].map((id) => replicas.get(id).content.finder.grid.isBlocked(3, 4))).toEqual([false, true]);
});

test("rooms that edit their class grids before any search still share the worker's landmarks", () => {
  const feed = new GridFeed();
  const replicas = new Replicas();
  const map = Grid.from(60, 60, (x) => ({ terrain: x < 9 ? "mud" : "ground" }));
  const ruleFor = (kind) => ({ cost: kind === "mud" ? 5 : 0, forbidden: false });
  const rooms = [1, 2].map((id) => {
    const room = map.clone();
    room.edit({ x: id, y: 4, blocked: true });
    const { grid } = new ClassGrid(room, { ruleFor });
    for (const message of [feed.update(0, grid.origin), feed.update(id, grid)])
      if (message) replicas.apply(message);
    return replicas.get(id).content.finder.grid;
  });
  while (replicas.improve());
  const [first, second] = rooms.map((grid) => tablesOf(grid).landmarks.usable);
  expect(first.filter((costs, slot) => costs && costs === second[slot])).toHaveLength(16);
  expect(rooms.map((grid) => [grid.isBlocked(1, 4), grid.penaltyAt(0, 0)])).toEqual([
    [true, 5],
    [false, 5],
  ]);
});
