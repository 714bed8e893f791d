// What some scenarios do beside their steady orders.
import type { Rect } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import type { Bot } from "../clients/bot.js";
import { evenSchedule, pace, waitUntil } from "../pace.js";
import { LOST_AFTER_MS, mostVisitors, VISIT_MS } from "../settings.js";
import type { Driver } from "./driver.js";

const WALL_LENGTH = 6;
const WALLS_STANDING = 20;
const TRIES_TO_PLACE = 20;
const ORDERS_IN_A_VISIT = 30;

function isAllOpen(grid: Grid, { x, y, width, height }: Rect): boolean {
  for (let step = 0; step < width * height; step++) {
    if (grid.isBlocked(x + (step % width), y + Math.floor(step / width))) return false;
  }
  return true;
}

/** Builds short walls on open ground and removes the oldest, so the map keeps its character however long it runs. */
export async function editMaps({ swarm, recorder, settings, stop }: Driver): Promise<void> {
  const placeWall = (grid: Grid): Rect | undefined => {
    for (let attempt = 0; attempt < TRIES_TO_PLACE; attempt++) {
      const { x, y } = swarm.randomGoal();
      const length = 1 + Math.floor(swarm.random() * WALL_LENGTH);
      const [width, height] = swarm.random() < 0.5 ? [length, 1] : [1, length];
      const wall = { x: Math.floor(x), y: Math.floor(y), width, height };
      if (isAllOpen(grid, wall)) return wall;
    }
    return undefined;
  };
  const editRoom = (bot: Bot): Promise<number> => {
    const standing: Rect[] = [];
    return pace(evenSchedule(settings.editRate, settings.duration), stop, () => {
      const built = standing.length < WALLS_STANDING ? placeWall(bot.map.grid) : undefined;
      const wall = built ?? standing.shift();
      if (!wall) return;
      if (built) standing.push(built);
      bot.send("nav:edit", { ...wall, blocked: wall === built });
      recorder.edits++;
    });
  };
  await Promise.all(swarm.leaders.map(editRoom));
}

/** Players join, give orders and go. One in four drops its connection, and one in five opens a room of its own. */
export async function sendVisitors(driver: Driver): Promise<void> {
  const { swarm, settings, stop } = driver;
  const visit = async (number: number): Promise<void> => {
    const bot = await swarm.join(number % 5 === 4 ? undefined : swarm.leaders[number % swarm.leaders.length]);
    if (!bot) return;
    const groupSize = Math.min(settings.groupSize, settings.units);
    const seconds = VISIT_MS / 1000;
    await pace(evenSchedule(ORDERS_IN_A_VISIT / seconds, seconds), stop, (dueAt) =>
      driver.order(bot, swarm.random() < 0.2 ? groupSize : 1, dueAt, driver.tallies),
    );
    await waitUntil(() => bot.unanswered === 0, LOST_AFTER_MS);
    await swarm.dismiss(bot, number % 4 !== 3);
  };
  const visits = new Set<Promise<unknown>>();
  let visitors = 0;
  const seconds = Math.max(settings.duration / 2, settings.duration - VISIT_MS / 1000);
  await pace(evenSchedule(settings.joinRate, seconds), stop, () => {
    if (visits.size >= mostVisitors(settings.joinRate)) return;
    const visiting: Promise<unknown> = visit(visitors++).then(() => visits.delete(visiting));
    visits.add(visiting);
  });
  await Promise.all(visits);
}
