import { describesOther, fold } from "./names.js";

export interface Property {
  name: string;
  value: unknown;
  /** The ids of the objects or entities that it refers to. */
  targets?: string[];
  /** The Tiled class whose defaults fill in its members. */
  className?: string;
  /** It is the default of a class or a tileset, which the owner may never have thought about. */
  isInherited?: boolean;
}

/** By lower-case name. A member of a class property appears as "property.member", and mostly as "member" too. */
export type Properties = ReadonlyMap<string, Property>;

export const NO_PROPERTIES: Properties = new Map();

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
export const merged = (...sources: Properties[]): Properties =>
  new Map(sources.flatMap((properties) => [...properties]));

export const inherited = (properties: Properties): Properties =>
  new Map([...properties].map(([key, property]) => [key, { ...property, isInherited: true }]));

export function toProperties(list: Property[]): Properties {
  const properties = new Map<string, Property>();
  let count = 0;
  const add = (property: Property, owners: string[]): void => {
    if (++count > MAX_PROPERTIES) throw new Error(`past the limit of ${MAX_PROPERTIES} properties`);
    const path = [...owners, property.name];
    const name = path.join(".");
    const { value, className } = property;
    if (typeof value === "object" && value !== null && !Array.isArray(value)) {
      if (className) properties.set(`${fold(name)}.`, { name, value: "", className });
      for (const [member, inner] of Object.entries(value)) add({ name: member, value: inner }, path);
      return;
    }
    properties.set(fold(name), { ...property, name });
    const key = fold(property.name);
    if (!properties.has(key) && !owners.some(describesOther)) properties.set(key, { ...property, name });
  };
  for (const property of list) add(property, []);
  return properties;
}
