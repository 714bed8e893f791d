// Reads the files that a map refers to: external tilesets and object templates. Images are never needed.
import { dirname, resolve } from "node:path";
import type { Size } from "../../grid/rect.js";
import { decodeText, parseJson, readBytes } from "../files.js";
import { quote, withinAsync } from "../problems.js";
import { parseAs, type TiledObject, type TiledTileset, templateSchema, tilesetSchema } from "./schema.js";
import { type Tile, Tilesets } from "./tilesets.js";
import { parseTmx } from "./tmx.js";

/** An object with its template's fields filled in, and its tile looked up. */
export interface LinkedObject extends TiledObject {
  tile?: Tile;
}

interface Template {
  object: TiledObject;
  tilesets: Tilesets;
}

const NO_SHAPE = { point: false, ellipse: false, capsule: false, polygon: undefined, polyline: undefined };
/** Such as the automapping tiles, which live inside Tiled itself. */
const BUILT_INTO_TILED = /^(qrc)?:\//;

export class Links {
  private readonly externalTilesets = new Map<string, TiledTileset>();
  private readonly templates = new Map<string, Template>();

  constructor(
    private readonly mapFile: string,
    private readonly gridSize: Size,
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
    return new Tilesets(tilesets, this.gridSize);
  }

  async object(object: TiledObject, mapTilesets: Tilesets): Promise<LinkedObject> {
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
      properties: new Map([...base.properties, ...object.properties]),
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

const beside = (referrer: string, source: string): string =>
  resolve(dirname(referrer), source.replaceAll("\\", "/"));

/** A long path is cut at its start, since its end names the file. */
const quotePath = (path: string): string => quote(path.length > 60 ? `…${path.slice(-59)}` : path);

async function readDocument(file: string, kind: string): Promise<unknown> {
  const text = decodeText(await readBytes(file));
  const start = text.trimStart()[0];
  const document = start === "<" ? parseTmx(text) : start === "{" ? parseJson(text) : {};
  const { type, tilewidth } = Object(document);
  const isOldTileset = type === undefined && tilewidth !== undefined && kind === "tileset";
  if (type === kind || isOldTileset) return document;
  throw new Error(`this is not a Tiled ${kind}`);
}
