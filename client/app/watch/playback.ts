// The page's only use of the server's code. It is loaded when a recording is opened, and not before.
// biome-ignore lint/style/noRestrictedImports: a recording is played by simulating it again
import { World } from "../../../server/browser.js";
import { Emitter } from "../../emitter.js";
import { NavGrid } from "../../grid/nav-grid.js";
import type { GridLink, NavEvents, NavUnit, RouteUpdate, StructureInfo, UnitPlan } from "../../index.js";
import type { Board } from "../board.js";
import { copyCells, type PlayedUnit, planOf, routeOf, showBetween } from "./world-copy.js";

/** The time in one frame that stepping may take. A long seek goes on over many frames. */
const STEP_BUDGET_MS = 30;
const LONGEST_FRAME_MS = 100;

/** A recording, shown as if it were a room. */
export class Playback implements Board {
  readonly owner = "\0nobody";
  readonly team = undefined;
  readonly grid: NavGrid;
  readonly units = new Map<number, PlayedUnit>();
  readonly routes = new Map<number, RouteUpdate>();
  readonly plans = new Map<number, UnitPlan>();
  links: GridLink[] = [];
  structures: StructureInfo[] = [];
  fences: Board["fences"] = [];
  alliances: Board["alliances"] = [];
  isPaused = false;
  speed = 1;
  /** The fractional tick to show, counted from the recording's start. The simulation catches up with it. */
  position = 0;

  private readonly events = new Emitter<NavEvents>();
  private readonly replay: ReturnType<typeof World.replay>;
  private watched = { routes: [] as number[], plans: [] as number[] };
  private lastFrameMs = performance.now();

  /** Throws, saying why, if the bytes are no recording. */
  constructor(
    bytes: Uint8Array,
    private readonly tell: (message: string) => void,
  ) {
    this.replay = World.replay(bytes);
    this.grid = new NavGrid(this.replay.world.grid.width, this.replay.world.grid.height);
    this.restartCopy();
    if (this.replay.isFromOtherVersion)
      tell("Another version made this recording, so it may take another course here.");
  }

  get ticks(): number {
    return this.replay.ticks;
  }

  /** What the players were called, by owner. */
  get names(): ReadonlyMap<string, string> {
    return this.replay.names;
  }

  get tickMs(): number {
    return this.replay.world.tickMs;
  }

  get isSeeking(): boolean {
    return this.position > this.replay.played;
  }

  /** A simulation only runs forwards, so going back starts it again. */
  seek(tick: number): void {
    this.position = tick;
    if (Math.ceil(tick) >= this.replay.played) return;
    this.replay.seek(0);
    this.restartCopy();
  }

  togglePause(): void {
    this.isPaused = !this.isPaused;
    if (!this.isPaused && this.position >= this.ticks) this.seek(0);
  }

  update(nowMs = performance.now()): void {
    const elapsedMs = Math.max(0, Math.min(LONGEST_FRAME_MS, nowMs - this.lastFrameMs));
    this.lastFrameMs = nowMs;
    if (!this.isPaused && !this.isSeeking) {
      this.position = Math.min(this.ticks, this.position + (elapsedMs * this.speed) / this.tickMs);
      this.isPaused = this.position === this.ticks;
    }
    const before = this.replay.played;
    this.catchUp();
    if (this.replay.played > before) this.copyWorld(this.replay.played === before + 1);
    const share = Math.min(1, 1 - (this.replay.played - this.position));
    for (const unit of this.units.values()) showBetween(unit, share);
  }

  on<Name extends keyof NavEvents>(name: Name, listener: (value: NavEvents[Name]) => void): () => void {
    if (name === "add") for (const unit of this.units.values()) listener(unit as NavUnit as NavEvents[Name]);
    return this.events.on(name, listener);
  }

  /** Every unit is at hand, wherever the view is. */
  setViewport(): void {}

  watchRoutes(units: Iterable<number>): void {
    this.watched.routes = [...units];
    this.copyWatched();
  }

  watchPlans(units: Iterable<number>): void {
    this.watched.plans = [...units];
    this.copyWatched();
  }

  private catchUp(): void {
    const deadlineMs = performance.now() + STEP_BUDGET_MS;
    const { replay } = this;
    const didMatch = replay.matches;
    try {
      while (this.isSeeking && performance.now() < deadlineMs) replay.step();
      if (didMatch && !replay.matches)
        this.tell(`By tick ${replay.played} this differs from what was recorded.`);
    } catch (error) {
      this.position = this.replay.played;
      this.isPaused = true;
      this.tell((error as Error).message);
    }
  }

  private restartCopy(): void {
    this.grid.version = -1;
    this.copyWorld(false);
  }

  /** `isNextTick`: units glide on from where they were, instead of jumping. */
  private copyWorld(isNextTick: boolean): void {
    const { world } = this.replay;
    const changed = copyCells(world.grid, this.grid);
    if (changed) {
      this.fences = world.grid.fences();
      this.events.emit("grid", changed);
    }
    this.alliances = world.alliances;
    this.links = world.grid.links();
    this.structures = world.structures();
    for (const [id, unit] of this.units) {
      if (world.has(id)) continue;
      this.units.delete(id);
      this.events.emit("remove", unit);
    }
    for (const id of world.unitIds()) {
      const now = world.unit(id);
      const known = this.units.get(id);
      const from = isNextTick && known ? known.to : now;
      // The world's `speed` is the most that a unit can do, and a client's is what it does.
      const speed = Math.hypot(now.vx, now.vy);
      const unit = Object.assign(known ?? {}, now, { speed, data: now.data ?? {}, from, to: now });
      this.units.set(id, unit);
      if (!known) this.events.emit("add", unit);
      else if (from.owner !== now.owner || from.team !== now.team) this.events.emit("data", unit);
    }
    this.copyWatched();
  }

  private copyWatched(): void {
    const { world } = this.replay;
    const living = (ids: number[]): number[] => ids.filter((id) => world.has(id));
    this.routes.clear();
    this.plans.clear();
    for (const id of living(this.watched.routes)) this.routes.set(id, routeOf(world, id));
    for (const id of living(this.watched.plans)) {
      const plan = planOf(world, id);
      if (plan.orders.length > 0) this.plans.set(id, plan);
    }
  }
}
