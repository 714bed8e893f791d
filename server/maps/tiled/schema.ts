// The parts of Tiled's JSON format that bear on a grid. TMX is first rewritten in the same form.
import { z } from "zod";
import { natural, positive, real, whole } from "../level/parse.js";
import { toProperties } from "../level/properties.js";
import { toProperty } from "./properties.js";

const text = z.string().optional();
const point = z.object({ x: real.default(0), y: real.default(0) });

/** Before Tiled 1.2, lists of properties and tiles were objects keyed by name or id. */
function keyedList<Item extends z.ZodType>(item: Item, toItem: (key: string, value: unknown) => unknown) {
  const toList = (value: unknown): unknown =>
    typeof value === "object" && !Array.isArray(value)
      ? Object.entries(value ?? {}).map(([key, entry]) => toItem(key, entry))
      : (value ?? []);
  return z.preprocess(toList, z.array(item)).prefault([]);
}

const property = z
  .object({
    name: z.string(),
    value: z.unknown().optional(),
    type: text,
    propertytype: text,
    members: z.unknown().optional(),
  })
  .transform(toProperty);

const properties = keyedList(property, (name, value) => ({ name, value })).transform(toProperties);

/** Nothing has a default here, because a field left out is taken from the object's template. */
const object = z.object({
  id: natural.optional(),
  name: text,
  type: text,
  class: text,
  template: text,
  gid: natural.optional(),
  x: real.optional(),
  y: real.optional(),
  width: real.optional(),
  height: real.optional(),
  rotation: real.optional(),
  point: z.boolean().optional(),
  ellipse: z.boolean().optional(),
  capsule: z.boolean().optional(),
  polygon: z.array(point).optional(),
  polyline: z.array(point).optional(),
  text: z.unknown().optional(),
  properties,
});

const tile = z.object({
  id: natural,
  type: text,
  class: text,
  width: real.optional(),
  height: real.optional(),
  imagewidth: real.optional(),
  imageheight: real.optional(),
  objectgroup: z.object({ objects: z.array(object).default([]) }).nullish(),
  properties,
});

export const tilesetSchema = z.object({
  firstgid: natural.default(1),
  source: text,
  name: z.string().default(""),
  class: text,
  properties,
  tilecount: natural.optional(),
  tilewidth: real.optional(),
  tileheight: real.optional(),
  tileoffset: point.default({ x: 0, y: 0 }),
  objectalignment: z.string().default("unspecified"),
  tilerendersize: text,
  tiles: keyedList(tile, (id, fields) => ({ id, ...(fields as object) })),
  tileproperties: z.record(z.string(), properties).default({}),
});

export const templateSchema = z.object({ tileset: tilesetSchema.optional(), object });

/** Its items are checked as they are decoded, which is much quicker for millions of them. */
const tileData = z.custom<string | unknown[]>((data) => typeof data === "string" || Array.isArray(data), {
  error: "expected tile data",
});

const chunk = z.object({ x: whole, y: whole, width: natural, height: natural, data: tileData });

const layer = z.object({
  type: text,
  name: z.string().default(""),
  class: z.string().default(""),
  width: natural.optional(),
  height: natural.optional(),
  offsetx: real.default(0),
  offsety: real.default(0),
  encoding: text,
  compression: text,
  data: tileData.optional(),
  chunks: z.array(chunk).optional(),
  objects: z.array(object).default([]),
  properties,
  get layers() {
    return z.array(layer).optional();
  },
});

export const mapSchema = z.object({
  orientation: z.string().default("orthogonal"),
  infinite: z
    .unknown()
    .optional()
    .transform((value) => ["true", "1"].includes(String(value))),
  width: natural,
  height: natural,
  tilewidth: positive,
  tileheight: positive,
  tilesets: z.array(tilesetSchema).default([]),
  layers: z.array(layer),
});

export type TiledMap = z.output<typeof mapSchema>;
export type TiledLayer = z.output<typeof layer>;
export type TiledChunk = z.output<typeof chunk>;
export type TiledObject = z.output<typeof object>;
export type TiledTileset = z.output<typeof tilesetSchema>;
