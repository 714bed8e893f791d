// What the Tiled and LDtk readers share. A reader paints cells and adds markers; spawn points and links are
// placed last, when the walls are known. Names are all that says what an author meant, so a name that
// suggests a wall but is not sure to be one leaves its cells open and gives a warning.
import type { Point, Rect } from "../../../shared/space.js";
import type { Size } from "../../grid/rect.js";
import { checkSpawnCount } from "../legend.js";
import { listNames, quote } from "../problems.js";
import type { LoadedMap, MapOptions, MapRequest, Spawn } from "../types.js";
import { Canvas } from "./canvas.js";
import type { FenceLine } from "./fence-style.js";
import { Fences } from "./fences.js";
import { scale, scaleRect } from "./geometry.js";
import { LinkMaker } from "./links.js";
import { type Marker, type NamedLayer, standingPoint } from "./markers.js";
import { fold } from "./names.js";
import { ObjectList } from "./objects.js";
import { FINENESS, Passages } from "./passages.js";
import { type Drawing, Pen } from "./pen.js";
import { Raster } from "./raster.js";
import type { Paint, Rules } from "./rules.js";
import { Usage } from "./usage.js";

const MAX_WARNINGS = 50;

export class Draft {
  readonly canvas: Canvas;
  readonly fences: Fences;
  readonly usage = new Usage();
  private readonly objects: ObjectList;
  private readonly passages: Passages;
  private readonly options: MapOptions;
  private readonly markers: Marker[] = [];
  private readonly spawns: (Marker | Point)[] = [];
  private readonly propertyNames = new Set<string>();

  /** `size` is in tiles. */
  constructor(
    size: Size,
    private readonly layers: NamedLayer[],
    readonly rules: Rules,
    { options, newGrid }: MapRequest,
  ) {
    this.options = options;
    this.checkLayerNames();
    this.canvas = new Canvas(newGrid(size));
    this.fences = new Fences(this.canvas);
    this.passages = new Passages(this.canvas);
    this.objects = new ObjectList(this.canvas.cellsPerTile);
  }

  cover(paint: Paint, draw: Drawing): void {
    const { canvas } = this;
    draw(new Pen(new Raster(canvas.height, canvas.painter(paint)), canvas.cellsPerTile));
    if (paint.blocked) this.passages.addShape(draw);
  }

  addFences(lines: FenceLine[], label: string): void {
    this.checkCourses(lines, label);
    for (const line of lines) this.fences.draw(line);
  }

  /** Warns if the fences of a thing will not be where they are drawn. */
  checkCourses(lines: FenceLine[], label: string): void {
    if (lines.every((line) => this.fences.followsSides(line))) return;
    this.warn(
      `${label} has a fence that does not run along the sides of cells, so it takes the nearest ones`,
    );
  }

  warn(problem: string): void {
    this.rules.warnings.add(problem);
  }

  addMarker(marker: Marker): void {
    this.objects.add(marker);
    this.markers.push(marker);
    this.noteProperties([...marker.properties.values()].map(({ name }) => name));
    if (marker.isSpawn) checkSpawnCount(this.spawns.push(marker));
  }

  /** At the middle of a tile, given its first cell. */
  addSpawnTile(x: number, y: number): void {
    const half = this.canvas.cellsPerTile / 2;
    checkSpawnCount(this.spawns.push({ x: x + half, y: y + half }));
  }

  noteProperties(names: string[]): void {
    for (const name of names) this.propertyNames.add(name);
  }

  /** All three are in tiles or of a tile. With `areas`, whatever lies in none of them is blocked. */
  finish(origin: Point, tileSize: Size, areas?: Rect[]): LoadedMap {
    const { canvas, rules, markers, usage } = this;
    const { cellsPerTile } = canvas;
    const first = canvas.hasWalls || this.fences.count > 0 ? [] : [this.nothingBlocks()];
    if (areas) canvas.blockOutside(areas.map((area) => scaleRect(area, cellsPerTile)));
    const grid = canvas.finish(this.fences.plane);
    const pointOf = (marker: Marker): Point => standingPoint(marker, grid, canvas);
    const spawns = this.spawns.map((spawn): Spawn => {
      if (!("centre" in spawn)) return spawn;
      return spawn.name ? { ...pointOf(spawn), name: spawn.name } : pointOf(spawn);
    });
    const isWholeFile = this.options.level === undefined && !this.options.ignoreLayers?.length;
    const links = new LinkMaker(markers, isWholeFile, rules);
    links.addTo(grid, pointOf);
    for (const marker of markers)
      usage.note(
        marker.layer.path,
        marker.tags,
        marker.changesGrid || marker.isSpawn || links.linked.has(marker),
      );
    const warnings = [
      ...first,
      ...canvas.openDoubts(),
      ...this.sealedPassage(),
      ...rules.unusedNames(),
      ...this.unusedProperties(),
      ...rules.warnings,
    ];
    const more = warnings.length - (MAX_WARNINGS - 1);
    if (more > 1) warnings.splice(-more, more, `and ${more} more warnings`);
    return {
      grid,
      spawns,
      objects: this.objects.finish(markers),
      warnings,
      origin: scale(origin, cellsPerTile),
      tileSize: { width: tileSize.width / cellsPerTile, height: tileSize.height / cellsPerTile },
      unused: usage.unused(),
      painted: spawns.length > 0 ? canvas.painted : undefined,
    };
  }

  private sealedPassage(): string[] {
    const cell = this.canvas.cellsPerTile === 1 ? this.passages.findSealed() : undefined;
    if (!cell) return [];
    return [
      `shapes that only clip its cells close the passage at ${cell.x},${cell.y}; ` +
        `finer cells open it, as with --cells-per-tile ${FINENESS} (in code, cellsPerTile)`,
    ];
  }

  /** A mistyped layer would let units walk through walls, so it is an error. */
  private checkLayerNames(): void {
    const { collisionLayers = [], ignoreLayers = [] } = this.options;
    const known = new Set(this.layers.flatMap((layer) => layer.names.map(fold)));
    const unknown = [...collisionLayers, ...ignoreLayers].find((name) => !known.has(fold(name)));
    if (unknown === undefined) return;
    throw new Error(`no layer is named ${quote(unknown)}; layers found: ${this.layerList()}`);
  }

  private unusedProperties(): string[] {
    const { collisionProperties, walkableProperties, penaltyProperties, terrainProperties } = this.options;
    const known = new Set(
      [...this.propertyNames].flatMap((name) => [name, name.slice(name.lastIndexOf(".") + 1)].map(fold)),
    );
    return [collisionProperties, walkableProperties, penaltyProperties, terrainProperties]
      .flatMap((names) => names ?? [])
      .filter((name) => !known.has(fold(name)))
      .map(
        (name) => `no property is named ${quote(name)}; properties found: ${listNames(this.propertyNames)}`,
      );
  }

  private nothingBlocks(): string {
    return (
      `nothing blocks. Layers found: ${this.layerList()}. Properties found: ${listNames(this.propertyNames)}. ` +
      "Name yours with --collision-layer or --collision-property (in code, collisionLayers or collisionProperties)"
    );
  }

  private layerList(): string {
    return listNames(this.layers.map(({ path }) => path));
  }
}
