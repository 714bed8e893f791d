import type { Point } from "../../shared/space.js";
import type { WatchedWorld } from "./watched-world.js";

/** A team for each list of starts. */
export function spawnArmies(watched: WatchedWorld, armies: Point[][]) {
  return armies.flatMap((starts, team) =>
    starts.map((start) => watched.spawn({ ...start, team: `team ${team}` })),
  );
}

/** `retarget` does what a game does: it sends each unit at its nearest enemy. */
export function battle({ world }: WatchedWorld, ids: number[], range: number) {
  const nearestEnemy = (id: number) => world.unitsWithin(world.unit(id), 100, { enemiesOf: id })[0];
  const targets = new Map<number, number>();
  function retarget() {
    for (const id of ids) {
      const nearest = nearestEnemy(id);
      if (targets.get(id) !== nearest) world.follow([id], nearest, { range });
      targets.set(id, nearest);
    }
  }
  return { nearestEnemy, retarget };
}
