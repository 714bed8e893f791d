import { expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { block } from "../simulation/scenes.js";
import { battle, spawnArmies } from "../support/battle.js";
import { WatchedWorld } from "../support/watched-world.js";

// A follower's own steps can change which enemy is nearest, or what seems to be in its way.
test.each([
  { directions: 8, range: 1, columns: 7, rows: 7, east: 45, offset: 3 },
  { directions: 8, range: 4, columns: 8, rows: 6, east: 43, offset: 1 },
  { directions: 4, range: 1, columns: 5, rows: 6, east: 41, offset: 2 },
  { directions: 4, range: 2.5, columns: 7, rows: 7, east: 45, offset: 0 },
  { directions: 4, range: 1, columns: 5, rows: 6, east: 44, offset: 1 },
  { directions: 4, range: 1.5, columns: 5, rows: 6, east: 44, offset: 1 },
  { directions: 4, range: 1.5, columns: 5, rows: 6, east: 44, offset: 4 },
  { directions: 4, range: 4, columns: 5, rows: 6, east: 44, offset: 3 },
  { directions: 4, range: 6, columns: 5, rows: 6, east: 44, offset: 5 },
])(
  "armies that keep picking the nearest enemy come to rest: %o",
  ({ directions, range, columns, rows, east, offset }) => {
    const watched = new WatchedWorld(new Grid(64, 64, { directions }));
    const ids = spawnArmies(watched, [block(14, 26, columns, rows), block(east, 26 + offset, columns, rows)]);
    const { retarget } = battle(watched, ids, range);
    while (watched.world.tick < 1400) {
      retarget();
      watched.run(10);
    }
    expect(watched.lastMovedAt).toBeLessThan(1200);
  },
);
