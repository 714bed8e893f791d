import type { Point } from "../../../shared/space.js";
import { describesOther, fold } from "./names.js";

export interface Property {
  name: string;
  value: unknown;
  /** What the game is given, if that is not the value. */
  data?: unknown;
  /** The ids of the objects or entities that it refers to. */
  targets?: string[];
  /** The points of the map that it gives, in tiles. */
  places?: Point[];
  /** Of a list. */
  items?: Property[];
  /** Of an instance of a Tiled class. */
  members?: Property[];
  /** The Tiled class that it is an instance or a member of. */
  className?: string;
  /** It is the default of a class or a tileset, which the owner may never have thought about. */
  isInherited?: boolean;
}

/** By lower-case name. A member of a class property appears as "property.member", and mostly as "member" too. */
export interface Properties extends ReadonlyMap<string, Property> {
  /** As the files nest and spell them. Later ones override earlier ones. */
  readonly written: readonly Property[];
}

export const NO_PROPERTIES: Properties = Object.assign(new Map(), { written: [] });

/** Of one owner, with their members. A few classes that hold each other can have billions. */
const MAX_PROPERTIES = 2 ** 16;

const TRUTH = new Map([
  ["true", true],
  ["yes", true],
  ["1", true],
  ["false", false],
  ["no", false],
  ["0", false],
]);

export const truthOf = (value: unknown): boolean | undefined => TRUTH.get(fold(String(value)));

/** Later ones override earlier ones. */
export function merged(...sources: Properties[]): Properties {
  const filled = sources.filter(({ written }) => written.length > 0);
  if (filled.length <= 1) return filled[0] ?? NO_PROPERTIES;
  const written = filled.flatMap((properties) => properties.written);
  return Object.assign(new Map(filled.flatMap((properties) => [...properties])), { written });
}

export function inherited(properties: Properties): Properties {
  const entries = [...properties].map(
    ([key, property]) => [key, { ...property, isInherited: true }] as const,
  );
  return Object.assign(new Map(entries), { written: properties.written });
}

export function toProperties(written: Property[]): Properties {
  if (written.length === 0) return NO_PROPERTIES;
  const properties = new Map<string, Property>();
  let count = 0;
  const add = (property: Property, owners: string[], className?: string): void => {
    if (++count > MAX_PROPERTIES) throw new Error(`past the limit of ${MAX_PROPERTIES} properties`);
    const path = [...owners, property.name];
    if (property.members) {
      for (const member of property.members) add(member, path, property.className);
      return;
    }
    const name = path.join(".");
    const entry = owners.length > 0 ? { ...property, name, className } : property;
    properties.set(fold(name), entry);
    const key = fold(property.name);
    const isFree = (properties.get(key)?.name ?? name) === name;
    if (isFree && !owners.some(describesOther)) properties.set(key, entry);
  };
  for (const property of written) add(property, []);
  return Object.assign(properties, { written });
}
