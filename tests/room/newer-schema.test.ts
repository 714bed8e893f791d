import { $changes } from "@colyseus/schema";
import { expect, onTestFinished, test } from "vitest";
import { checkPackages } from "../../server/room/colyseus-compat/members.js";
import { fill, oneUnit, useServer } from "./harness.js";

useServer();

/** As from schema 5.0.41: the counts are private, and `refCount` copies them. Gives the number of reads by others. */
function imitateSnapshots(root, holder) {
  const counts = root.refCount;
  const seen = { reads: 0 };
  delete root.refCount;
  Object.defineProperty(holder, "refCount", {
    configurable: true,
    get() {
      if (!new Error().stack.split("\n")[2].includes("@colyseus/schema")) seen.reads++;
      return counts;
    },
  });
  onTestFinished(() => void delete Object.getPrototypeOf(root).refCount);
  return seen;
}

test.each(["prototype", "instance"])("a refCount that is a getter of the %s is never read", async (where) => {
  const { room, world, player, unit } = await oneUnit();
  const { root } = room.state[$changes];
  const units = fill(world, 100);
  await room.tick(player);
  const seen = imitateSnapshots(root, where === "instance" ? root : Object.getPrototypeOf(root));
  for (const id of units) world.despawn(id);
  await room.tick(player);
  checkPackages();
  expect([seen.reads, player.seenIds]).toEqual([0, [unit]]);
});
