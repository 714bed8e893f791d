// What players may ask of the ready-made room, beside what the plugin takes. A handler throws to refuse.

import { checkBoolean, checkInteger } from "../../../shared/checks.js";
import type { WorldRoomClientMessages } from "../../../shared/protocol.js";
import { MAX_GRID_SIDE, type Point } from "../../../shared/space.js";
import { type Body, readPoint } from "../../room/inbound/requests.js";
import { CELLS_PER_EDIT } from "../../room/limits.js";
import type { World } from "../../world/world.js";
import { cleanName } from "./players.js";
import { MAX_SPAWN_COUNT, type Seat } from "./seats.js";
import type { Spawner } from "./spawner.js";
import type { Setup } from "./world-settings.js";

/** A request costs the same however few units it asks for, up to this many. */
const LEAST_SPAWN_COST = 100;
/** In edits. A link outdates more of the search's tables than a wall does. */
const LINK_COST = 40;
/** Each link slows the searches of the whole room a little. */
const MAX_PLAYER_LINKS = 256;
const MAX_STRUCTURES = 1024;

export interface RequestContext {
  seat: Seat;
  world: World;
  setup: Setup;
  spawner: Spawner;
  spawn(count: number, near?: Point): Promise<void>;
  rename(name: string): void;
  place: World["place"];
}

type Handler = (body: Body, context: RequestContext) => void | Promise<void>;

export const REQUESTS: Record<keyof WorldRoomClientMessages, Handler> = {
  "nav:spawn": (body, { seat, spawn }) => {
    const count = checkInteger("count", body.count, 1, MAX_SPAWN_COUNT);
    const near = body.x === undefined && body.y === undefined ? undefined : readPoint(body);
    if (!seat.spawnBucket.take(Math.max(count, LEAST_SPAWN_COST)))
      throw new RangeError("too many new units a second");
    return spawn(count, near);
  },
  "nav:rename": (body, { rename }) => {
    const name = cleanName(body.name);
    if (!name) throw new TypeError("name must be some text");
    rename(name);
  },
  "nav:link": ({ from, to, oneWay, durationMs }, context) => {
    const { grid } = context.world;
    payForEdit(context, LINK_COST);
    if (grid.links().length >= context.setup.map.grid.links().length + MAX_PLAYER_LINKS)
      throw new RangeError(`players may add at most ${MAX_PLAYER_LINKS} links to a map`);
    grid.link(from, to, { oneWay, durationMs });
  },
  "nav:unlink": ({ link }, context) => {
    payForEdit(context, LINK_COST);
    context.world.grid.unlink(checkInteger("link", link, 1, Number.MAX_SAFE_INTEGER));
  },
  "nav:place": ({ x, y, width = 1, height = 1, gate = false }, context) => {
    const { world, setup, seat, spawner } = context;
    const { maxCellsPerEdit } = setup.limits;
    const cells =
      checkInteger("width", width, 1, MAX_GRID_SIDE) * checkInteger("height", height, 1, MAX_GRID_SIDE);
    if (cells > maxCellsPerEdit)
      throw new RangeError(`a structure may cover at most ${maxCellsPerEdit} cells`);
    payForEdit(context, Math.ceil(cells / CELLS_PER_EDIT));
    const team = seat.player.team || (checkBoolean("gate", gate) ? seat.owner : undefined);
    if (world.structures().length >= MAX_STRUCTURES)
      throw new RangeError(`a room holds at most ${MAX_STRUCTURES} structures`);
    // A gate belongs in a wall, so it may be built on one.
    const { reason } = context.place({ x, y, width, height }, { gate, team, displace: gate });
    if (reason) throw new Error(reason);
    if (!team || seat.player.team) return;
    // Only a team passes a gate, so a player who has none becomes one.
    seat.player.team = team;
    spawner.setTeam(seat.owner, team);
  },
  "nav:demolish": ({ structure }, context) => {
    const id = checkInteger("structure", structure, 0, Number.MAX_SAFE_INTEGER);
    const { width = 1, height = 1 } = context.world.structures().find((each) => each.id === id) ?? {};
    payForEdit(context, Math.ceil((width * height) / CELLS_PER_EDIT));
    context.world.demolish(id);
  },
};

function payForEdit({ seat, setup }: RequestContext, cost: number): void {
  if (!setup.edits) throw new Error("this room does not allow edits");
  if (!seat.editBucket.take(cost)) throw new RangeError("too many edits a second");
}
