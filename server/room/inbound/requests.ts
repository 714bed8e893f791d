// The shape of what clients send. Colyseus's own validators disconnect on failure; these throw an error
// whose message becomes the answer.

import { checkAngle, checkBoolean, checkInteger, checkNumber } from "../../../shared/checks.js";
import { readPoint as readAnyPoint, readId } from "../../../shared/commands/fields.js";
import { readMessage } from "../../../shared/commands/forms.js";
import { MAX_COORDINATE, MAX_PENALTY, type Point, type Rect } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import type { ClientOrder, NavigationOptions } from "../options.js";

/** Nothing in it can be trusted, whatever its type says. */
// biome-ignore lint/suspicious/noExplicitAny: each field goes through a check that takes the type it ensures
export type Body = Record<string, any>;

/** Steering comes as inputs instead, which have no outcomes. */
export type GivenOrder = Exclude<ClientOrder, { type: "steer" }>;

export type ClientEdit = Parameters<Required<NavigationOptions>["canEdit"]>[1];

/** A grid has room for 256; the rest stay free for the host. */
const MAX_CLIENT_TERRAIN_KINDS = 64;

/** The number that an answer repeats, if the message has a usable one. */
export function orderNumberOf(message: unknown): number | undefined {
  const order = (message as Body | undefined)?.order;
  return Number.isFinite(order) ? order : undefined;
}

export function readBody(message: unknown): Body {
  const body: Body = message ?? {};
  if (typeof body !== "object" || Array.isArray(body) || ArrayBuffer.isView(body))
    throw new TypeError("the message must be an object");
  // Clients in other languages write null for a field that they leave out.
  for (const field of Object.keys(body)) if (body[field] === null) body[field] = undefined;
  if (body.order !== undefined && !Number.isFinite(body.order)) throw new TypeError("order must be a number");
  return body;
}

export const checkId = (name: string, id: number): number => readId(name, id, { isClient: true });

/** Unit ids, each once. */
export function readUnits(units: number[], least: number, most: number): number[] {
  if (!Array.isArray(units) || units.length < least || units.length > most)
    throw new RangeError(`units must be a list of ${least} to ${most} entries`);
  for (const id of units) checkId("a unit's id", id);
  return units.length > 1 ? [...new Set(units)] : units;
}

export const readPoint = (body: Body): Point => readAnyPoint("", body as Point);

export function readOrder(
  type: GivenOrder["type"],
  body: Body,
  maxUnits: number,
  tileLocked: boolean,
): GivenOrder {
  const units = readUnits(body.units, 1, maxUnits);
  if (type === "face")
    return { type, units, angle: body.angle === undefined ? null : checkAngle("angle", body.angle) };
  // A stop has the fields of a hold.
  const fields = readMessage(type === "stop" ? "hold" : type, body, { tileLocked, isClient: true });
  return Object.assign({ type, units }, fields) as GivenOrder;
}

export function readEdit(body: Body, grid: Grid, maxCells: number): ClientEdit {
  const edit: ClientEdit = grid.editedArea({ x: body.x, y: body.y, width: body.width, height: body.height });
  if (edit.width * edit.height > maxCells)
    throw new RangeError(`an edit may cover at most ${maxCells} cells`);
  const { blocked, penalty, terrain } = body;
  if (blocked === undefined && penalty === undefined && terrain === undefined) {
    throw new TypeError("an edit needs blocked, penalty or terrain");
  }
  if (blocked !== undefined) edit.blocked = checkBoolean("blocked", blocked);
  if (penalty !== undefined) edit.penalty = checkInteger("penalty", penalty, 0, MAX_PENALTY);
  if (terrain !== undefined) edit.terrain = readTerrain(terrain, grid);
  return edit;
}

function readTerrain(name: string, { terrainKinds }: Grid): string {
  if (terrainKinds.includes(name)) return name;
  if (typeof name !== "string" || name === "" || name.length > 64) {
    throw new TypeError("terrain must be a name of 1 to 64 characters");
  }
  if (terrainKinds.length < MAX_CLIENT_TERRAIN_KINDS) return name;
  throw new RangeError("this map takes no more kinds of terrain");
}

export function readViewport(body: Body): Rect {
  const width = checkNumber("width", body.width, 0, 2 * MAX_COORDINATE);
  const height = checkNumber("height", body.height, 0, 2 * MAX_COORDINATE);
  return { ...readPoint(body), width, height };
}
