import { StateView } from "@colyseus/schema";
import type { Rect } from "../../shared/space.js";
import type { MoveLog } from "../world/move-log.js";
import { showEmptyUnits } from "./guards/encoder.js";
import type { HookRunner } from "./hooks.js";
import type { Settings } from "./options.js";
import type { Session } from "./session.js";
import type { NavState } from "./state.js";
import type { SyncedUnit, SyncedUnits } from "./synced-units.js";

/** Viewports are matched against tiles of 4×4 cells, so a unit is looked at again only when it changes tile. */
const TILE_SHIFT = 2;
/** Cells around a viewport, so that a unit is known before it walks into the picture. */
const VIEWPORT_MARGIN = 2;

const tileOf = (coordinate: number): number => coordinate >> TILE_SHIFT;

/** A unit that is on another tile than at the last patch. */
interface Crossing {
  unit: SyncedUnit;
  fromColumn: number;
  fromRow: number;
  column: number;
  row: number;
}

function isNear(viewport: Rect, column: number, row: number, radius: number): boolean {
  const margin = VIEWPORT_MARGIN + radius;
  return (
    column >= tileOf(viewport.x - margin) &&
    column <= tileOf(viewport.x + viewport.width + margin) &&
    row >= tileOf(viewport.y - margin) &&
    row <= tileOf(viewport.y + viewport.height + margin)
  );
}

function crossesEdge(viewport: Rect, { unit, fromColumn, fromRow, column, row }: Crossing): boolean {
  return isNear(viewport, fromColumn, fromRow, unit.radius) !== isNear(viewport, column, row, unit.radius);
}

/** Puts into each client's `StateView` the units that it may see, and touches nothing else in the view. */
export class Visibility {
  /** Since the last patch, by id. */
  private readonly newcomers = new Set<number>();
  private readonly crossings = new Map<number, Crossing>();
  /** The view and the viewport for which each client's units were last chosen in full. */
  private readonly chosenFor = new WeakMap<Session, { view: StateView; viewport: Rect | undefined }>();

  constructor(
    private readonly state: NavState,
    private readonly units: SyncedUnits,
    private readonly settings: Settings,
    private readonly hooks: HookRunner,
  ) {}

  added(id: number): void {
    this.newcomers.add(id);
  }

  removed(id: number): void {
    this.newcomers.delete(id);
    this.crossings.delete(id);
  }

  /** Called before the units take their new positions. */
  moving({ count, id, handle, motion }: MoveLog): void {
    if (!this.settings.filterByViewport) return;
    const { lines } = this.units;
    for (let index = 0; index < count; index++) {
      const fromColumn = tileOf(lines.x(handle[index]));
      const fromRow = tileOf(lines.y(handle[index]));
      const column = tileOf(motion[4 * index]);
      const row = tileOf(motion[4 * index + 1]);
      if (column === fromColumn && row === fromRow) continue;
      const earlier = this.crossings.get(id[index]);
      if (earlier) Object.assign(earlier, { column, row });
      else this.crossings.set(id[index], { unit: this.unit(id[index]), fromColumn, fromRow, column, row });
    }
  }

  /** Whether the host's rule lets a client know of a unit, wherever its viewport is. */
  allows(session: Session, unit: SyncedUnit): boolean {
    const { canSee } = this.settings;
    return !canSee || unit.owner === session.owner || Boolean(this.hooks.call(canSee, session.client, unit));
  }

  beforePatch(live: Session[]): void {
    // A host may give a team one view, which then shows what any of its members sees.
    const viewers = new Map<StateView, Session[]>();
    for (const session of live) {
      const view = viewOf(session);
      viewers.set(view, [...(viewers.get(view) ?? []), session]);
    }
    const newcomers = Array.from(this.newcomers, (id) => this.unit(id));
    const crossings = [...this.crossings.values()];
    for (const [view, sessions] of viewers) {
      // The host may have emptied an iterable view with `clear()`, which leaves no trace.
      if (this.settings.canSee || view.iterable || sessions.some((session) => this.hasNewOutlook(session))) {
        this.choose(view, sessions, this.units.byId.values());
        continue;
      }
      const units = [...newcomers];
      for (const { viewport } of sessions) {
        for (const crossing of crossings)
          if (viewport && crossesEdge(viewport, crossing)) units.push(crossing.unit);
      }
      this.choose(view, sessions, units);
    }
    this.newcomers.clear();
    this.crossings.clear();
  }

  beforeFullState(session: Session, live: Session[]): void {
    const view = viewOf(session);
    showEmptyUnits(view, this.state);
    const sharers = live.filter(({ client }) => client.view === view);
    this.choose(view, sharers, this.units.byId.values());
    // The full state covers these, and the next patch would send every unit again.
    if (sharers.length === 1) view.changes.clear();
    // Crossings count from the last patch, not from now, so the next patch must look at every unit.
    this.chosenFor.delete(session);
  }

  private unit(id: number): SyncedUnit {
    return this.units.byId.get(id) as SyncedUnit;
  }

  private hasNewOutlook(session: Session): boolean {
    const last = this.chosenFor.get(session);
    return last?.view !== session.client.view || last?.viewport !== session.viewport;
  }

  private choose(view: StateView, sessions: Session[], units: Iterable<SyncedUnit>): void {
    for (const session of sessions) this.chosenFor.set(session, { view, viewport: session.viewport });
    for (const unit of units) {
      const isSeen = this.anySees(sessions, unit);
      if (isSeen === view.has(unit.entry)) continue;
      if (!isSeen) {
        view.remove(unit.entry);
        continue;
      }
      // An older line would give away where the unit was while it was hidden.
      if (this.settings.canSee) this.units.lines.forgetPast(unit.handle, this.state.tick);
      view.add(unit.entry);
    }
  }

  private anySees(sessions: Session[], unit: SyncedUnit): boolean {
    for (const session of sessions) {
      if (unit.owner === session.owner) return true;
      const { viewport } = session;
      if (viewport && !isNear(viewport, tileOf(unit.x), tileOf(unit.y), unit.radius)) continue;
      if (this.allows(session, unit)) return true;
    }
    return false;
  }
}

function viewOf({ client }: Session): StateView {
  client.view ??= new StateView();
  return client.view;
}
