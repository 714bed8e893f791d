import { expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { GridFeed } from "../../server/pool/grid-feed.js";
import { Replicas } from "../../server/pool/replicas.js";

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
