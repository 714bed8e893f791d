import { expect } from "vitest";
import type { World } from "../../server/browser.js";

/** What every release must keep of a world, however it simulates. As JSON would give it back. */
export function meaningOf(world: World) {
  const { cells, ...grid } = world.grid.toData();
  const units = world.unitIds().map((id) => {
    const { x, y, heading, radius, owner, team, movementClass, mass, collides, flies, sight, data } =
      world.unit(id);
    const { speed, turnDistance, turnSpeed, stoppingDistance, paused } = world.unit(id);
    return {
      id,
      place: [x, y, Math.cos(heading), Math.sin(heading)].map((value) => Math.round(value * 1e4) / 1e4),
      traits: { radius, owner, team, movementClass, mass, collides, flies, sight, data, paused },
      gait: [speed, turnDistance, turnSpeed, stoppingDistance].join(" "),
      orders: world.ordersOf(id),
      isSteered: world.activityOf(id) === "steer",
    };
  });
  const { tick, options } = world;
  const meaning = { tick, options, grid, cells: btoa(String.fromCharCode(...cells)), units };
  return JSON.parse(JSON.stringify({ ...meaning, structures: world.structures() }));
}

/** Takes a step, and returns its outcomes: an order that is given again may end at once, but must then say so. */
export function expectMeaning(world: World, expected: ReturnType<typeof meaningOf>) {
  const found = meaningOf(world);
  const outcomes = world.step();
  const units = expected.units.map((unit, index) => ({
    ...unit,
    orders: unit.orders.filter(
      ({ order }) =>
        found.units[index]?.orders.some((open) => open.order === order) ||
        !outcomes.some((ended) => ended.unit === unit.id && ended.order === order),
    ),
  }));
  expect(found).toEqual({ ...expected, options: { historyMs: 0, opaque: [], ...expected.options }, units });
  return outcomes;
}
