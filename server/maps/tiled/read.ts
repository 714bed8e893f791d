import { addSpawn } from "../legend.js";
import { listNames, quote, UNKNOWN_FORMAT, within, withinAsync } from "../problems.js";
import type { LoadedMap, MapOptions, Spawn } from "../types.js";
import { Canvas } from "./canvas.js";
import { boundsOf, type FlatLayer, flattenLayers } from "./layers.js";
import type { Level } from "./level.js";
import { Links } from "./links.js";
import { PlacedObject } from "./objects.js";
import { Projection } from "./projection.js";
import { fold, Rules } from "./rules.js";
import { mapSchema, type Properties, parseAs, type TiledMap } from "./schema.js";
import { TileLayerPainter } from "./tile-layer.js";

/** What painting came across, beside the cells. */
interface Findings {
  spawns: Spawn[];
  propertyNames: Set<string>;
}

const MAX_WARNINGS = 50;

/** `document` is a Tiled map in its JSON form. `file` is where its tilesets and templates are found from. */
export async function readTiled(document: unknown, file: string, options: MapOptions): Promise<LoadedMap> {
  const map = parseMap(document);
  const warnings = new Set<string>();
  const rules = new Rules(options, warnings);
  const layers = flattenLayers(map, rules);
  checkLayerNames(layers, options);
  const { x, y, width, height } = boundsOf(map, layers);
  const tileSize = { width: map.tilewidth, height: map.tileheight };
  const links = new Links(file, tileSize);
  const tilesets = await links.tilesets(map.tilesets);
  const projection = new Projection(tileSize, map.orientation === "isometric");
  const level: Level = {
    canvas: new Canvas(width, height),
    origin: { x, y },
    projection,
    rules,
    tilesets,
    warnings,
  };

  const found: Findings = { spawns: [], propertyNames: new Set(tilesets.propertyNames()) };
  for (const layer of layers.filter(({ ignored }) => !ignored)) {
    await withinAsync(`layer ${quote(layer.path)}`, () => paintLayer(level, layer, links, found));
  }
  const grid = level.canvas.finish();
  const general = unusedOptionWarnings(options, found);
  if (!grid.blocked.includes(1)) general.unshift(nothingBlocksWarning(layers, found));
  return {
    grid,
    spawns: found.spawns,
    warnings: [...general, ...warnings].slice(0, MAX_WARNINGS),
    origin: level.origin,
    tileSize,
  };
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

async function paintLayer(level: Level, layer: FlatLayer, links: Links, found: Findings): Promise<void> {
  const note = (properties: Properties): void => {
    for (const { name } of properties.values()) found.propertyNames.add(name);
  };
  note(layer.source.properties);
  new TileLayerPainter(level, layer).paint();
  for (const [index, source] of layer.source.objects.entries()) {
    const object = new PlacedObject(level, layer, await links.object(source, level.tilesets));
    note(object.properties);
    within(`object ${source.name ? quote(source.name) : (source.id ?? index + 1)}`, () => {
      const spawn = object.asSpawn();
      if (spawn) addSpawn(found.spawns, spawn);
      object.paint();
    });
  }
}

/** A mistyped layer would let units walk through walls, so it is an error. */
function checkLayerNames(layers: FlatLayer[], { collisionLayers = [], ignoreLayers = [] }: MapOptions): void {
  const known = new Set(layers.flatMap((layer) => layer.names.map(fold)));
  const unknown = [...collisionLayers, ...ignoreLayers].find((name) => !known.has(fold(name)));
  if (unknown === undefined) return;
  throw new Error(
    `no layer is named ${quote(unknown)}; layers found: ${listNames(layers.map(({ path }) => path))}`,
  );
}

function unusedOptionWarnings(options: MapOptions, { propertyNames, spawns }: Findings): string[] {
  const { collisionProperties, walkableProperties, penaltyProperties, terrainProperties } = options;
  const known = new Set(
    [...propertyNames].flatMap((name) => [name, name.slice(name.lastIndexOf(".") + 1)].map(fold)),
  );
  const warnings = [collisionProperties, walkableProperties, penaltyProperties, terrainProperties]
    .flatMap((names) => names ?? [])
    .filter((name) => !known.has(fold(name)))
    .map((name) => `no property is named ${quote(name)}; properties found: ${listNames(propertyNames)}`);
  if (options.spawnNames?.length && spawns.length === 0) {
    warnings.push(`no object has the name, class or layer ${listNames(options.spawnNames)}`);
  }
  if (options.legend) warnings.push("a legend is not used for a Tiled map");
  return warnings;
}

function nothingBlocksWarning(layers: FlatLayer[], { propertyNames }: Findings): string {
  return (
    `nothing blocks. Layers found: ${listNames(layers.map(({ path }) => path))}. ` +
    `Properties found: ${listNames(propertyNames)}. ` +
    "Name yours with --collision-layer or --collision-property (in code, collisionLayers or collisionProperties)"
  );
}
