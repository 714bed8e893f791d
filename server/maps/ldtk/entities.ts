import type { Rect } from "../../../shared/space.js";
import {
  type FenceLine,
  type FenceStyle,
  fencesShapes,
  lineOf,
  sideLines,
  spineOf,
} from "../level/fence-style.js";
import { corners } from "../level/geometry.js";
import { meansPlayerStart } from "../level/names.js";
import type { Drawing } from "../level/pen.js";
import { merged } from "../level/properties.js";
import { changesCells, hasEffect, opened, overlay } from "../level/rules.js";
import { quote } from "../problems.js";
import type { PlacedLayer } from "./layers.js";
import { fieldProperties, tagProperties } from "./properties.js";
import type { LdtkEntity } from "./schema.js";

export function paintEntity(layer: PlacedLayer, entity: LdtkEntity): void {
  const { __identifier: name, __pivot: pivot, px } = entity;
  const { draft, tileSide, values, corner, named } = layer;
  const { rules } = draft;
  const [width, height] = [entity.width / tileSide, entity.height / tileSide];
  const x = corner.x + px[0] / tileSide - pivot[0] * width;
  const y = corner.y + px[1] / tileSide - pivot[1] * height;
  const box = { x, y, width, height };
  const cover: Drawing = (pen) => pen.polygon(corners(box));
  const label = `entity ${quote(name)} at ${px}`;
  const names = [name, ...entity.__tags];
  const properties = fieldProperties(entity.fieldInstances, layer);
  const isPassable = rules.isPassable(properties);
  const entry = values.entryFor(names);
  const described =
    entry ?? overlay(isPassable ? opened(layer.paint) : layer.paint, rules.thingPaint(names, properties));

  const style = rules.fenceStyle(names, merged(tagProperties(names), properties), layer.fence);
  const fences = entry ? [] : fencesOf(box, style, described.blocked, isPassable);
  draft.addFences(fences, label);
  const paint = fences.length > 0 ? opened(described) : described;
  if (hasEffect(paint)) draft.cover(paint, cover);
  const isSpawn = rules.isSpawn(names, named.names, properties) || meansPlayerStart(name);
  draft.addMarker({
    id: entity.iid,
    scope: "",
    label,
    name,
    className: name,
    names,
    tags: names,
    layer: named,
    properties,
    box,
    centre: { x: x + width / 2, y: y + height / 2 },
    isSpawn: entry ? Boolean(entry.spawn) : isSpawn && !paint.blocked,
    changesGrid: entry !== undefined || changesCells(paint) || fences.length > 0,
    cover,
  });
}

/** Along the sides that it names or, without any, along the entity itself if it is thin. */
function fencesOf(box: Rect, style: FenceStyle, blocks: boolean, isPassable: boolean): FenceLine[] {
  const sides = blocks ? [] : sideLines(box, style);
  const spine = sides.length === 0 && fencesShapes(style, blocks, isPassable) && spineOf(corners(box));
  return spine ? [lineOf(spine, style)] : sides;
}
