import type { NavUnit, PlayerInfo } from "../../index.js";
import type { Board } from "../board.js";
import type { Players } from "../session/connection.js";

/** Steps of this many degrees keep any number of hues apart. */
const GOLDEN_ANGLE = 137.508;
const FIRST_HUE = 205;

/** Whose units an onlooker sees. */
export interface Sides {
  players: Players;
  /** A unit's key in `players`. */
  of(unit: NavUnit): string;
}

/** For the ready-made room, which lists its players by owner. */
export const listedSides = (players: Players): Sides => ({ players, of: ({ owner }) => owner });

/** Where there is no list of players, each team or owner is listed when its first unit is seen. */
export function discoveredSides(board: Board, names?: ReadonlyMap<string, string>): Sides {
  const players = new Map<string, PlayerInfo>();
  const of = ({ team, owner }: NavUnit): string => team || owner || " ";
  const list = (unit: NavUnit): void => {
    const side = of(unit);
    if (players.has(side)) return;
    const color = `hsl(${FIRST_HUE + players.size * GOLDEN_ANGLE} 92% 64%)`;
    players.set(side, { name: names?.get(side) ?? (side.trim() || "No owner"), color, connected: true });
  };
  board.on("add", list);
  board.on("data", list);
  return { players, of };
}
