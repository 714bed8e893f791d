import { join, resolve } from "node:path";

const folder = process.env.GRIDMARCH_DATA;

export const hasData = Boolean(folder);

/** The path of a public reference file, such as `movingai/arena.map`. */
export function dataPath(...parts: string[]) {
  if (!folder) throw new Error("GRIDMARCH_DATA is not set");
  return join(resolve(folder), ...parts);
}
