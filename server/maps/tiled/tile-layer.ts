import { WALL } from "../level/canvas.js";
import { add, scale } from "../level/geometry.js";
import { within } from "../problems.js";
import type { FlatLayer } from "./layers.js";
import type { Level } from "./level.js";
import type { TiledChunk } from "./schema.js";
import { type Stamp, Stamps } from "./stamps.js";
import { decodeTiles } from "./tile-data.js";
import { drawTileShapes } from "./tile-shapes.js";

export function paintTileLayer(level: Level, layer: FlatLayer): void {
  const stamps = new Stamps(level, layer);
  for (const chunk of layer.chunks) {
    const paint = (): void => paintChunk(level, chunk, decodeTiles(chunk, layer.source), stamps);
    if (layer.source.chunks) within(`chunk ${chunk.x},${chunk.y}`, paint);
    else paint();
  }
}

function paintChunk(level: Level, chunk: TiledChunk, gids: Uint32Array, stamps: Stamps): void {
  const { canvas } = level.draft;
  const { cellsPerTile } = canvas;
  const left = chunk.x - level.origin.x;
  const top = chunk.y - level.origin.y;
  let lastGid = 0;
  let stamp: Stamp | undefined;
  for (let row = top, index = 0; row < top + chunk.height; row++) {
    for (let column = left; column < left + chunk.width; column++, index++) {
      const gid = gids[index];
      if (gid === 0) continue;
      if (gid !== lastGid) stamp = stamps.of(gid);
      lastGid = gid;
      if (!stamp) continue;
      const x = column * cellsPerTile + stamp.shift.x;
      const y = row * cellsPerTile + stamp.shift.y;
      canvas.tile(stamp.brush, x, y);
      if (stamp.extras) paintExtras(level, stamp.extras, x, y);
    }
  }
}

/** `x` and `y` are the tile's first cell. */
function paintExtras({ draft }: Level, extras: NonNullable<Stamp["extras"]>, x: number, y: number): void {
  const { isSpawn, walls, overhang, fences } = extras;
  const { canvas } = draft;
  if (isSpawn) draft.addSpawnTile(x, y);
  for (const cell of walls) canvas.dot(WALL, x + cell.x, y + cell.y);
  for (const line of fences) draft.fences.draw(line, { x, y });
  if (!overhang) return;
  const corner = scale({ x, y }, 1 / canvas.cellsPerTile);
  draft.cover({ blocked: true }, (pen) =>
    drawTileShapes(pen, overhang.shapes, (pixel) => add(corner, overhang.toTiles(pixel))),
  );
}
