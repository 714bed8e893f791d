// All the state of a world. `hash` and `save` read this, so whatever is not here must follow from it. A save adds only
// the grid's baseline, on which no tick depends.
//
// To add state:
// - a field of a part's `state`: nothing to do;
// - a trait of a unit, or a field of an order: its definition in `shared` is enough;
// - any other field of a unit or a task: nothing to do, unless it is a record that changes in place (see freeze.ts);
// - a column of `Bodies`: name it in `MOTION_COLUMNS`;
// - a new part: give it a `state` of plain data, and name it in `plainParts`.
// If it is used as an index or a size, say in check-detail.ts what it may be. If a user can read or set it, it also
// belongs in format.ts. tests/saves/complete.test.ts names any field that a save loses.
import type { Rect } from "../../../shared/space.js";
import { CLOSED, OPENED } from "../../grid/change-log.js";
import { MOTION_COLUMNS } from "../bodies/bodies.js";
import type { Group } from "../formation/groups.js";
import { copyIdBlocks } from "../id-blocks.js";
import type { Parts } from "../parts.js";

/** The parts whose `state` is stored, and put back, just as it is. */
export const plainParts = ({
  pathChecks,
  flickers,
  shortCuts,
  detours,
  evictions,
  facings,
  history,
  knowledge,
}: Parts) => ({
  pathChecks,
  flickers,
  shortCuts,
  detours,
  evictions,
  facings,
  ...(history && { history }),
  ...(knowledge && {
    verdicts: knowledge.verdicts,
    sightings: knowledge.sightings,
    pursuits: knowledge.pursuits,
    accounts: knowledge.accounts,
  }),
});

export const COLUMNS = [...MOTION_COLUMNS, "target" as const];
type Columns = Record<(typeof COLUMNS)[number], Float64Array | Int32Array | Uint8Array>;

export type State = ReturnType<typeof stateOf>;

/** It refers to the live records, so it holds only until the world next changes. See freeze.ts. */
export function stateOf(parts: Parts) {
  const { terrain, roster, requests, events, gatherings } = parts;
  const { bodies } = roster;
  const { wallsBeneath } = terrain.structures.state;
  const ids = [...roster.byId.keys()];
  terrain.catchUp();
  return {
    outline: {
      rules: parts.rules,
      grid: parts.grid.toData(),
      tick: parts.clock.tick,
      ...parts.counters,
      lastStructure: terrain.structures.state.lastId,
      structures: terrain.structures.list(),
      ...(wallsBeneath.size > 0 && { wallsBeneath: [...wallsBeneath] }),
      ...(parts.alliances.pairs.length > 0 && { allies: parts.alliances.pairs }),
      ...(parts.idBlocks && { idBlocks: copyIdBlocks(parts.idBlocks) }),
      ...(ids.some((id, index) => id < ids[index - 1]) && { oldestFirst: ids }),
    },
    units: roster.inSlot,
    motion: Object.fromEntries(
      COLUMNS.map((name) => [name, bodies[name].subarray(0, bodies.end)]),
    ) as Columns,
    // These three refer to routes, orders and groups, which are shared and so are stored by number.
    tickets: Array.from(requests.state.tickets.values(), (ticket) => ({ ...ticket })),
    dropped: events.state.dropped.map((dropped) => ({ ...dropped, orders: dropped.orders.slice() })),
    recentGroups: [...parts.groups.recent],
    /** The groups as they were, if the world has gone on since. */
    formerGroups: new Map<Group, Group>(),
    plain: {
      parts: Object.fromEntries(Object.entries(plainParts(parts)).map(([name, { state }]) => [name, state])),
      hasRelations: bodies.hasRelations,
      releases: roster.releases,
      spent: Object.values(parts.budgets).map(({ spent }) => spent),
      // Only the hash ever has any, because a save first gives them all.
      pending: parts.dispatcher.pending,
      changes: terrain.changes.state,
      oldWalls: oldWallsOf(parts),
      gateTeams: terrain.structures.state.gateTeams,
      atLinks: parts.navigator.atLinks,
      requests: { ...requests.state, tickets: undefined },
      events: { ...events.state, dropped: undefined },
      lastGathering: gatherings.lastId,
      gatherings: Array.from(gatherings.all.values(), ({ state }) => state),
    },
  };
}

/** The walls as of the last step, round the edits since. Everywhere else they are the grid's. */
function oldWallsOf({ grid, terrain }: Parts): { area: Rect; cells: Uint8Array } | undefined {
  const edits = terrain.changes.state.pending.filter(({ effects }) => effects & (CLOSED | OPENED));
  if (edits.length === 0) return undefined;
  const x = Math.min(...edits.map((edit) => edit.x));
  const y = Math.min(...edits.map((edit) => edit.y));
  const width = Math.max(...edits.map((edit) => edit.x + edit.width)) - x;
  const height = Math.max(...edits.map((edit) => edit.y + edit.height)) - y;
  const area = { x, y, width, height };
  return { area, cells: grid.readCells(area, [terrain.changes.oldWalls]) };
}
