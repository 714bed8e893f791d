// Lists a level's objects and entities for the game, as plain data in cells.
import type { Point } from "../../../shared/space.js";
import type { MapObject } from "../types.js";
import { type Marker, scopedId } from "./markers.js";
import type { Property } from "./properties.js";

const MAX_OBJECTS = 2 ** 20;
/** Of all objects together. Templates and classes can give each far more than the file holds. */
const MAX_VALUES = 2 ** 22;

export class ObjectList {
  private readonly objects: MapObject[] = [];
  private values = 0;

  constructor(private readonly cellsPerTile: number) {}

  add({ name = "", className, layer, box, points, properties }: Marker): void {
    if (this.objects.length === MAX_OBJECTS)
      throw new Error(`the map is past the limit of ${MAX_OBJECTS} objects`);
    this.count(points?.length ?? 0);
    this.objects.push({
      name,
      class: className,
      layer: layer.name,
      x: this.inCells(box.x),
      y: this.inCells(box.y),
      width: this.inCells(box.width),
      height: this.inCells(box.height),
      ...(points && {
        points: points.map(({ x, y }): Point => ({ x: this.inCells(x), y: this.inCells(y) })),
      }),
      properties: this.recordOf(properties.written),
    });
  }

  /** `markers` are those that were added, in their order. */
  finish(markers: Marker[]): MapObject[] {
    const wanted = new Set<string>();
    const want = (scope: string, properties: Iterable<Property>): void => {
      for (const { targets = [], items = [], members = [] } of properties) {
        for (const id of targets) wanted.add(scopedId(scope, id));
        want(scope, items);
        want(scope, members);
      }
    };
    for (const { scope, properties } of markers) want(scope, properties.values());
    for (const [index, { scope, id }] of markers.entries())
      if (wanted.size > 0 && wanted.has(scopedId(scope, id))) this.objects[index].id = id;
    return this.objects;
  }

  /** Without the dust of a rotation, which could put a point in the cell before, and without -0. */
  private inCells(tiles: number): number {
    const cells = tiles * this.cellsPerTile;
    const tidy = Math.round(cells * 1024) / 1024;
    return (Math.abs(cells - tidy) < 1e-9 ? tidy : cells) + 0;
  }

  /** A later property replaces an earlier one of its name, but two instances of a class pool their members. */
  private recordOf(properties: readonly Property[]): Record<string, unknown> {
    this.count(properties.length);
    const latest = new Map<string, Property>();
    for (const property of properties) {
      const earlier = property.members && latest.get(property.name)?.members;
      if (earlier) this.count(earlier.length);
      latest.set(
        property.name,
        earlier ? { ...property, members: earlier.concat(property.members ?? []) } : property,
      );
    }
    // Unlike an assignment, this makes "__proto__" a key like any other.
    return Object.fromEntries([...latest].map(([name, property]) => [name, this.dataOf(property)]));
  }

  private dataOf({ members, items, value = null, data = value }: Property): unknown {
    if (members) return this.recordOf(members);
    this.count(items?.length ?? 0);
    return items ? items.map((item) => this.dataOf(item)) : data;
  }

  private count(values: number): void {
    this.values += values;
    if (this.values > MAX_VALUES)
      throw new Error(`the objects are past the limit of ${MAX_VALUES} points and property values`);
  }
}
