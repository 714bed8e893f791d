// Interest management: which units each client is shown. A client has its own units, and those that fog and the
// host's `canSee` allow and that are near its viewport.
//
// Each of those is a mask with a bit for each viewer, so a patch decides for 32 clients at a time, and only about the
// units for which one of them may have changed. `canSee` is the exception: it is asked for each client and unit.
import type { World } from "../../world/world.js";
import type { HookRunner } from "../hooks.js";
import { filters, hides, type Settings } from "../options.js";
import type { Session } from "../session.js";
import { Fog } from "./fog.js";
import { NEW_TRAITS, ROW, type TrackedUnit, type UnitTable, VACATED, X, Y } from "./unit-table.js";
import { lowestIndex, type Viewer, Viewers } from "./viewers.js";
import { isNear, overhangOf, tilesOf, Viewports } from "./viewports.js";

/** How many units a moving viewport may bring in and take out in one patch. The schema's cost six times as much. */
const PAN_BUDGET = { schema: 1000, stream: 6000 };

export class Interest {
  readonly viewers: Viewers;
  /** For each handle, the viewers that had the unit before this patch and have it still, with the same traits. */
  kept = new Int32Array(0);
  private shown = new Int32Array(0);
  /** The width of those masks, which follows the viewers' at the next patch. */
  words = 1;
  private readonly bySession = new Map<Session, Viewer>();
  /** Stands for every client in a room that does not filter. */
  private readonly everyone: Viewer | undefined;
  private readonly fog: Fog | undefined;
  private viewports: Viewports | undefined;
  /** By viewer: what is left of its budget. One that has just joined or returned gets all at once. */
  private readonly allowances: number[] = [];
  /** The viewers of this patch; as a mask; and those of them that were in the last patch too. */
  private present = new Set<Viewer>();
  private connected: Int32Array = new Int32Array(0);
  private staying: Int32Array = new Int32Array(0);
  /** The viewers from which no unit is hidden. */
  private allSeeing: Int32Array = new Int32Array(0);
  // What the last answers rested on.
  private viewersVersion = -1;
  private tiles = new Int32Array(0);
  private lastSeen = new Int32Array(0);

  constructor(
    private readonly world: World,
    private readonly units: UnitTable,
    private readonly settings: Settings,
    private readonly hooks: HookRunner,
  ) {
    this.viewers = new Viewers(units, world);
    if (!filters(settings)) this.everyone = this.viewers.add(undefined);
    if (settings.fog) this.fog = new Fog(world, units, this.viewers, settings.fog.walls);
  }

  join(session: Session): void {
    this.bySession.set(session, this.everyone ?? this.viewers.add(session));
  }

  leave(session: Session): void {
    const viewer = this.viewerOf(session);
    this.bySession.delete(session);
    if (viewer !== this.everyone) this.viewers.remove(viewer);
  }

  viewerOf(session: Session): Viewer {
    return this.bySession.get(session) as Viewer;
  }

  /** Whether a client may know of a unit at this moment, wherever its viewport is. */
  allows(session: Session, unit: TrackedUnit): boolean {
    if (unit.owner === session.owner || session.seesAll) return true;
    const viewer = this.bySession.get(session);
    if (this.fog && !(viewer && this.fog.shows(viewer, unit))) return false;
    return this.hostAllows(session, unit);
  }

  /** Whether a client should be shown a unit at this moment. */
  wants(session: Session, unit: TrackedUnit): boolean {
    const { viewport, owner } = session;
    return unit.owner === owner || ((!viewport || isNear(viewport, unit)) && this.allows(session, unit));
  }

  /** Whether a viewer has the unit since the last update. */
  shows({ word, bit }: Viewer, handle: number): boolean {
    return (this.shown[handle * this.words + word] & bit) !== 0;
  }

  keeps({ word, bit }: Viewer, handle: number): boolean {
    return (this.kept[handle * this.words + word] & bit) !== 0;
  }

  /** Sorts units for sending. The order of their handles would depend on hidden units. */
  inOrder(handles: number[]): number[] {
    const idOf = (handle: number): number => (this.units.byHandle[handle] as TrackedUnit).id;
    return hides(this.settings) ? handles.sort((a, b) => idOf(a) - idOf(b)) : handles;
  }

  /** Decides what each connected viewer has from this patch on, and fills its `entered` and `left`. */
  update(): void {
    const { viewers, units, fog } = this;
    viewers.catchUp();
    fog?.update();
    this.fitMasks();
    this.kept.set(this.shown);
    const staleWords = this.beginPatch();
    const { words, viewports, tiles, lastSeen } = this;
    const { byHandle, changes, rows, radius } = units;
    for (let handle = 0; handle < byHandle.length; handle++) {
      let stale = changes[handle] & (VACATED | NEW_TRAITS) ? -1 : staleWords;
      if (viewports && (changes[handle] !== 0 || viewports.havePanned)) {
        const x = rows[handle * ROW + X];
        const y = rows[handle * ROW + Y];
        const overhang = overhangOf(radius[handle]);
        const tile = tilesOf(x, y, overhang);
        stale |= tile === tiles[handle] ? viewports.pannedOver(x, y, overhang) : -1;
        tiles[handle] = tile;
      }
      if (stale === 0 && !fog) continue;
      for (let word = 0, at = handle * words; word < words; word++, at++)
        if (stale & (1 << word) || (fog && fog.seen[at] !== lastSeen[at])) this.decide(handle, word);
    }
    if (fog) lastSeen.set(fog.seen);
    for (const { entered } of this.present) this.inOrder(entered);
  }

  /** Gives a bit for each word with a viewer for whom any unit may have come or gone, wherever it is. */
  private beginPatch(): number {
    const { viewers, settings, allowances } = this;
    const present = viewers.list.filter(
      (viewer) => viewer && viewer.session?.takesUnits !== false,
    ) as Viewer[];
    let staleWords = settings.canSee || viewers.version !== this.viewersVersion ? -1 : 0;
    if (settings.filterByViewport && this.viewports?.words !== viewers.words)
      this.viewports = new Viewports(this.world.grid, viewers.words);
    this.viewports?.beginPatch();
    for (const viewer of present) {
      const { session, index } = viewer;
      const isNew = !this.present.has(viewer);
      this.viewports?.follow(viewer);
      if (isNew || allowances[index] < 0) staleWords |= 1 << viewer.word;
      viewer.entered.length = viewer.left.length = 0;
      allowances[index] = session?.viewport && !isNew ? PAN_BUDGET[session.sync] : Infinity;
    }
    const before = this.present;
    this.present = new Set(present);
    this.connected = viewers.maskOf((viewer) => this.present.has(viewer));
    this.staying = viewers.maskOf((viewer) => this.present.has(viewer) && before.has(viewer));
    this.allSeeing = viewers.maskOf(({ session }) => session?.seesAll === true);
    this.viewersVersion = viewers.version;
    return staleWords;
  }

  private decide(handle: number, word: number): void {
    const { shown, kept, viewports, fog } = this;
    const { byHandle, changes, rows, radius } = this.units;
    const at = handle * this.words + word;
    const unit = byHandle[handle];
    let had = shown[at] & this.staying[word];
    if (changes[handle] & VACATED) {
      this.note("left", word, had, handle);
      had = 0;
    }
    let has = 0;
    if (unit) {
      const owners = this.viewers.owners[at];
      const near = viewports
        ? viewports.near(rows[handle * ROW + X], rows[handle * ROW + Y], overhangOf(radius[handle]), word)
        : -1;
      const inSight = fog ? fog.seen[at] | this.allSeeing[word] : -1;
      let allowed = this.connected[word] & ~owners & (near | had) & inSight;
      if (this.settings.canSee) allowed = this.askHost(word, allowed, unit);
      has = viewports ? this.withinBudget(word, allowed & had, allowed & near) : allowed;
      has |= owners & this.connected[word];
    }
    shown[at] = has;
    kept[at] = changes[handle] & NEW_TRAITS ? 0 : had & has;
    if (has !== kept[at]) this.note("entered", word, has & ~kept[at], handle);
    if (had & ~has) this.note("left", word, had & ~has, handle);
  }

  private note(list: "entered" | "left", word: number, mask: number, handle: number): void {
    for (let bits = mask; bits !== 0; bits &= bits - 1)
      (this.viewers.list[lowestIndex(word, bits)] as Viewer)[list].push(handle);
  }

  /** Leaves things as they were for the viewers whose budget is spent. */
  private withinBudget(word: number, had: number, wanted: number): number {
    let has = wanted;
    for (let bits = had ^ wanted; bits !== 0; bits &= bits - 1)
      if (--this.allowances[lowestIndex(word, bits)] < 0) has ^= bits & -bits;
    return has;
  }

  private askHost(word: number, mask: number, unit: TrackedUnit): number {
    let allowed = mask;
    for (let bits = mask; bits !== 0; bits &= bits - 1) {
      const session = this.viewers.list[lowestIndex(word, bits)]?.session;
      if (!session || !this.hostAllows(session, unit)) allowed ^= bits & -bits;
    }
    return allowed;
  }

  private hostAllows(session: Session, unit: TrackedUnit): boolean {
    const { canSee } = this.settings;
    return !canSee || session.seesAll || Boolean(this.hooks.call(canSee, session.client, unit));
  }

  private fitMasks(): void {
    const { shown, words } = this;
    const { length } = this.viewers.owners;
    if (shown.length === length && words === this.viewers.words) return;
    this.words = this.viewers.words;
    this.shown = new Int32Array(length);
    this.kept = new Int32Array(length);
    this.lastSeen = new Int32Array(this.fog ? length : 0);
    this.tiles = new Int32Array(this.units.capacity);
    this.viewersVersion = -1;
    for (let at = 0; at < shown.length; at++)
      this.shown[Math.floor(at / words) * this.words + (at % words)] = shown[at];
  }
}
