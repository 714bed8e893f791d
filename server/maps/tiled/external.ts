// Reads the files that a map refers to: external tilesets and object templates. Images are never needed.
import type { Size } from "../../grid/rect.js";
import { beside, parseNamedJson, readNamedText } from "../files.js";
import { parseAs } from "../level/parse.js";
import { merged } from "../level/properties.js";
import { quotePath, withinAsync } from "../problems.js";
import type { Classes } from "./classes.js";
import { type TiledObject, type TiledTileset, templateSchema, tilesetSchema } from "./schema.js";
import { type Tile, Tilesets } from "./tilesets.js";
import { parseTmx, rootTagOf } from "./tmx.js";

/** An object with its template's fields filled in, and its tile looked up. */
export interface WholeObject extends TiledObject {
  tile?: Tile;
}

interface Template {
  object: TiledObject;
  tilesets: Tilesets;
}

const NO_SHAPE = { point: false, ellipse: false, capsule: false, polygon: undefined, polyline: undefined };
/** Such as the automapping tiles, which live inside Tiled itself. */
const BUILT_INTO_TILED = /^(qrc)?:\//;

export class ExternalFiles {
  private readonly externalTilesets = new Map<string, TiledTileset>();
  private readonly templates = new Map<string, Template>();

  constructor(
    private readonly mapFile: string,
    private readonly gridSize: Size,
    private readonly classes: Classes,
  ) {}

  async tilesets(entries: TiledTileset[], referrer = this.mapFile): Promise<Tilesets> {
    const tilesets: TiledTileset[] = [];
    for (const entry of entries) {
      const { source, firstgid } = entry;
      if (!source || BUILT_INTO_TILED.test(source)) tilesets.push(entry);
      else {
        const tileset = await withinAsync(`tileset ${quotePath(source)}`, () =>
          this.externalTileset(beside(referrer, source)),
        );
        tilesets.push({ ...tileset, firstgid });
      }
    }
    return new Tilesets(tilesets, this.gridSize, this.classes);
  }

  async object(object: TiledObject, mapTilesets: Tilesets): Promise<WholeObject> {
    const tile = object.gid ? mapTilesets.find(object.gid) : undefined;
    const source = object.template;
    if (!source) return { ...object, tile };
    const template = await withinAsync(`template ${quotePath(source)}`, () =>
      this.template(beside(this.mapFile, source)),
    );
    const base = template.object;
    const hasOwnShape = Object.keys(NO_SHAPE).some((field) => field in object);
    return {
      ...base,
      ...(hasOwnShape && NO_SHAPE),
      ...object,
      properties: merged(base.properties, object.properties),
      // A template's tile id counts from its own tileset, not from the map's.
      tile: object.gid || !base.gid ? tile : template.tilesets.find(base.gid),
    };
  }

  private async externalTileset(file: string): Promise<TiledTileset> {
    const tileset =
      this.externalTilesets.get(file) ?? parseAs(tilesetSchema, await readDocument(file, "tileset"));
    this.externalTilesets.set(file, tileset);
    return tileset;
  }

  private async template(file: string): Promise<Template> {
    const known = this.templates.get(file);
    if (known) return known;
    const { object, tileset } = parseAs(templateSchema, await readDocument(file, "template"));
    const template = { object, tilesets: await this.tilesets(tileset ? [tileset] : [], file) };
    this.templates.set(file, template);
    return template;
  }
}

export async function readDocument(file: string, kind: string): Promise<unknown> {
  const text = await readNamedText(file);
  const document = rootTagOf(text) === kind ? parseTmx(text) : parseNamedJson(text);
  const { type, tilewidth } = Object(document);
  // Old versions of Tiled wrote no type.
  if (type === kind || (type === undefined && tilewidth !== undefined && kind !== "template"))
    return document;
  throw new Error(`this is not a Tiled ${kind}`);
}
