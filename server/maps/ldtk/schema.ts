// The parts of LDtk's JSON format that bear on a grid.
import { z } from "zod";
import { natural, positive, real, whole } from "../level/parse.js";

const name = z.string().nullish();
const pair = z.tuple([real, real]);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);

const field = z.object({ __identifier: z.string(), __value: z.unknown().optional() });

const entity = z.object({
  __identifier: z.string(),
  __tags: list(z.string()),
  __pivot: pair.default([0, 0]),
  iid: z.string().optional(),
  px: pair,
  width: real.default(0),
  height: real.default(0),
  fieldInstances: list(field),
});

/** A level has thousands, and plain numbers are checked several times as quickly as the kinds that XML needs. */
const tile = z.object({
  px: z.tuple([z.number(), z.number()]),
  t: z.number().optional(),
  f: z.number().optional(),
});

const layer = z.object({
  __identifier: z.string(),
  __type: z.string(),
  __cWid: natural,
  __cHei: natural,
  __gridSize: positive,
  __pxTotalOffsetX: real.default(0),
  __pxTotalOffsetY: real.default(0),
  __tilesetDefUid: whole.nullish(),
  layerDefUid: whole.optional(),
  // Its items are checked as they are painted, which is much quicker for millions of them.
  intGridCsv: z.custom<unknown[]>(Array.isArray, { error: "expected an array" }).default([]),
  gridTiles: list(tile),
  autoLayerTiles: list(tile),
  entityInstances: list(entity),
});

export const levelSchema = z.object({
  identifier: z.string(),
  iid: z.string().default(""),
  worldX: real.default(0),
  worldY: real.default(0),
  worldDepth: whole.default(0),
  pxWid: positive,
  pxHei: positive,
  externalRelPath: name,
  layerInstances: z.array(layer).nullish(),
});

const layerDefinition = z.object({
  identifier: z.string(),
  uid: whole.optional(),
  intGridValues: list(z.object({ value: whole, identifier: name, groupUid: whole.optional() })),
  intGridValuesGroups: list(z.object({ uid: whole, identifier: name })),
});

const tileset = z.object({
  uid: whole,
  enumTags: list(z.object({ enumValueId: z.string(), tileIds: list(natural) })),
  customData: list(z.object({ tileId: natural, data: z.string() })),
});

const world = z.object({ identifier: z.string().default(""), worldLayout: name, levels: list(levelSchema) });

/** A project with one world has that world's fields itself. */
export const projectSchema = world.extend({
  defaultGridSize: positive.default(16),
  defs: z.object({ layers: list(layerDefinition), tilesets: list(tileset) }),
  worlds: list(world),
});

export type Project = z.output<typeof projectSchema>;
export type LdtkWorld = z.output<typeof world>;
export type LdtkLevel = z.output<typeof levelSchema>;
export type LdtkLayer = z.output<typeof layer>;
export type LdtkEntity = z.output<typeof entity>;
export type LdtkField = z.output<typeof field>;
