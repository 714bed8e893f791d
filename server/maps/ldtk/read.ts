// An LDtk project holds worlds of levels. All become one grid, as fine as the finest layer that says anything.
import type { Rect } from "../../../shared/space.js";
import { beside, parseNamedJson, readNamedText } from "../files.js";
import { Draft } from "../level/draft.js";
import { enclose, overlap } from "../level/geometry.js";
import { chooseLevels, layOut } from "../level/layout.js";
import { parseAs } from "../level/parse.js";
import { Rules } from "../level/rules.js";
import { listNames, quote, quotePath, within, withinAsync } from "../problems.js";
import type { LoadedMap, MapRequest } from "../types.js";
import { paintEntity } from "./entities.js";
import { layerPaint, namedLayer, placeLayer } from "./layers.js";
import { type LdtkLayer, type LdtkLevel, type LdtkWorld, levelSchema, projectSchema } from "./schema.js";
import { SquarePainter } from "./squares.js";
import { Values } from "./values.js";

interface Level extends LdtkLevel {
  world: LdtkWorld;
  /** From the bottom up, without the ignored ones. */
  layers: LdtkLayer[];
}

type Part = Rect & { name: string };

export async function readLdtk(document: unknown, request: MapRequest): Promise<LoadedMap> {
  const { file, options } = request;
  const project = parseAs(projectSchema, document);
  const all = [project, ...project.worlds].flatMap((world) =>
    world.levels.map((level): Level => ({ ...level, world, layers: [] })),
  );
  const levels = chooseLevels(all, options.level, namesOf);
  const rules = new Rules(options);
  const isIgnored = (layer: LdtkLayer): boolean => rules.lists("ignoreLayers", [layer.__identifier]);
  for (const level of levels) {
    level.layerInstances ??= await withinAsync(`level ${quote(level.identifier)}`, () =>
      readLayers(level, file),
    );
    level.layers = level.layerInstances.filter((layer) => !isIgnored(layer)).reverse();
  }
  const everyLayer = levels.flatMap((level) => level.layerInstances ?? []);
  const tileSide = finestGrid(levels, rules) ?? project.defaultGridSize;
  const parts = placeLevels(levels, tileSide, request.cellsPerTile, rules.warnings);
  if (levels.length === 1 && options.level !== undefined) Object.assign(parts[0], { x: 0, y: 0 });
  const { origin, size, areas } = layOut(parts, rules.warnings);

  const named = everyLayer.map(namedLayer);
  const draft = new Draft(size, named, rules, request);
  const values = new Values(project, options.legend ?? {}, rules);
  for (const [index, level] of levels.entries()) {
    for (const layer of level.layers) {
      within(`level ${quote(level.identifier)}: layer ${quote(layer.__identifier)}`, () => {
        const placed = placeLayer({ project, draft, values, tileSide }, layer, areas[index]);
        new SquarePainter(placed).paint();
        for (const entity of layer.entityInstances)
          within(`entity ${quote(entity.__identifier)}`, () => paintEntity(placed, entity));
      });
    }
  }
  values.warnOfUnusedKeys();
  if (options.project !== undefined) rules.warnings.add("a Tiled project is not used for an LDtk file");
  return draft.finish(origin, { width: tileSide, height: tileSide }, areas);
}

function namesOf({ identifier, iid, world }: Level): string[] {
  if (!world.identifier) return [identifier, iid];
  return [`${world.identifier}/${identifier}`, identifier, iid, world.identifier];
}

async function readLayers({ externalRelPath: path }: LdtkLevel, projectFile: string): Promise<LdtkLayer[]> {
  if (!path) throw new Error("it has no layers, and names no file that holds them");
  return withinAsync(quotePath(path), async () => {
    const document = parseNamedJson(await readNamedText(beside(projectFile, path)));
    if (!Array.isArray(document.layerInstances)) throw new Error("the file has no layers");
    return parseAs(levelSchema, document).layerInstances as LdtkLayer[];
  });
}

function finestGrid(levels: Level[], rules: Rules): number | undefined {
  const layers = levels.flatMap((level) => level.layers);
  const telling = layers.filter(
    (layer) =>
      layer.intGridCsv.some(Boolean) || (layer.gridTiles.length > 0 && layerPaint(layer, rules).blocked),
  );
  const candidates = telling.length > 0 ? telling : layers.filter((layer) => layer.__type === "IntGrid");
  return candidates.map((layer) => layer.__gridSize).sort((a, b) => a - b)[0];
}

/** In tiles. Another world, or a floor that would cover one already placed, goes below the rest, past a wall. */
function placeLevels(levels: Level[], tileSide: number, cellsPerTile: number, warnings: Set<string>): Part[] {
  const parts = new Map<Level, Part>();
  for (const floor of floorsOf(levels)) {
    const own = placeFloor(floor, tileSide);
    const placed = [...parts.values()];
    const isApart = floor[0].world !== levels[0].world || own.some((a) => placed.some((b) => overlap(a, b)));
    if (isApart) {
      const [above, box] = [enclose(placed), enclose(own)];
      for (const part of own) {
        part.x += above.x - box.x;
        part.y += above.y + Math.ceil(above.height) + 1 - box.y;
      }
      warnings.add(
        `${listNames(own.map(({ name }) => name))}: on another world or depth, so placed below the rest, ` +
          `from row ${(Math.ceil(above.height) + 1) * cellsPerTile}; load one alone with --level`,
      );
    }
    for (const [index, level] of floor.entries()) parts.set(level, own[index]);
  }
  return levels.map((level) => parts.get(level) as Part);
}

/** The levels of each world and depth, the ground floor first. */
function floorsOf(levels: Level[]): Level[][] {
  return [...new Set(levels.map(({ world }) => world))].flatMap((world) => {
    const own = levels.filter((level) => level.world === world);
    const depths = [...new Set(own.map((level) => level.worldDepth))].sort(
      (a, b) => Math.abs(a) - Math.abs(b),
    );
    return depths.map((depth) => own.filter((level) => level.worldDepth === depth));
  });
}

/** A linear layout gives no places: its levels follow one another. */
function placeFloor(levels: Level[], tileSide: number): Part[] {
  const next = { x: 0, y: 0 };
  return levels.map((level) => {
    const size = { width: Math.ceil(level.pxWid / tileSide), height: Math.ceil(level.pxHei / tileSide) };
    const part = { ...size, ...next, name: namesOf(level)[0] };
    if (level.world.worldLayout === "LinearHorizontal") next.x += size.width;
    else if (level.world.worldLayout === "LinearVertical") next.y += size.height;
    else return { ...part, x: level.worldX / tileSide, y: level.worldY / tileSide };
    return part;
  });
}
