// Tiled saves only the properties that differ from their class's defaults, which are in the project file.
import { readdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { parseNamedJson, readNamedText } from "../files.js";
import { parseAs } from "../level/parse.js";
import { inherited, merged, type Properties, toProperties } from "../level/properties.js";
import { quotePath } from "../problems.js";

const member = z.object({
  name: z.string(),
  value: z.unknown().optional(),
  propertyType: z.string().optional(),
});
const projectSchema = z.object({
  propertyTypes: z.array(z.object({ name: z.string(), members: z.array(member).default([]) })).default([]),
});

type Member = z.output<typeof member>;
type Values = Record<string, unknown>;

/** Tiled forbids a class that holds itself, but a file may have one. */
const MAX_DEPTH = 4;

export class Classes {
  private readonly members = new Map<string, Member[]>();
  private readonly defaults = new Map<string, Values>();

  /** From the project files in the nearest folder that has any, starting with the map's own. */
  static async near(mapFile: string, warnings: Set<string>): Promise<Classes> {
    const classes = new Classes();
    for (const file of await projectFiles(dirname(resolve(mapFile)))) {
      try {
        const project = parseNamedJson(await readNamedText(file));
        if (Object.keys(project).length === 0) throw new Error("this is not a Tiled project");
        const { propertyTypes } = parseAs(projectSchema, project);
        for (const { name, members } of propertyTypes) classes.members.set(name, members);
      } catch (error) {
        warnings.add(`the classes of ${quotePath(file)} are not used: ${(error as Error).message}`);
      }
    }
    return classes;
  }

  /** The properties, over the defaults of their owner's class and of their own classes. */
  resolve(ownerClass: string | undefined, properties: Properties): Properties {
    if (this.members.size === 0) return properties;
    const ofOwner = Object.entries(this.valuesOf(ownerClass)).map(([name, value]) => ({ name, value }));
    const ofProperties = [...properties.values()]
      .filter(({ className }) => className)
      .map(({ name, className }) => ({ name, value: this.valuesOf(className) }));
    return merged(inherited(merged(toProperties(ofProperties), toProperties(ofOwner))), properties);
  }

  private valuesOf(className = "", depth = 0): Values {
    const known = this.defaults.get(className);
    if (known || depth > MAX_DEPTH) return known ?? {};
    const values = Object.fromEntries(
      (this.members.get(className) ?? []).map(({ name, value, propertyType }) => [
        name,
        typeof value === "object" ? { ...this.valuesOf(propertyType, depth + 1), ...value } : value,
      ]),
    );
    this.defaults.set(className, values);
    return values;
  }
}

async function projectFiles(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  const found = names.filter((name) => name.endsWith(".tiled-project")).map((name) => join(folder, name));
  return found.length > 0 || dirname(folder) === folder ? found : projectFiles(dirname(folder));
}
