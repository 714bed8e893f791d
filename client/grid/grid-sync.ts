// Keeps a copy of the room's map: a snapshot, then patches. They come compressed and the browser inflates them
// asynchronously, so they are applied from a queue, and so is anything that must not overtake them.
import type { Alliance } from "../../shared/alliances.js";
import type {
  GridPatch,
  GridUpdate,
  ListUpdate,
  RoomRules,
  ServerMessages,
  StructureInfo,
} from "../../shared/protocol.js";
import type { GridLink, Rect } from "../../shared/space.js";
import type { Connection } from "../connection/connection.js";
import { Emitter } from "../emitter.js";
import { NavGrid } from "./nav-grid.js";

interface MapEvents {
  /** Before the other events of a snapshot. */
  rules: RoomRules;
  grid: Rect;
  links: GridLink[];
  structures: StructureInfo[];
  /** After them. */
  snapshot: undefined;
}

/** Everything here is in cells. */
export class GridSync extends Emitter<MapEvents> {
  grid = new NavGrid(0, 0);
  /** Set once `hasGrid`. */
  rules!: RoomRules;
  links: GridLink[] = [];
  structures: StructureInfo[] = [];
  alliances: readonly Alliance[] = [];
  private queue = Promise.resolve();

  constructor(private readonly connection: Connection) {
    super();
    connection.onMessage("nav:grid", (snapshot) =>
      this.enqueue((cells) => this.readSnapshot(snapshot, cells), snapshot.patches),
    );
    connection.onMessage("nav:allies", (pairs) => {
      this.alliances = pairs;
    });
    connection.onMessage("nav:edits", (edits) =>
      this.enqueue((cells) => this.readEdits(edits, cells), edits.patches),
    );
  }

  get hasGrid(): boolean {
    return this.grid.width > 0;
  }

  /** Patches start to inflate at once, so that a run of edits does not fall further and further behind. */
  enqueue(work: (cells: Uint8Array[]) => void, patches: GridPatch[] = []): void {
    this.queue = Promise.all([Promise.all(patches.map(inflate)), this.queue])
      .then(([cells]) => work(cells))
      .catch((error) => this.connection.close(`The grid is unreadable: ${error}`));
  }

  private readSnapshot(snapshot: ServerMessages["nav:grid"], cells: Uint8Array[]): void {
    const { width, height, patches, links, structures, ...rules } = snapshot;
    this.rules = rules;
    if (!this.hasGrid) this.grid = new NavGrid(width, height);
    this.grid.fenced = undefined;
    this.grid.apply(snapshot, cells);
    this.links = links?.added ?? [];
    this.structures = structures?.added ?? [];
    this.emit("rules", rules);
    this.emit("links", this.links);
    this.emit("structures", this.structures);
    this.emit("grid", { x: 0, y: 0, width, height });
    this.emit("snapshot", undefined);
  }

  private readEdits(edits: GridUpdate, cells: Uint8Array[]): void {
    // Edits that come before a snapshot are part of it.
    if (!this.hasGrid) return;
    this.grid.apply(edits, cells);
    if (edits.links) this.links = updated(this.links, edits.links);
    if (edits.structures) this.structures = updated(this.structures, edits.structures);
    if (edits.links) this.emit("links", this.links);
    if (edits.structures) this.emit("structures", this.structures);
    for (const { x, y, width, height } of edits.patches) this.emit("grid", { x, y, width, height });
  }
}

function updated<Item extends { id: number }>(items: Item[], { added, removed }: ListUpdate<Item>): Item[] {
  const gone = new Set([...removed, ...added.map(({ id }) => id)]);
  return items.filter(({ id }) => !gone.has(id)).concat(added);
}

async function inflate({ cells }: GridPatch): Promise<Uint8Array> {
  const stream = new Blob([cells as BlobPart]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
