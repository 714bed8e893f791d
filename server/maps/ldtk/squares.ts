// Paints what lies on a layer's own grid: IntGrid values and tiles.
import type { Point } from "../../../shared/space.js";
import type { Brush } from "../level/canvas.js";
import { type FenceLine, sideLines } from "../level/fence-style.js";
import { scale } from "../level/geometry.js";
import { merged, NO_PROPERTIES } from "../level/properties.js";
import { changesCells, hasEffect, opened, overlay } from "../level/rules.js";
import { counted, quote, within } from "../problems.js";
import type { PlacedLayer } from "./layers.js";
import { dataProperties, tagProperties } from "./properties.js";
import type { Meaning } from "./values.js";

interface Stamp {
  /** Undefined for an empty square. */
  brush?: Brush;
  spawn?: boolean;
  /** From the square's corner. */
  fences: FenceLine[];
}

const [FLIPPED_ACROSS, FLIPPED_DOWN, FLIPS] = [1, 2, 4];

const edgeAt = (place: number, most: number): number => Math.min(most, Math.max(0, Math.round(place)));

export class SquarePainter {
  /** The layer's top-left corner, in cells. */
  private readonly corner: Point;
  /** The side of one of its squares, in cells. */
  private readonly side: number;

  constructor(private readonly layer: PlacedLayer) {
    const { cellsPerTile } = layer.draft.canvas;
    this.corner = scale(layer.corner, cellsPerTile);
    this.side = layer.side * cellsPerTile;
  }

  paint(): void {
    if (this.layer.source.__type === "IntGrid") this.paintValues();
    this.paintTiles();
  }

  private paintValues(): void {
    const { intGridCsv: values, __cWid: width, __cHei: height } = this.layer.source;
    if (values.length !== width * height) {
      throw new Error(
        `intGridCsv holds ${counted(values.length, "value")}, but its size of ${width}×${height} needs ${width * height}`,
      );
    }
    const stamps = new Map<unknown, Stamp>();
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      const column = index % width;
      const row = Math.floor(index / width);
      let stamp = stamps.get(value);
      if (!stamp) {
        if (!Number.isInteger(value) || (value as number) < 0)
          throw new Error(
            `row ${row + 1}, column ${column + 1}: ${quote(value)} is not a whole number, unquoted, from 0 up`,
          );
        const meaning = this.layer.values.meaningOf(this.layer.source, value as number);
        stamp =
          value === 0 && !hasEffect(meaning)
            ? { spawn: meaning.spawn, fences: [] }
            : this.stampOf(meaning, []);
        stamps.set(value, stamp);
      }
      this.stampSquare(stamp, column, row);
    }
  }

  private paintTiles(): void {
    const { gridTiles, autoLayerTiles, __gridSize } = this.layer.source;
    const stamps = new Map<number, Stamp>();
    for (const { px, t: id = -1, f: flips = 0 } of [...gridTiles, ...autoLayerTiles]) {
      const key = id * FLIPS + (flips % FLIPS);
      let stamp = stamps.get(key);
      if (!stamp) {
        stamp = within(`tile ${id}`, () => this.tileStamp(id, flips));
        stamps.set(key, stamp);
      }
      this.stampSquare(stamp, px[0] / __gridSize, px[1] / __gridSize);
    }
  }

  /** A tile's names are the enum values that its tileset tags it with. Its custom data is read for fences. */
  private tileStamp(id: number, flips: number): Stamp {
    const { source, project, draft, values, named, side } = this.layer;
    const { rules } = draft;
    const { enumTags = [], customData = [] } =
      project.defs.tilesets.find(({ uid }) => uid === source.__tilesetDefUid) ?? {};
    const tags = enumTags.filter(({ tileIds }) => tileIds.includes(id)).map((tag) => tag.enumValueId);
    const paint = overlay(this.layer.paint, rules.thingPaint(tags, NO_PROPERTIES));
    const spawn =
      source.gridTiles.length > 0 && !paint.blocked && rules.isSpawn(tags, named.names, NO_PROPERTIES);
    const entry = values.entryFor(tags);
    if (entry) return this.stampOf(entry, [], [], true);
    const data = customData.find(({ tileId }) => tileId === id)?.data ?? "";
    const style = rules.fenceStyle(tags, merged(tagProperties(tags), dataProperties(data)), this.layer.fence);
    const flip = ({ x, y }: Point): Point => ({
      x: flips & FLIPPED_ACROSS ? -x : x,
      y: flips & FLIPPED_DOWN ? -y : y,
    });
    const fences = paint.blocked ? [] : sideLines({ x: 0, y: 0, width: side, height: side }, style, flip);
    return this.stampOf({ ...(fences.length > 0 ? opened(paint) : paint), spawn }, fences, tags);
  }

  private stampOf(meaning: Meaning, fences: FenceLine[], tags: string[] = [], isSettled = false): Stamp {
    const { draft, named, tileSide } = this.layer;
    const isFenced = fences.length > 0;
    draft.usage.note(
      named.path,
      tags,
      isSettled || isFenced || changesCells(meaning) || Boolean(meaning.spawn),
    );
    if (
      (isFenced || hasEffect(meaning)) &&
      ![this.corner.x, this.corner.y, this.side].every(Number.isInteger)
    ) {
      draft.warn(
        `layer ${quote(named.name)} does not line up with the grid's cells of ${tileSide / draft.canvas.cellsPerTile} pixels, so each cell takes what lies at its centre`,
      );
    }
    return { brush: draft.canvas.brush(meaning), spawn: meaning.spawn, fences };
  }

  /** Takes the cells whose centres lie in one of the layer's squares, and always at least one. */
  private stampSquare({ brush, spawn, fences }: Stamp, column: number, row: number): void {
    const { side, corner } = this;
    const { draft } = this.layer;
    const { canvas } = draft;
    const x = corner.x + column * side;
    const y = corner.y + row * side;
    if (spawn) {
      const middleTile = (start: number): number =>
        Math.floor((start + side / 2) / canvas.cellsPerTile) * canvas.cellsPerTile;
      draft.addSpawnTile(middleTile(x), middleTile(y));
    }
    for (const line of fences) draft.fences.draw(line, { x, y });
    if (!brush) return;
    const reach = Math.max(1, side) / 2;
    const left = edgeAt(x + side / 2 - reach, canvas.width);
    const right = edgeAt(x + side / 2 + reach, canvas.width);
    const top = edgeAt(y + side / 2 - reach, canvas.height);
    const bottom = edgeAt(y + side / 2 + reach, canvas.height);
    // Sixteen cells painted one by one take as long as a run.
    canvas.spend(((right - left) * (bottom - top)) >> 4);
    for (let cellY = top; cellY < bottom; cellY++) {
      for (let cellX = left; cellX < right; cellX++) canvas.dot(brush, cellX, cellY);
    }
  }
}
