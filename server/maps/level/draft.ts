// What the Tiled and LDtk readers share. A reader paints cells and adds markers; spawn points and links are
// placed last, when the walls are known. Names are all that says what an author meant, so a name that
// suggests a wall but is not sure to be one leaves its cells open and gives a warning.
import type { Point, Rect } from "../../../shared/space.js";
import type { Size } from "../../grid/rect.js";
import { checkSpawnCount } from "../legend.js";
import { listNames, quote } from "../problems.js";
import type { LoadedMap, MapOptions, MapRequest, Spawn } from "../types.js";
import { Canvas } from "./canvas.js";
import { LinkMaker } from "./links.js";
import { type Marker, standingPoint } from "./markers.js";
import { fold } from "./names.js";
import { Raster } from "./raster.js";
import type { Paint, Rules } from "./rules.js";

export interface NamedLayer {
  path: string;
  /** Whatever an option may call it. */
  names: string[];
}

const MAX_WARNINGS = 50;

export class Draft {
  readonly canvas: Canvas;
  private readonly options: MapOptions;
  private readonly markers: Marker[] = [];
  private readonly spawns: (Marker | Point)[] = [];
  private readonly propertyNames = new Set<string>();

  constructor(
    size: Size,
    private readonly layers: NamedLayer[],
    readonly rules: Rules,
    { options, newGrid }: MapRequest,
  ) {
    this.options = options;
    this.checkLayerNames();
    this.canvas = new Canvas(newGrid(size));
  }

  raster(paint: Paint): Raster {
    return new Raster(this.canvas.height, this.canvas.painter(paint));
  }

  warn(problem: string): void {
    this.rules.warnings.add(problem);
  }

  addMarker(marker: Marker): void {
    this.markers.push(marker);
    this.noteProperties([...marker.properties.values()].map(({ name }) => name));
    if (marker.isSpawn) checkSpawnCount(this.spawns.push(marker));
  }

  addSpawnCell(x: number, y: number): void {
    checkSpawnCount(this.spawns.push({ x: x + 0.5, y: y + 0.5 }));
  }

  noteProperties(names: string[]): void {
    for (const name of names) this.propertyNames.add(name);
  }

  /** With `areas`, whatever lies in none of them is blocked. */
  finish(origin: Point, tileSize: Size, areas?: Rect[]): LoadedMap {
    const { canvas, rules } = this;
    const first = canvas.hasWalls ? [] : [this.nothingBlocks()];
    if (areas) canvas.blockOutside(areas);
    const grid = canvas.finish();
    const pointOf = (marker: Marker): Point => standingPoint(marker, grid, canvas);
    const spawns = this.spawns.map((spawn): Spawn => {
      if (!("centre" in spawn)) return spawn;
      return spawn.name ? { ...pointOf(spawn), name: spawn.name } : pointOf(spawn);
    });
    const isWholeFile = this.options.level === undefined && !this.options.ignoreLayers?.length;
    new LinkMaker(this.markers, isWholeFile, rules).addTo(grid, pointOf);
    const warnings = [
      ...first,
      ...canvas.openDoubts(),
      ...rules.unusedNames(),
      ...this.unusedProperties(),
      ...rules.warnings,
    ];
    const more = warnings.length - (MAX_WARNINGS - 1);
    if (more > 1) warnings.splice(-more, more, `and ${more} more warnings`);
    return { grid, spawns, warnings, origin, tileSize };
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
