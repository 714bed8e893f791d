import type { Game } from "../game.js";
import { byId, countOf, element, setText } from "./dom.js";

const REFRESH_MS = 500;

/** Lists the players with their units in sight. Pressing one looks at that player's units. */
export function mountPlayers(game: Game): void {
  const rows = new Map<string, PlayerRow>();
  const counts = new Map<string, number>();
  game.nav.on("add", ({ owner }) => counts.set(owner, (counts.get(owner) ?? 0) + 1));
  game.nav.on("remove", ({ owner }) => counts.set(owner, (counts.get(owner) ?? 0) - 1));

  const refresh = (): void => {
    for (const [owner, row] of rows) {
      if (game.players.has(owner)) continue;
      row.item.remove();
      rows.delete(owner);
    }
    game.players.forEach((player, owner) => {
      const row = rows.get(owner) ?? addRow(game, owner);
      rows.set(owner, row);
      setText(row.name, player.name);
      setText(row.note, owner === game.nav.owner ? "you" : player.connected ? "" : "away");
      setText(row.count, (counts.get(owner) ?? 0).toLocaleString("en"));
    });
    setText(byId("unit-count"), countOf(game.nav.units.size, "unit"));
  };
  refresh();
  setInterval(refresh, REFRESH_MS);
}

type PlayerRow = Record<"item" | "name" | "note" | "count", HTMLElement>;

function addRow(game: Game, owner: string): PlayerRow {
  const [swatch, note, count] = ["swatch", "note", "count"].map((className) => element("span", className));
  // `bdi` keeps a right-to-left name from reordering the rest of the row.
  const name = element("bdi", "name");
  swatch.style.background = game.colorOf(owner);
  const button = element("button", "player", swatch, name, note, count);
  button.title = "Look at this player's units";
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => {
    game.lookAtUnits([...game.nav.units.values()].filter((unit) => unit.owner === owner));
  });
  const item = element("li", "", button);
  byId("players")[owner === game.nav.owner ? "prepend" : "append"](item);
  return { item, name, note, count };
}
