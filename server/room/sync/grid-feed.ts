import { promisify } from "node:util";
import { deflate, deflateSync } from "node:zlib";
import type {
  GridPatch,
  GridUpdate,
  ListUpdate,
  RoomRules,
  StructureInfo,
} from "../../../shared/protocol.js";
import type { GridLink, Rect } from "../../../shared/space.js";
import { wholeRect } from "../../grid/rect.js";
import type { World } from "../../world/world.js";
import { frameOf } from "../colyseus-compat/connection.js";
import type { Session } from "../session.js";

/** Edits of more cells than this are too slow to compress within a tick, so a new snapshot goes instead. */
const MAX_EDITED_CELLS = 65_536;
/** What compressing one more rectangle costs, in cells. */
const RECT_OVERHEAD = 256;
/** A snapshot is large, so a client that keeps asking gets one this often. */
const SNAPSHOT_INTERVAL_MS = 500;

const deflateOffThread = promisify(deflate);

/** One state of the map. Clients that hold the same one share the object, and so share their next update. */
interface Edition {
  version: number;
  links: readonly GridLink[];
  structures: readonly StructureInfo[];
}

const NOTHING: Edition = { version: -1, links: [], structures: [] };

interface Watcher {
  held: Edition;
  snapshotAt: number;
}

/** Sends the map to those who ask: a compressed snapshot, then the rectangles, links and structures that change. */
export class GridFeed {
  private readonly watchers = new WeakMap<Session, Watcher>();
  private snapshot: { edition: Edition; update: GridUpdate } | undefined;
  private isCompressing = false;
  private edition = NOTHING;
  private structuresVersion = -1;
  /** The `nav:edits` that lead from older editions to the present one. */
  private readonly updates = new Map<Edition, Uint8Array>();

  constructor(
    private readonly world: World,
    private readonly rulesFor: (session: Session) => RoomRules,
    private readonly onFault: (error: unknown) => void,
  ) {}

  watch(session: Session): void {
    this.watchers.set(session, {
      held: NOTHING,
      snapshotAt: this.watchers.get(session)?.snapshotAt ?? -Infinity,
    });
  }

  isWatching(session: Session): boolean {
    return this.watchers.has(session);
  }

  /** A new snapshot, which also carries the client's owner and team. */
  resend(session: Session): void {
    if (this.isWatching(session)) this.watch(session);
  }

  /** Sends what is ready, and gives the version that the client then holds. One that does not watch lacks nothing. */
  send(session: Session): number {
    const watcher = this.watchers.get(session);
    if (!watcher) return Infinity;
    this.keepUp();
    if (!this.canCatchUp(watcher.held)) this.sendSnapshot(session, watcher);
    if (watcher.held !== this.edition && this.canCatchUp(watcher.held)) {
      session.client.enqueueRaw(this.editsSince(watcher.held));
      watcher.held = this.edition;
    }
    return watcher.held.version;
  }

  private keepUp(): void {
    const { world, edition } = this;
    const { version, allLinks } = world.grid;
    const { structuresVersion } = world;
    const hasSameStructures = structuresVersion === this.structuresVersion;
    if (version === edition.version && hasSameStructures) return;
    const structures = hasSameStructures ? edition.structures : world.structures();
    this.structuresVersion = structuresVersion;
    this.edition = { version, links: allLinks, structures };
    this.updates.clear();
  }

  private canCatchUp(held: Edition): boolean {
    if (held === NOTHING) return false;
    if (held === this.edition || this.updates.has(held)) return true;
    let cells = 0;
    for (const { width, height } of this.world.grid.changesSince(held.version))
      cells += width * height + RECT_OVERHEAD;
    return cells <= MAX_EDITED_CELLS;
  }

  private sendSnapshot(session: Session, watcher: Watcher): void {
    const { snapshot } = this;
    if (performance.now() - watcher.snapshotAt < SNAPSHOT_INTERVAL_MS) return;
    if (!snapshot || !this.canCatchUp(snapshot.edition)) this.compressSnapshot();
    // Even a snapshot that is already out of date goes, so that constant large edits cannot starve a client.
    if (!snapshot || snapshot.edition.version <= watcher.held.version) return;
    const { width, height } = this.world.grid;
    session.send("nav:grid", { ...snapshot.update, width, height, ...this.rulesFor(session) });
    watcher.held = snapshot.edition;
    watcher.snapshotAt = performance.now();
  }

  private compressSnapshot(): void {
    if (this.isCompressing) return;
    this.isCompressing = true;
    const { edition } = this;
    const whole = wholeRect(this.world.grid);
    const update = this.updateSince(NOTHING, []);
    deflateOffThread(this.read(whole)).then((cells) => {
      this.snapshot = { edition, update: { ...update, patches: [{ ...whole, cells }] } };
      this.isCompressing = false;
    }, this.onFault);
  }

  private editsSince(held: Edition): Uint8Array {
    let frame = this.updates.get(held);
    if (frame) return frame;
    const patches = this.world.grid.changesSince(held.version).map(({ x, y, width, height }) => ({
      x,
      y,
      width,
      height,
      cells: deflateSync(this.read({ x, y, width, height }), { level: 1 }),
    }));
    frame = frameOf("nav:edits", this.updateSince(held, patches));
    this.updates.set(held, frame);
    return frame;
  }

  private updateSince(held: Edition, patches: GridPatch[]): GridUpdate {
    const { edition } = this;
    const links = difference(held.links, edition.links);
    const structures = difference(held.structures, edition.structures);
    const terrainKinds = [...this.world.grid.terrainKinds];
    return {
      version: edition.version,
      terrainKinds,
      patches,
      ...(links && { links }),
      ...(structures && { structures: { ...structures, added: structures.added.map(withoutNoTeam) } }),
    };
  }

  private read(area: Rect): Uint8Array {
    const { grid } = this.world;
    const [blocked, penalty, ...fences] = grid.searchPlanes;
    return grid.readCells(area, [blocked, penalty, grid.terrain, ...fences]);
  }
}

/** MessagePack has no `undefined`, and other engines cannot read the extension that stands for it. */
function withoutNoTeam({ team, ...structure }: StructureInfo): StructureInfo {
  return team === undefined ? structure : { ...structure, team };
}

/** Neither a link nor a structure changes, and no id is used twice. */
function difference<Item extends { id: number }>(
  old: readonly Item[],
  present: readonly Item[],
): ListUpdate<Item> | undefined {
  if (old === present) return undefined;
  const gone = new Set(old.map(({ id }) => id));
  const added = present.filter(({ id }) => !gone.delete(id));
  return added.length + gone.size > 0 ? { added, removed: [...gone] } : undefined;
}
