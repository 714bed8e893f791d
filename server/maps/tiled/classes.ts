// Tiled saves only the properties that differ from their class's defaults, which are in the project file.
import { inherited, merged, type Properties, type Property, toProperties } from "../level/properties.js";
import { listNames } from "../problems.js";
import type { MapRequest } from "../types.js";
import { type Definitions, readDefinitions } from "./project.js";
import { targetsOf } from "./properties.js";

/** Tiled forbids a class that holds itself, but a file may have one. */
const MAX_DEPTH = 4;

export class Classes {
  private readonly defaults = new Map<string, Property[]>();
  private readonly missing = new Set<string>();

  private constructor(private readonly definitions: Definitions) {}

  static async of(request: MapRequest, warnings: Set<string>): Promise<Classes> {
    return new Classes(await readDefinitions(request, warnings));
  }

  /** The properties, over the defaults of their owner's class and of their own classes. */
  resolve(ownerClass: string | undefined, properties: Properties): Properties {
    if (this.definitions.size === 0) return properties;
    const instances = properties.written
      .filter(({ members }) => members)
      .map((instance) => ({ ...instance, members: this.defaultsOf(instance.className) }));
    const defaults = inherited(merged(toProperties(instances), toProperties(this.defaultsOf(ownerClass))));
    const written = [...defaults.written, ...properties.written.map((own) => this.withItemDefaults(own))];
    const resolved = new Map(defaults);
    for (const [key, property] of properties) {
      // In JSON, only its class says that a member is a reference, and which class it belongs to.
      const { targets, className = property.className } = defaults.get(key) ?? {};
      const isMember = property.name.includes(".");
      const typing = isMember && {
        className,
        targets: property.targets ?? (targets && targetsOf(property.value)),
      };
      resolved.set(key, { ...property, ...typing });
    }
    return Object.assign(resolved, { written });
  }

  /** Notes the classes that a thing in use needs: those of its properties, and any that is given. */
  expect({ written }: Properties, ownerClass?: string): void {
    const instances = written.flatMap((property) => property.items ?? property);
    for (const name of [ownerClass, ...instances.map(({ className }) => className)])
      if (name && !this.definitions.has(name)) this.missing.add(name);
  }

  warnOfMissing(warnings: Set<string>): void {
    if (this.missing.size === 0) return;
    warnings.add(
      `no definition is found for the ${this.missing.size > 1 ? "classes" : "class"} ${listNames(this.missing)}, ` +
        "so no defaults are read; if a Tiled project has one, name it with --project (in code, project)",
    );
  }

  private withItemDefaults(list: Property, depth = 0): Property {
    return list.items ? { ...list, items: list.items.map((item) => this.withDefaults(item, depth)) } : list;
  }

  private withDefaults(property: Property, depth: number): Property {
    const { members, className } = property;
    if (!members) return this.withItemDefaults(property, depth);
    const defaults = this.defaultsOf(className, depth);
    const own = members.map((member) =>
      defaults.some(({ name, targets }) => targets && name === member.name)
        ? { targets: targetsOf(member.value), ...member }
        : member,
    );
    return { ...property, members: [...defaults, ...own] };
  }

  private defaultsOf(className = "", depth = 0): Property[] {
    const known = this.defaults.get(className);
    if (known || depth > MAX_DEPTH) return known ?? [];
    const members = (this.definitions.get(className) ?? []).map((member) =>
      this.withDefaults(member, depth + 1),
    );
    this.defaults.set(className, members);
    return members;
  }
}
