// Finds and reads the files that define Tiled's classes: a project, and the object types file of one before 1.9.
import { readdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { beside, parseNamedJson, readNamedText } from "../files.js";
import { FIRST_PROBLEM_ONLY, parseAs } from "../level/parse.js";
import type { Property } from "../level/properties.js";
import { quotePath, withinAsync } from "../problems.js";
import type { MapRequest } from "../types.js";
import { toProperty } from "./properties.js";
import { parseTmx, rootTagOf } from "./tmx.js";

/** The members of each class, with their defaults. */
export type Definitions = Map<string, Property[]>;

const text = z.string().optional();
const members = z
  .array(
    z
      .object({ name: z.string(), type: text, value: z.unknown().optional(), propertyType: text })
      .transform(({ propertyType, ...member }) => toProperty({ ...member, propertytype: propertyType })),
  )
  .optional();
const projectSchema = z.object({
  objectTypesFile: text,
  propertyTypes: z.array(z.object({ name: z.string(), members, properties: members })).default([]),
});

type Project = z.output<typeof projectSchema>;

/** From the file that the options name, or else the projects in the nearest folder that has any. */
export async function readDefinitions(
  { file, options }: MapRequest,
  warnings: Set<string>,
): Promise<Definitions> {
  const definitions: Definitions = new Map();
  const define = ({ propertyTypes }: Project): void => {
    for (const { name, members, properties } of propertyTypes)
      definitions.set(name, members ?? properties ?? []);
  };
  const orWarn = (source: string, read: () => Promise<void>): Promise<unknown> =>
    read().catch(({ message }) =>
      warnings.add(`the classes of ${quotePath(source)} are not used: ${message}`),
    );
  const read = async (source: string): Promise<void> => {
    const project = await readProject(source);
    define(project);
    if (!project.objectTypesFile) return;
    const typesFile = beside(source, project.objectTypesFile);
    await orWarn(typesFile, async () => define(await readProject(typesFile)));
  };
  const { project } = options;
  if (project !== undefined) await withinAsync(`project ${quotePath(project)}`, () => read(project));
  else
    for (const source of await projectsNear(dirname(resolve(file)))) await orWarn(source, () => read(source));
  return definitions;
}

/** A file of types alone is read as a project that has nothing else. */
async function readProject(file: string): Promise<Project> {
  const text = await readNamedText(file);
  if (rootTagOf(text) === "objecttypes") return parseAs(projectSchema, parseTmx(text));
  const isList = /^\s*\[/.test(text);
  const document = parseNamedJson(isList ? `{"propertyTypes":${text}}` : text);
  // A list does not say what it is, so it may be any file, which an error must not quote.
  const isProject = isList
    ? projectSchema.safeParse(document, FIRST_PROBLEM_ONLY).success
    : ["propertyTypes", "objectTypesFile", "folders"].some((key) => key in document);
  if (isProject) return parseAs(projectSchema, document);
  throw new Error("this is not a Tiled project, nor a file of its types");
}

async function projectsNear(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  const found = names.filter((name) => /\.tiled-project$/i.test(name)).map((name) => join(folder, name));
  return found.length > 0 || dirname(folder) === folder ? found : projectsNear(dirname(folder));
}
