// A Tiled map is first opened, which gives its size, and then painted, alone or beside the others of its world.
import type { Point, Rect } from "../../../shared/space.js";
import { Draft } from "../level/draft.js";
import { subtract } from "../level/geometry.js";
import { parseAs } from "../level/parse.js";
import { changesCells, Rules } from "../level/rules.js";
import { SLACK } from "../level/snap.js";
import { refuseLevel } from "../options.js";
import { listNames, quote, UNKNOWN_FORMAT, within, withinAsync } from "../problems.js";
import type { LoadedMap, MapRequest } from "../types.js";
import { Classes } from "./classes.js";
import { ExternalFiles } from "./external.js";
import { boundsOf, checkTileCount, type FlatLayer, flattenLayers } from "./layers.js";
import type { Level } from "./level.js";
import { PlacedObject } from "./objects.js";
import { Projection } from "./projection.js";
import { mapSchema, type TiledMap } from "./schema.js";
import { paintTileLayer } from "./tile-layer.js";

export const NO_LEGEND = "a legend is not used for a Tiled map";

/** `document` is a Tiled map in its JSON form. */
export async function readTiled(document: unknown, request: MapRequest): Promise<LoadedMap> {
  refuseLevel(request.options);
  const rules = new Rules(request.options);
  const classes = await Classes.of(request, rules.warnings);
  const map = new OpenedMap(document, request.file, rules, classes);
  checkTileCount(map.layers);
  const draft = new Draft(map.bounds, map.layers, rules, request);
  await map.paint(draft, { x: 0, y: 0 });
  classes.warnOfMissing(rules.warnings);
  if (request.options.legend) rules.warnings.add(NO_LEGEND);
  return draft.finish({ x: map.bounds.x, y: map.bounds.y }, map.projection.tileSize);
}

export class OpenedMap {
  readonly source: TiledMap;
  readonly layers: FlatLayer[];
  /** In its own tiles. */
  readonly bounds: Rect;
  readonly projection: Projection;

  /** `file` is where its tilesets and templates are found from. */
  constructor(
    document: unknown,
    private readonly file: string,
    rules: Rules,
    private readonly classes: Classes,
  ) {
    this.source = parseMap(document);
    this.layers = flattenLayers(this.source, rules, classes);
    this.bounds = boundsOf(this.source, this.layers);
    const { tilewidth: width, tileheight: height, orientation } = this.source;
    this.projection = new Projection({ width, height }, orientation === "isometric");
  }

  /** `corner` is the tile where its bounds begin. */
  async paint(draft: Draft, corner: Point, name = ""): Promise<void> {
    const { projection, classes } = this;
    const files = new ExternalFiles(this.file, projection.tileSize, classes);
    const tilesets = await files.tilesets(this.source.tilesets);
    const warn = (problem: string): void => draft.warn(name ? `map ${quote(name)}: ${problem}` : problem);
    const level = { draft, name, origin: subtract(this.bounds, corner), projection, classes, tilesets, warn };
    draft.noteProperties(tilesets.propertyNames());
    for (const layer of this.layers.filter(({ ignored }) => !ignored)) {
      await withinAsync(`layer ${quote(layer.path)}`, () => this.paintLayer(level, layer, files));
    }
  }

  private async paintLayer(level: Level, layer: FlatLayer, files: ExternalFiles): Promise<void> {
    level.draft.noteProperties([...layer.properties.values()].map(({ name }) => name));
    const { draft, classes } = level;
    const isPlain = !changesCells(layer.paint) && !draft.rules.understands(layer.source.class);
    classes.expect(layer.properties, isPlain ? layer.source.class : undefined);
    paintTileLayer(level, layer);
    const outside: string[] = [];
    for (const [index, source] of layer.source.objects.entries()) {
      const whole = await files.object(source, level.tilesets);
      const label = `object ${whole.name ? quote(whole.name) : (whole.id ?? index + 1)}`;
      within(label, () => {
        const marker = new PlacedObject(level, layer, whole, label).place();
        draft.addMarker(marker);
        if (this.isOutside(level, marker.box, marker.changesGrid || marker.isSpawn)) outside.push(label);
      });
    }
    if (outside.length === 0) return;
    const edge = this.source.infinite ? "the map's chunks, where the grid ends" : "the map";
    level.warn(`layer ${quote(layer.path)} has objects outside ${edge}: ${listNames(outside, String)}`);
  }

  /** An author sees the edge of a finite map, and may draw over it on purpose. That of the chunks is not shown. */
  private isOutside({ origin }: Level, box: Rect, matters: boolean): boolean {
    const { width, height } = this.bounds;
    const { x, y } = subtract(box, subtract(this.bounds, origin));
    const gap = Math.max(-x - box.width, -y - box.height, x - width, y - height);
    const overhang = Math.max(-x, -y, x + box.width - width, y + box.height - height);
    if (!this.source.infinite) return matters && gap > 0;
    return gap > 0 || (matters && overhang > SLACK);
  }
}

function parseMap(document: unknown): TiledMap {
  const { type, layers, orientation = "orthogonal" } = Object(document);
  if (type === "tileset" || type === "template")
    throw new Error(`this is a Tiled ${type}; give the map that uses it`);
  if (type !== "map" && !Array.isArray(layers)) throw new Error(UNKNOWN_FORMAT);
  if (orientation !== "orthogonal" && orientation !== "isometric") {
    throw new Error(
      `the orientation is ${quote(orientation)}; only orthogonal and isometric maps have square cells`,
    );
  }
  return parseAs(mapSchema, document);
}
