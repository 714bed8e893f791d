// What a large battle costs beside the release, and how well small scenes of units that meet turn out.
import { Grid, type Point, World } from "../../dist/server/index.js";
import { block } from "../simulation/scenes.js";
import { apart } from "../support/watched-world.js";
import { inEachBuild, meanTicks } from "./builds.js";
import { phaseSection, timePhases } from "./phases.js";
import { EARLIER, figure, section, times } from "./search-kit.js";

const RANGE = 1.5;
const SIGHT = 8;
const TICKS_PER_THOUGHT = 10;

/** Two blocks that face each other across `gap` cells. */
function armies(world: World, columns: number, rows: number, gap: number) {
  const left = (world.grid.width - gap) / 2 - 1.25 * columns;
  return [left, (world.grid.width + gap) / 2].map((x, side) =>
    block(x, (world.grid.height - 1.25 * rows) / 2, columns, rows, 1.25).map((start) =>
      world.spawn({ ...start, team: `team ${side}` }),
    ),
  );
}

/** Twice a second, each unit follows the nearest enemy within sight. Returns this tick's new orders, not yet given. */
function attackers(world: World, ids: number[], sight: number) {
  const targets = new Map<number, number>();
  return () =>
    ids.flatMap((id) => {
      if ((id + world.tick) % TICKS_PER_THOUGHT !== 0) return [];
      const [enemy] = world.unitsWithin(world.unit(id), sight, { enemiesOf: id });
      if (!enemy || targets.get(id) === enemy) return [];
      targets.set(id, enemy);
      return [() => world.follow([id], enemy, { range: RANGE })];
    });
}

/** 5,000 against 5,000 in `columns` ranks. */
function largeBattle(columns: number) {
  const rows = 5000 / columns;
  const scenes = inEachBuild(new Grid(512, Math.ceil(1.25 * rows) + 8), (library, grid) => {
    const world = new library.World(grid);
    for (const [side, ids] of armies(world, columns, rows, 6).entries())
      for (const id of ids)
        world.move([id], { x: world.unit(id).x + (side ? -170 : 170), y: world.unit(id).y });
    const think = attackers(world, world.unitIds(), SIGHT);
    const tick = () => {
      const orders = think();
      return () => orders.map((give) => give()) && world.step();
    };
    return { world, tick };
  });
  meanTicks(scenes, 60, 0);
  const meanPhases = timePhases(scenes[0].world);
  const [ms, before] = meanTicks(scenes, 0, 300);
  const engaged = scenes.map(({ world }) =>
    figure(
      world.unitIds().filter((id) => world.unitsWithin(world.unit(id), RANGE, { enemiesOf: id })[0]).length,
    ),
  );
  return {
    name: `${columns} ranks of ${rows}`,
    figures: [ms, before, times(ms / before), engaged.join("; ")],
    phases: meanPhases(),
  };
}

function skirmish() {
  const world = new World(new Grid(60, 40));
  const ids = armies(world, 5, 6, 20).flat();
  const think = attackers(world, ids, 100);
  let [overlap, inRange] = [0, 0];
  for (let sinceContact = 0; sinceContact <= 60; sinceContact += Math.sign(inRange)) {
    for (const give of think()) give();
    world.step();
    const gaps = ids.map((id) => {
      const [enemy] = world.unitsWithin(world.unit(id), 100, { enemiesOf: id });
      return apart(world.unit(id), world.unit(enemy));
    });
    overlap = Math.max(overlap, 0.8 - Math.min(...gaps));
    inRange = gaps.filter((gap) => gap <= RANGE).length;
  }
  return [
    ["30 against 30: in range 3 s after contact", inRange, "48"],
    ["30 against 30: deepest overlap", overlap.toFixed(3), "0.05"],
  ];
}

function runOut(world: World, outcomes: number, onTick = () => {}) {
  for (let left = outcomes; left > 0; onTick()) left -= world.step().length;
  return world.tick;
}

function blockade() {
  const world = new World(new Grid(60, 21));
  const posts = block(30, 0, 1, 21);
  const line = posts.map((post) => world.spawn({ ...post, team: "red" }));
  const army = block(20, 8, 5, 6).map((start) => world.spawn({ ...start, team: "blue" }));
  world.move(army, { x: 50, y: 10 });
  runOut(world, army.length);
  const moved = Math.max(...line.map((id, index) => apart(world.unit(id), posts[index])));
  const crossed = army.filter((id) => world.unit(id).x > 30.5).length;
  return [["30 at an idle line: crossed; line moved", `${crossed}; ${figure(moved)}`, "0; 0.1"]];
}

function doors(width: number) {
  const [two, one] = [[19, 29], [19]].map((tops) => {
    const isWall = (x: number, y: number) => x === 35 && !tops.some((top) => y >= top && y < top + width);
    const world = new World(Grid.from(70, 50, isWall));
    const crowd = Array.from({ length: 200 }, () => world.spawn({ x: 22, y: 23 }));
    world.move(crowd, { x: 50, y: 23 });
    return runOut(world, crowd.length);
  });
  return [`200 units: two doors against one, ${width} wide`, times(two / one), "0.7×"];
}

function formation() {
  const world = new World(Grid.from(120, 52, (x, y) => x === 65 && (y < 25 || y > 26)));
  const ids = block(16, 22, 4, 6, 1.3).map((start, index) =>
    world.spawn({ ...start, speed: [2, 3, 5][index % 3] }),
  );
  const shape = () => {
    const units = ids.map((id) => world.unit(id));
    const middle = (axis: keyof Point) => units.reduce((sum, unit) => sum + unit[axis], 0) / units.length;
    return units.map(({ x, y }) => ({ x: x - middle("x"), y: y - middle("y") }));
  };
  const spots = shape();
  let [inTheOpen, ticksOutAfterGate] = [0, 0];
  world.move(ids, { x: 105, y: 25.75 }, { formation: "keep" });
  runOut(world, ids.length, () => {
    const strain = Math.max(...shape().map((offset, index) => apart(offset, spots[index])));
    const xs = ids.map((id) => world.unit(id).x);
    if (Math.max(...xs) < 55) inTheOpen = Math.max(inTheOpen, strain);
    if (Math.min(...xs) > 66 && strain > 1) ticksOutAfterGate++;
  });
  return [
    ["24 in formation: cells from their spots", inTheOpen.toFixed(2), "1"],
    ["24 in formation: seconds to form after a gate", ticksOutAfterGate / 20, "5"],
  ];
}

export function run() {
  const battles = [50, 10].map(largeBattle);
  return [
    section(
      "5,000 against 5,000",
      `Mean CPU time over 15 s of a tick and its orders. Twice a second, each unit follows the nearest enemy within ${SIGHT} cells; the rest march on. Target: half the ${EARLIER.name}'s.`,
      ["Each army", "ms a tick", EARLIER.name, "Ratio", `In range at the end; ${EARLIER.name}`],
      battles.map(({ name, figures }) => [name, ...figures]),
    ),
    phaseSection(
      "A battle's tick, by phase",
      Object.fromEntries(battles.map(({ name, phases }) => [name, phases])),
    ),
    section(
      "Units that meet",
      "These scenes give the same result on every machine.",
      ["Scene", "Result", "Target"],
      [...blockade(), ...skirmish(), doors(1), doors(2), ...formation()],
    ),
  ].join("\n");
}
