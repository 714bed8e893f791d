// A hero that one zombie sees is hunted by all those near it. A zombie with nobody to hunt roams.
import type { Point, UnitSnapshot, World } from "gridmarch";
import { HORDE } from "./rules.js";

const SIZE = 40;
const HUNTING_RANGE = 12;

export function raiseZombie(world: World, graves: readonly Point[]): void {
  if (world.unitIds(HORDE).length >= SIZE) return;
  const { x, y } = graves[Math.floor(Math.random() * graves.length)];
  world.spawn({ x, y, owner: HORDE, team: HORDE, movementClass: HORDE, radius: 0.3, speed: 2 });
}

export function hunt(world: World, heroes: readonly UnitSnapshot[]): void {
  const zombies = world.unitIds(HORDE).map((id) => world.unit(id));
  const hidden = heroes.filter((hero) => !zombies.some((zombie) => world.sightClear(zombie, hero)));
  const except = hidden.map(({ id }) => id);

  for (const zombie of zombies) {
    const [prey] = world.unitsWithin(zombie, HUNTING_RANGE, { enemiesOf: zombie.id, except });
    const [order] = world.plan(zombie.id).orders;
    if (prey === undefined) {
      if (order?.type !== "move") world.move([zombie.id], anywhereIn(world), { range: 1 });
    } else if (prey !== order?.target) {
      // The followers of one target share their searches, so each zombie can be given an order of its own.
      world.follow([zombie.id], prey);
    }
  }
}

function anywhereIn({ grid }: World): Point {
  return { x: Math.random() * grid.width, y: Math.random() * grid.height };
}
