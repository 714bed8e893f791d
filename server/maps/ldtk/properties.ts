// LDtk has three ways to describe a thing: an entity's fields, tags, and a tile's custom data.
import type { Point } from "../../../shared/space.js";
import { parseNamedJson } from "../files.js";
import { directionsIn, meansFence, meansOneWay, meansTransparent } from "../level/names.js";
import { NO_PROPERTIES, type Properties, type Property, toProperties } from "../level/properties.js";
import type { PlacedLayer } from "./layers.js";
import type { LdtkField } from "./schema.js";

export function fieldProperties(fields: LdtkField[], layer: PlacedLayer): Properties {
  return toProperties(fields.map((field) => toProperty(field, layer)));
}

/** A tag such as "Fence_up" or "OneWay" says what a true property of that name would. */
export function tagProperties(tags: string[]): Properties {
  const flags = tags.filter(
    (tag) => (meansFence(tag) && directionsIn(tag).length > 0) || meansOneWay(tag) || meansTransparent(tag),
  );
  return toProperties(flags.map((name) => ({ name, value: true })));
}

/** Custom data is free text. Authors write JSON, or words and pairs such as "fence: up", a line each or in a row. */
export function dataProperties(data: string): Properties {
  if (data === "") return NO_PROPERTIES;
  return toProperties((jsonEntries(data) ?? textEntries(data)).map(([name, value]) => ({ name, value })));
}

function jsonEntries(data: string): [string, unknown][] | undefined {
  try {
    const entries = Object.entries(parseNamedJson(data));
    return entries.length > 0 ? entries : undefined;
  } catch {
    return undefined;
  }
}

/** After a pair, a bare direction goes on with its value, as in "fence: up, left". */
function textEntries(data: string): [string, unknown][] {
  return data
    .split(/[;\r\n{}]|,(?!\s?["']?(?:up|down|left|right|top|bottom|north|south|east|west)\b)/i)
    .flatMap((part) => {
      const [name, value = "true"] = part.replace(/["']/g, "").split(/[:=]/, 2);
      return name.trim() ? [[name.trim(), value.trim()]] : [];
    });
}

function toProperty({ __identifier: name, __value: value = null }: LdtkField, layer: PlacedLayer): Property {
  const items = [value].flat().map((item) => Object(item));
  const targets = items.flatMap((item) => item.entityIid ?? []);
  if (targets.length > 0) return { name, value: "", data: value, targets };
  const points = items.filter(({ cx, cy }) => Number.isFinite(cx) && Number.isFinite(cy));
  if (points.length === 0) return { name, value: value ?? "", data: value };
  const { corner, side, draft } = layer;
  const { cellsPerTile } = draft.canvas;
  const places = points.map(
    ({ cx, cy }): Point => ({ x: corner.x + (cx + 0.5) * side, y: corner.y + (cy + 0.5) * side }),
  );
  const data = places.map(({ x, y }, index) => ({
    ...points[index],
    x: x * cellsPerTile,
    y: y * cellsPerTile,
  }));
  return { name, value: "", data: Array.isArray(value) ? data : data[0], places };
}
