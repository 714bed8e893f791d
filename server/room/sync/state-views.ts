import { StateView } from "@colyseus/schema";
import { showEmptyUnits } from "../colyseus-compat/encoder.js";
import type { Session } from "../session.js";
import type { Interest } from "./interest.js";
import type { SchemaUnits } from "./schema-units.js";
import type { NavState } from "./state.js";

/** Puts into each schema client's `StateView` the units that it is shown, and touches nothing else in the view. */
export class StateViews {
  /** For each view, the clients that it served in the last patch. */
  private lastSharers = new Map<StateView, Session[]>();

  constructor(
    private readonly state: NavState,
    private readonly schema: SchemaUnits,
    private readonly interest: Interest,
  ) {}

  update(live: Session[]): void {
    const { interest } = this;
    // A host may give a team one view, which then shows what any of its members sees.
    const sharersOf = new Map<StateView, Session[]>();
    for (const session of live)
      sharersOf.set(viewOf(session), [...(sharersOf.get(viewOf(session)) ?? []), session]);
    for (const [view, sharers] of sharersOf) {
      const viewers = [...new Set(sharers.map((session) => interest.viewerOf(session)))];
      const last = this.lastSharers.get(view);
      // The host may have emptied an iterable view with `clear()`, which leaves no trace.
      const isAsLeft =
        !view.iterable &&
        last?.length === sharers.length &&
        last.every((session, i) => session === sharers[i]);
      const handles = isAsLeft
        ? viewers.flatMap(({ entered, left }) => entered.concat(left))
        : this.allHandles();
      this.choose(view, handles, (handle) => viewers.some((viewer) => interest.shows(viewer, handle)));
    }
    this.lastSharers = sharersOf;
  }

  beforeFullState(
    session: Session,
    live: Session[],
    wants: (session: Session, handle: number) => boolean,
  ): void {
    const view = viewOf(session);
    showEmptyUnits(view, this.state);
    const sharers = live.filter(({ client }) => client.view === view);
    this.choose(view, this.allHandles(), (handle) => sharers.some((sharer) => wants(sharer, handle)));
    // The full state covers these, and the next patch would send every unit again.
    if (sharers.length === 1) view.changes.clear();
    // What enters and leaves counts from the last patch, not from now, so the next patch must look at every unit.
    this.lastSharers.delete(view);
  }

  private allHandles(): number[] {
    return this.interest.inOrder(
      [...this.schema.entries.keys()].filter((handle) => this.schema.entries[handle]),
    );
  }

  private choose(view: StateView, handles: Iterable<number>, isShown: (handle: number) => boolean): void {
    const { entries } = this.schema;
    for (const handle of handles) {
      const entry = entries[handle];
      if (!entry || isShown(handle) === view.has(entry)) continue;
      if (view.has(entry)) view.remove(entry);
      else view.add(entry);
    }
  }
}

function viewOf({ client }: Session): StateView {
  client.view ??= new StateView();
  return client.view;
}
