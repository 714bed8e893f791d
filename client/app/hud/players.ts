import { areEnemies } from "../../../shared/alliances.js";
import type { Board } from "../board.js";
import type { View } from "../view.js";
import { byId, countOf, element, repeat, setText } from "./dom.js";

const REFRESH_MS = 500;

/** Lists the players with their units in sight. Pressing one looks at that player's units. */
export function mountPlayers(view: View, signal: AbortSignal): void {
  const { nav, players } = view;
  const rows = new Map<string, PlayerRow>();
  byId("players").replaceChildren();
  repeat(REFRESH_MS, signal, () => {
    const counts = new Map<string, number>();
    for (const unit of nav.units.values()) {
      const side = view.sideOf(unit);
      counts.set(side, (counts.get(side) ?? 0) + 1);
    }
    for (const [side, row] of rows) {
      if (players.has(side)) continue;
      row.item.remove();
      rows.delete(side);
    }
    players.forEach((player, side) => {
      const row = rows.get(side) ?? addRow(view, side);
      const count = counts.get(side) ?? 0;
      rows.set(side, row);
      setText(row.name, player.name);
      setText(row.note, side === nav.owner ? "you" : standingOf(player, nav));
      setText(row.count, count > 0 || side === nav.owner ? count.toLocaleString("en") : "unseen");
    });
    setText(byId("unit-count"), countOf(nav.units.size, "unit"));
  });
}

function standingOf(player: { connected: boolean; team?: string }, me: Board): string {
  if (!player.connected) return "away";
  if (areEnemies(me.alliances, player, me)) return "enemy";
  return player.team && me.team ? "ally" : "";
}

type PlayerRow = Record<"item" | "name" | "note" | "count", HTMLElement>;

function addRow(view: View, side: string): PlayerRow {
  const [swatch, note, count] = ["swatch", "note", "count"].map((className) => element("span", className));
  // `bdi` keeps a right-to-left name from reordering the rest of the row.
  const name = element("bdi", "name");
  swatch.style.background = view.colorOf(side);
  const button = element("button", "player", swatch, name, note, count);
  button.title = "Look at this player's units";
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => {
    const units = [...view.nav.units.values()].filter((unit) => view.sideOf(unit) === side);
    if (units.length > 0) view.lookAtUnits(units);
    else view.tell(`${name.textContent} has no units in sight: the server sends only those that you can see`);
  });
  const item = element("li", "", button);
  byId("players")[side === view.nav.owner ? "prepend" : "append"](item);
  return { item, name, note, count };
}
