// What one room costs the others: opening on a large map, a huge group's order, and tables for its classes.

import { ClassGrid } from "../../dist/server/grid/class-grid.js";
import { fittingGrid } from "../../dist/server/grid/clearance.js";
import { Grid } from "../../dist/server/grid/grid.js";
import { regionsOf } from "../../dist/server/grid/regions.js";
import { generateMap } from "../../dist/server/maps/generate.js";
import { PathPool } from "../../dist/server/pool/path-pool.js";
import { seededRandom } from "../../dist/shared/random.js";
import { collectGarbage } from "../../server/cli/collect-garbage.js";
import { section } from "./search-kit.js";

const ruleFor = (kind: string) => ({ cost: kind === "road" ? 0 : 3, forbidden: kind === "swamp" });

function milliseconds(work: () => unknown) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function openingTable() {
  const { grid: map } = generateMap({ width: 2048, height: 2048 });
  const rows = ["first", "second"].map((name) => {
    collectGarbage();
    let room = map;
    const open = () => {
      room = map.clone();
      regionsOf(room);
    };
    const steps = [
      open,
      () => regionsOf(fittingGrid(room, 2)),
      () => regionsOf(new ClassGrid(room, { ruleFor }).grid),
    ];
    return [name, ...steps.map(milliseconds)];
  });
  return section(
    "Opening a room on 2048²",
    "Main thread, regions included.",
    ["ms", "room", "new size", "new class"],
    rows,
  );
}

/** Corridors one cell wide, with one way between any two cells. */
function maze(side: number) {
  const random = seededRandom(1);
  const isOpen = new Uint8Array(side * side);
  for (const trail = [0]; trail.length > 0; ) {
    const cell = trail[trail.length - 1];
    isOpen[cell] = 1;
    const ways = [cell % side < side - 2 && 1, cell % side > 0 && -1, side, -side].filter(
      (way) => way && isOpen[cell + 2 * way] === 0,
    ) as number[];
    const way = ways[Math.floor(random() * ways.length)];
    if (way === undefined) trail.pop();
    else {
      isOpen[cell + way] = 1;
      trail.push(cell + 2 * way);
    }
  }
  return Grid.from(side, side, (x, y) => !isOpen[y * side + x]);
}

const residentMegabytes = () => process.memoryUsage.rss() / 1e6;

async function groupTable(pool: PathPool) {
  const [grid, small] = [maze(512), new Grid(20, 20)];
  await Promise.all([pool.prepare(grid), pool.prepare(small)]);
  const open = [...grid.blocked.keys()].filter((cell) => !grid.blocked[cell]);
  const starts = Int32Array.from({ length: 10_000 }, (_, member) => open[member * 13]);
  const before = residentMegabytes();
  const query = { starts, goal: { x: 510, y: 510 }, size: 1, range: 0, partial: false };
  const startedAt = performance.now();
  let [tookMs, longestWait, peak] = [0, 0, before];
  const answer = () => {
    tookMs = performance.now() - startedAt;
  };
  pool.openSession().submit({ grid, player: "", query, answer });
  while (tookMs === 0) {
    const askedAt = performance.now();
    await pool.find(small, { x: 0, y: 0 }, { x: 9, y: 9 });
    longestWait = Math.max(longestWait, performance.now() - askedAt);
    peak = Math.max(peak, residentMegabytes());
  }
  return section(
    "A group of 10,000 in a 512² maze",
    "Another room waits on the same worker. Targets: under 100 MB and 100 ms.",
    ["order, ms", "added, MB", "longest wait, ms"],
    [[tookMs, peak - before, longestWait]],
  );
}

async function classTable(pool: PathPool) {
  const { grid: map } = generateMap({ width: 1024, height: 1024 });
  const rooms: Grid[] = [];
  const names = ["first", "second", "third, edited"];
  const growth = [];
  while (rooms.length < names.length) {
    const before = residentMegabytes();
    const room = map.clone();
    if (rooms.length === 2) room.edit({ x: 500, y: 500, width: 9, blocked: true });
    rooms.push(new ClassGrid(room, { ruleFor }).grid);
    await pool.prepare(rooms[rooms.length - 1]);
    growth.push(Math.max(0, residentMegabytes() - before));
  }
  return section("Rooms with a class on one 1024² map", "MB added, with every table built.", names, [growth]);
}

export async function run() {
  const pool = new PathPool({ workers: 1 });
  const tables = [await groupTable(pool), await classTable(pool), openingTable()];
  await pool.close();
  return tables.join("\n");
}
