import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "vitest";
import { hasData } from "./data.js";

/** The first of these programs that is on the PATH. */
export function findProgram(...names: string[]) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** A `test` that skips, saying what is missing, unless `available`. With GRIDMARCH_NO_SKIP it fails instead. */
export function testNeeding(what: string, available: unknown) {
  if (available) return test;
  if (process.env.GRIDMARCH_NO_SKIP) throw new Error(`These tests need ${what}`);
  console.warn(`Skipping tests that need ${what}`);
  return test.skip;
}

export const testNeedingData = () => testNeeding("the public maps: set GRIDMARCH_DATA", hasData);
