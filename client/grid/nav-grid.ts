import type { GridPatch, GridUpdate } from "../../shared/protocol.js";

/** The client's copy of the room's grid. The arrays hold one byte a cell, at `y * width + x`. */
export class NavGrid {
  /** 1 where blocked. */
  readonly blocked: Uint8Array;
  /** The extra cost of entering each cell, in tenths of a straight step. */
  readonly penalty: Uint8Array;
  /** Indexes into `terrainKinds`. */
  readonly terrain: Uint8Array;
  /** @internal As `shared/fences.ts` lays them out. It is made when the room first has a fence. */
  fenced: Uint8Array | undefined;
  terrainKinds: readonly string[] = ["ground"];
  /** The version of the server's grid that this copy equals. */
  version = 0;

  /** @internal */
  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.blocked = new Uint8Array(width * height);
    this.penalty = new Uint8Array(width * height);
    this.terrain = new Uint8Array(width * height);
  }

  /** Outside the grid counts as blocked. */
  isBlocked(x: number, y: number): boolean {
    return this.blocked[this.cellAt(x, y)] !== 0;
  }

  penaltyAt(x: number, y: number): number {
    return this.penalty[this.cellAt(x, y)] ?? 0;
  }

  terrainAt(x: number, y: number): string {
    return this.terrainKinds[this.terrain[this.cellAt(x, y)] ?? 0];
  }

  /** @internal `inflated` holds the cells of each patch. */
  apply({ version, terrainKinds, patches }: GridUpdate, inflated: Uint8Array[]): void {
    for (const [index, patch] of patches.entries()) this.paste(patch, inflated[index]);
    this.terrainKinds = terrainKinds;
    this.version = version;
  }

  private paste({ x, y, width, height }: GridPatch, cells: Uint8Array): void {
    let offset = 0;
    if (cells.length > 3 * width * height) this.fenced ??= new Uint8Array(this.blocked.length);
    for (const layer of [this.blocked, this.penalty, this.terrain, this.fenced]) {
      for (let row = y; layer && row < y + height; row++, offset += width) {
        layer.set(cells.subarray(offset, offset + width), row * this.width + x);
      }
    }
  }

  private cellAt(x: number, y: number): number {
    const isInside = x >= 0 && y >= 0 && x < this.width && y < this.height;
    return isInside ? Math.floor(y) * this.width + Math.floor(x) : -1;
  }
}
