// Tiled's typed properties: plain values, references to objects, instances of classes, and lists of any of them.
import type { Property } from "../level/properties.js";
import { truthOf } from "../level/properties.js";

/** A property, a member of a class or an item of a list, as a map or a project saves it. */
export interface SavedProperty {
  name: string;
  type?: string;
  value?: unknown;
  propertytype?: string;
  /** TMX gives the types of an instance's members. JSON leaves them to the project. */
  members?: unknown;
}

const isRecord = (value: unknown): value is object => typeof value === "object" && value !== null;

/** A reference that is not set is 0. */
export const targetsOf = (value: unknown): string[] => (Number(value) ? [String(value)] : []);

export function toProperty({ name, type, value, propertytype: className, members }: SavedProperty): Property {
  if (Array.isArray(members)) {
    return { name, value: "", className, members: members.map((member) => partOf(member, member?.name)) };
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => partOf(item, name));
    const targets = items.flatMap((item) => item.targets ?? []);
    return { name, value: items.map((item) => item.value), items, ...(targets.length > 0 && { targets }) };
  }
  if (isRecord(value)) {
    const members = Object.entries(value).map(([member, inner]) =>
      toProperty({ name: member, value: inner }),
    );
    return { name, value: "", className, members };
  }
  if (type === "object") return { name, value: typed("int", value), targets: targetsOf(value) };
  return { name, value: typed(type, value) };
}

function partOf(part: unknown, name: unknown): Property {
  const isTyped = isRecord(part) && ("value" in part || "members" in part);
  return toProperty({ ...(isTyped ? part : { value: part }), name: String(name) });
}

/** XML has only text. */
function typed(type: string | undefined, value: unknown): unknown {
  if (typeof value !== "string" || value === "") return value;
  if (type === "bool") return truthOf(value) ?? value;
  return (type === "int" || type === "float") && Number.isFinite(Number(value)) ? Number(value) : value;
}
