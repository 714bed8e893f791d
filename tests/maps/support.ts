import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import type { Grid } from "../../server/grid/grid.js";
import { loadMap } from "../../server/maps/load-map.js";
import type { MapOptions } from "../../server/maps/types.js";

const scratch = mkdtempSync(join(tmpdir(), "gridmarch-maps-"));
afterAll(() => rmSync(scratch, { recursive: true }));

type Content = string | Uint8Array | object;

/** Writes files into a new folder, objects as JSON, and gives the first one's path. */
export function save(files: Record<string, Content>) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 1));
  }
  return join(folder, Object.keys(files)[0]);
}

export const load = (files: Record<string, Content>, options?: MapOptions) => loadMap(save(files), options);

/** The message that loading fails with, from the file's name on. */
export async function problem(files: Record<string, Content>, options?: MapOptions) {
  const file = save(files);
  const error = await loadMap(file, options).then(
    () => new Error("it loaded"),
    (thrown) => thrown,
  );
  return error.message.replace(`${dirname(file)}/`, "") as string;
}

export function cellsOf<Value>(grid: Grid, read: (x: number, y: number) => Value) {
  return Array.from({ length: grid.height }, (_, y) =>
    Array.from({ length: grid.width }, (_, x) => read(x, y)),
  );
}

/** Rows of `.` and `#`, joined by `/`. */
export function walls({ grid }: { grid: Grid }) {
  return cellsOf(grid, (x, y) => (grid.isBlocked(x, y) ? "#" : "."))
    .map((row) => row.join(""))
    .join("/");
}

export const properties = (values: object) =>
  Object.entries(values).map(([name, value]) => ({ name, value }));

export const having = (values: object) => ({ properties: properties(values) });
export const points = (...pairs: number[][]) => pairs.map(([x, y]) => ({ x, y }));

export const tileset = (tiles: Record<number, object> = {}, fields = {}) => ({
  type: "tileset",
  firstgid: 1,
  name: "set",
  tilewidth: 10,
  tileheight: 10,
  tilecount: 9,
  tiles: Object.entries(tiles).map(([id, tile]) => ({ id: Number(id), ...tile })),
  ...fields,
});

export const tileLayer = (name: string, data: unknown, fields = {}) => ({
  type: "tilelayer",
  name,
  data,
  ...fields,
});
export const objectLayer = (name: string, objects: object[], fields = {}) => ({
  type: "objectgroup",
  name,
  objects,
  ...fields,
});

/** A Tiled map in JSON whose tiles are 10 pixels a side. */
export function tiled(width: number, height: number, layers: object[], fields = {}) {
  return {
    type: "map",
    orientation: "orthogonal",
    width,
    height,
    tilewidth: 10,
    tileheight: 10,
    tilesets: [tileset()],
    layers,
    ...fields,
  };
}

export function tmx(width: number, height: number, body: string, attributes = 'orientation="orthogonal"') {
  return `<?xml version="1.0" encoding="UTF-8"?>
<map ${attributes} width="${width}" height="${height}" tilewidth="10" tileheight="10">
${body}
</map>`;
}

/** A Tiled property that refers to another object. */
export const reference = (name: string, value: number) => ({ name, type: "object", value });

export const linksOf = ({ grid }: { grid: Grid }) =>
  grid.links().map(({ from, to, oneWay }) => `${from.x},${from.y} ${oneWay ? "→" : "↔"} ${to.x},${to.y}`);

/** `|` is a fence both ways, and `~` marks one that can be seen through. */
export const fencesOf = ({ grid }: { grid: Grid }) =>
  grid
    .fences()
    .map(
      ({ from, to, oneWay, transparent }) =>
        `${from.x},${from.y}${oneWay ? "→" : "|"}${to.x},${to.y}${transparent ? "~" : ""}`,
    )
    .sort();
