import type { Point } from "../../../shared/space.js";
import type { Brush } from "../level/canvas.js";
import type { Draft } from "../level/draft.js";
import { meansPlayerStart } from "../level/names.js";
import { NO_PROPERTIES } from "../level/properties.js";
import { corners, type Raster } from "../level/raster.js";
import { hasEffect, NO_PAINT, opened, overlay, type Paint, type Rules } from "../level/rules.js";
import { snapPolygon } from "../level/snap.js";
import { counted, quote, within } from "../problems.js";
import type { LdtkEntity, LdtkLayer, Project } from "./schema.js";
import type { Meaning, Values } from "./values.js";

/** What painting any layer of a project needs. */
export interface Painting {
  project: Project;
  draft: Draft;
  values: Values;
  /** In pixels. */
  cellSize: number;
}

interface Stamp {
  brush?: Brush;
  spawn?: boolean;
}

/** What a layer's name does to its tiles and entities. Tiles made by rules only picture an IntGrid's values. */
export function layerPaint({ __identifier: name, __type: type }: LdtkLayer, rules: Rules): Paint {
  if (type === "IntGrid") return NO_PAINT;
  if (rules.lists("collisionLayers", [name])) return { blocked: true };
  return type === "AutoLayer" ? NO_PAINT : rules.layerPaint(name, [name]);
}

export class LayerPainter {
  private readonly draft: Draft;
  private readonly paintOfLayer: Paint;
  /** The layer's top-left corner, in cells. */
  private readonly corner: Point;
  /** The side of one of its squares, in cells. */
  private readonly side: number;

  constructor(
    private readonly painting: Painting,
    private readonly layer: LdtkLayer,
    levelCorner: Point,
  ) {
    const { draft, cellSize } = painting;
    this.draft = draft;
    this.paintOfLayer = layerPaint(layer, draft.rules);
    this.side = layer.__gridSize / cellSize;
    this.corner = {
      x: levelCorner.x + layer.__pxTotalOffsetX / cellSize,
      y: levelCorner.y + layer.__pxTotalOffsetY / cellSize,
    };
  }

  paint(): void {
    if (this.layer.__type === "IntGrid") this.paintValues();
    this.paintTiles();
    for (const entity of this.layer.entityInstances) {
      within(`entity ${quote(entity.__identifier)}`, () => this.paintEntity(entity));
    }
  }

  private paintValues(): void {
    const { intGridCsv: values, __cWid: width, __cHei: height } = this.layer;
    if (values.length !== width * height) {
      throw new Error(
        `intGridCsv holds ${counted(values.length, "value")}, but its size of ${width}×${height} needs ${width * height}`,
      );
    }
    const stamps = new Map<unknown, Stamp>();
    for (const [index, value] of values.entries()) {
      const [column, row] = [index % width, Math.floor(index / width)];
      let stamp = stamps.get(value);
      if (!stamp) {
        if (!Number.isInteger(value) || (value as number) < 0)
          throw new Error(
            `row ${row + 1}, column ${column + 1}: ${quote(value)} is not a whole number, unquoted, from 0 up`,
          );
        stamp = this.stampOf(this.painting.values.meaningOf(this.layer, value as number));
        stamps.set(value, stamp);
      }
      this.stampSquare(stamp, column, row);
    }
  }

  /** A tile's names are the enum values that its tileset tags it with. */
  private paintTiles(): void {
    const { gridTiles, autoLayerTiles, __tilesetDefUid, __gridSize, __identifier } = this.layer;
    const { rules } = this.draft;
    const tags =
      this.painting.project.defs.tilesets.find(({ uid }) => uid === __tilesetDefUid)?.enumTags ?? [];
    const stamps = new Map<number, Stamp>();
    for (const { px, t: id = -1 } of [...gridTiles, ...autoLayerTiles]) {
      let stamp = stamps.get(id);
      if (!stamp) {
        const names = tags.filter(({ tileIds }) => tileIds.includes(id)).map((tag) => tag.enumValueId);
        const paint = overlay(this.paintOfLayer, rules.thingPaint(names, NO_PROPERTIES));
        const spawn =
          gridTiles.length > 0 && !paint.blocked && rules.isSpawn(names, [__identifier], NO_PROPERTIES);
        stamp = this.stampOf(this.painting.values.entryFor(names) ?? { ...paint, spawn });
        stamps.set(id, stamp);
      }
      this.stampSquare(stamp, px[0] / __gridSize, px[1] / __gridSize);
    }
  }

  private stampOf(meaning: Meaning): Stamp {
    if (!hasEffect(meaning)) return { spawn: meaning.spawn };
    if (![this.corner.x, this.corner.y, this.side].every(Number.isInteger)) {
      this.draft.warn(
        `layer ${quote(this.layer.__identifier)} does not line up with the grid's cells of ${this.painting.cellSize} pixels, so each cell takes what lies at its centre`,
      );
    }
    return { brush: this.draft.canvas.brush(meaning), spawn: meaning.spawn };
  }

  /** Takes the cells whose centres lie in one of the layer's squares, and always at least one. */
  private stampSquare({ brush, spawn }: Stamp, column: number, row: number): void {
    const { side, corner, draft } = this;
    const [x, y] = [corner.x + column * side, corner.y + row * side];
    if (spawn) draft.addSpawnCell(Math.floor(x + side / 2), Math.floor(y + side / 2));
    if (!brush) return;
    const reach = Math.max(1, side) / 2;
    const edge = (start: number, toward: number, most: number): number =>
      Math.min(most, Math.max(0, Math.round(start + side / 2 + toward * reach)));
    const { canvas } = draft;
    const [left, right] = [edge(x, -1, canvas.width), edge(x, 1, canvas.width)];
    const [top, bottom] = [edge(y, -1, canvas.height), edge(y, 1, canvas.height)];
    // Sixteen cells painted one by one take as long as a run.
    canvas.spend(((right - left) * (bottom - top)) >> 4);
    for (let cellY = top; cellY < bottom; cellY++) {
      for (let cellX = left; cellX < right; cellX++) canvas.dot(brush, cellX, cellY);
    }
  }

  private paintEntity(entity: LdtkEntity): void {
    const { __identifier: name, __pivot: pivot, px, fieldInstances: properties } = entity;
    const { cellSize, values } = this.painting;
    const { rules } = this.draft;
    const [width, height] = [entity.width / cellSize, entity.height / cellSize];
    const x = this.corner.x + px[0] / cellSize - pivot[0] * width;
    const y = this.corner.y + px[1] / cellSize - pivot[1] * height;
    const cover = (raster: Raster): void => raster.polygon(snapPolygon(corners({ x, y, width, height })));
    const names = [name, ...entity.__tags];
    const layerNames = [this.layer.__identifier];
    const entry = values.entryFor(names);
    const ofLayer = rules.isPassable(properties) ? opened(this.paintOfLayer) : this.paintOfLayer;
    const paint = entry ?? overlay(ofLayer, rules.thingPaint(names, properties));
    if (hasEffect(paint)) cover(this.draft.raster(paint));
    const isSpawn = rules.isSpawn(names, layerNames, properties) || meansPlayerStart(name);
    this.draft.addMarker({
      id: entity.iid,
      scope: "",
      label: `entity ${quote(name)} at ${px}`,
      name,
      names,
      layerNames,
      properties,
      centre: { x: x + width / 2, y: y + height / 2 },
      isSpawn: entry ? Boolean(entry.spawn) : isSpawn && !paint.blocked,
      cover,
    });
  }
}
