// The computer commands any side that has no player, by the same rules and at the same prices.
import type { Match } from "./match.js";
import { BASES, enemyOf, type Team } from "./rules.js";

const WAVE_SECONDS = 45;

/** Called every tick. */
export function playComputer(match: Match, team: Team): void {
  if (!match.every(1)) return;
  const { world, town, army } = match;
  const { exit, camp } = BASES[team];
  const workers = match.workersOf(team);
  for (const worker of workers) if (world.plan(worker).orders.length === 0) town.gather(team, worker);

  if (match.state[team].plans.size === 0) {
    if (town.sitesOf("barracks", team).length === 0)
      town.build(team, workers, "barracks", { x: camp.x - 1, y: camp.y - 9 });
    if (town.sitesOf("gate", team).length === 0) town.build(team, workers, "gate", exit);
  }

  if (match.every(WAVE_SECONDS)) {
    const fighters = world.unitIds(team).filter((id) => !workers.includes(id));
    const { x, y } = BASES[enemyOf(team)].hall;
    army.attackMove(fighters, { x: x + 1.5, y: y + 1.5 }, "box");
  }
}
