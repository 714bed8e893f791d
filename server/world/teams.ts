// What follows from a change in whom a team counts as a friend, or in which gates it may pass.
import { CLOSED, OPENED } from "../grid/change-log.js";
import type { Parts } from "./parts.js";
import { refit } from "./units.js";

export function ally(parts: Parts, team: string, other: string, isOn: boolean): void {
  const { alliances, roster, terrain, places } = parts;
  if (!alliances.set(team, other, isOn)) return;
  roster.setAllied(team, other, isOn);
  places.forget();
  terrain.catchUp();
  const gates = terrain.structures.list().filter((it) => it.gate && (it.team === team || it.team === other));
  for (const gate of gates) terrain.changes.noteForTeams(gate, isOn ? OPENED : CLOSED);
  terrain.gatesChanged([team, other]);
  refitTeams(parts, [team, other]);
}

/** For teams that may have come to need a grid of their own, or to need it no more. */
export function refitTeams(parts: Parts, teams: string[]): void {
  const names = new Set<string | undefined>(teams);
  refit(
    parts,
    parts.roster.inSlot.filter(({ traits }) => names.has(traits.team)),
  );
}
