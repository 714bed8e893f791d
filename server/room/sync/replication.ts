// How units reach clients. The world reports into a table; before each patch, interest management says who is shown
// what; then each unit travels as a straight line that is corrected only when it strays (dead reckoning), either in
// Colyseus's schema or in the binary stream.
//
// The schema suits any client, but with views it costs clients × changed units. The stream costs what it sends.
import type { Crossing } from "../../../shared/protocol.js";
import type { World } from "../../world/world.js";
import type { HookRunner } from "../hooks.js";
import { filters, hides, type Settings } from "../options.js";
import type { Session } from "../session.js";
import { Interest } from "./interest.js";
import { SchemaUnits } from "./schema-units.js";
import { isFiltered, type NavState } from "./state.js";
import { StateViews } from "./state-views.js";
import { UnitStream } from "./unit-stream.js";
import { type TrackedUnit, UnitTable } from "./unit-table.js";

export class Replication {
  readonly units: UnitTable;
  /** The patches since the world last had news. */
  quietPatches = 0;
  private readonly interest: Interest;
  /** These exist only while a client needs them; but a room that offers only the schema always has it. */
  private stream: UnitStream | undefined;
  private schema: SchemaUnits | undefined;
  private views: StateViews | undefined;
  private readonly clients = { schema: 0, stream: 0 };
  private crossings: Crossing[] = [];
  private currentTick = 0;

  constructor(
    world: World,
    private readonly state: NavState,
    private readonly settings: Settings,
    hooks: HookRunner,
  ) {
    this.tick = world.tick;
    state.tickMs = world.tickMs;
    this.units = new UnitTable(world);
    this.interest = new Interest(world, this.units, settings, hooks);
    if (settings.sync === "schema") this.startSchema();
  }

  /** The state's tick, which is too slow to read there for every unit. */
  get tick(): number {
    return this.currentTick;
  }

  set tick(tick: number) {
    this.state.tick = this.currentTick = tick;
  }

  /** An upper bound on the bytes that units take in the state. */
  get encodedBytes(): number {
    return this.schema?.encodedBytes ?? 0;
  }

  /** Whether a client may know of a unit. */
  sees(session: Session, id: number): boolean {
    const unit = this.units.byId.get(id);
    return unit !== undefined && this.interest.allows(session, unit);
  }

  join(session: Session): void {
    this.interest.join(session);
    this.clients[session.sync]++;
    this.quietPatches = 0;
    if (session.sync === "stream")
      this.stream ??= new UnitStream(this.units, this.interest, this.state.tickMs, this.settings.tolerance);
    else if (!this.schema) this.startSchema();
  }

  teamsChanged(): void {
    this.interest.viewers.version++;
  }

  watch(session: Session): void {
    session.watchesUnits = true;
    if (session.sync === "stream") this.stream?.watch(session);
  }

  reconnected(session: Session): void {
    this.stream?.reconnected(session);
  }

  leave(session: Session): void {
    this.interest.leave(session);
    this.clients[session.sync]--;
    if (this.clients.stream === 0) this.stream = undefined;
    if (this.clients.schema > 0 || this.settings.sync === "schema") return;
    this.schema?.removeAll();
    this.schema = this.views = undefined;
  }

  spawned(id: number, handle: number): void {
    const unit = this.units.add(id, handle);
    this.interest.viewers.assign(unit);
    this.schema?.add(unit);
  }

  /** Returns whether the unit has changed hands. */
  changed(id: number): boolean {
    const unit = this.units.byId.get(id) as TrackedUnit;
    const { owner } = unit;
    this.units.read(unit);
    this.interest.viewers.assign(unit);
    return unit.owner !== owner;
  }

  despawned(id: number): void {
    const unit = this.units.byId.get(id) as TrackedUnit;
    this.units.remove(unit);
    this.schema?.remove(unit);
  }

  crossing(crossing: Crossing): void {
    this.crossings.push(crossing);
  }

  beforePatch(live: Session[]): void {
    // The first quiet patch clears what the last one brought. Where all see all, later ones have nothing to decide.
    const isQuiet = this.quietPatches++ > 1 && !filters(this.settings);
    if (!isQuiet) {
      this.units.readActivities();
      this.schema?.update();
      this.interest.update();
    }
    this.views?.update(live.filter(({ sync }) => sync === "schema"));
    this.stream?.encode(live, this.currentTick);
    if (!isQuiet) this.units.endPatch();
    if (this.crossings.length > 0) this.sendCrossings(live);
  }

  /** Returns whether the client has now been shown this tick. */
  afterPatch(session: Session): boolean {
    return this.stream?.send(session) ?? true;
  }

  beforeFullState(session: Session, live: Session[]): void {
    if (session.sync === "stream") return;
    const { units, interest } = this;
    units.readActivities();
    this.schema?.update();
    const wants = (sharer: Session, handle: number): boolean =>
      interest.wants(sharer, units.byHandle[handle] as TrackedUnit);
    this.views?.beforeFullState(session, live, wants);
  }

  private startSchema(): void {
    const { state, settings } = this;
    this.schema = new SchemaUnits(state, this.units, settings.tolerance, hides(settings));
    if (isFiltered(state)) this.views = new StateViews(state, this.schema, this.interest);
  }

  /** Only to clients that had the unit before, since a crossing tells where it was. */
  private sendCrossings(live: Session[]): void {
    for (const session of live) {
      const viewer = this.interest.viewerOf(session);
      const seen = this.crossings.filter(({ unit }) => {
        const handle = this.units.byId.get(unit)?.handle;
        return handle !== undefined && this.interest.keeps(viewer, handle);
      });
      if (session.watchesUnits && seen.length > 0) session.send("nav:crossings", seen);
    }
    this.crossings = [];
  }
}
