import type { Unused } from "../types.js";

/** Finds the layers and tags that did nothing to the grid, since the game may treat some of them as solid. */
export class Usage {
  private readonly layers = new Map<string, boolean>();
  private readonly idleTags = new Set<string>();

  /** Of a tile, a value, an object or an entity that is on the map. */
  note(layer: string, tags: string[], isUsed: boolean): void {
    if (!this.layers.get(layer)) this.layers.set(layer, isUsed);
    if (!isUsed) for (const tag of tags) if (tag) this.idleTags.add(tag);
  }

  unused(): Unused {
    const layers = [...this.layers].filter(([, isUsed]) => !isUsed).map(([layer]) => layer);
    return { layers, tags: [...this.idleTags] };
  }
}
