// One tick of a unit under direct control. The server runs it on each input, and the client runs it ahead of the
// server, so it reads nothing but its arguments. It knows of walls alone: other units are the server's to add.
import type { Point } from "./space.js";
import {
  EAST,
  NORTH,
  NORTH_EAST,
  NORTH_WEST,
  SOUTH,
  SOUTH_EAST,
  SOUTH_WEST,
  slide,
  type Walls,
  WEST,
} from "./walls.js";

export interface SteerGround extends Walls {
  readonly directions: 4 | 8;
  readonly tileLocked: boolean;
  /** In a tile-locked world: whether another unit holds this cell. */
  isTaken?(column: number, row: number): boolean;
}

export interface SteerBody extends Point {
  readonly radius: number;
  /** A unit vector. Between two tiles it tells which of them the unit is making for. */
  headingX: number;
  headingY: number;
}

/** The mask bit of each step, row by row. */
export const STEP_BITS = [NORTH_WEST, NORTH, NORTH_EAST, WEST, 0, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST];
/** A stride is walked in pieces of this length, so that a corner bends it where it is met. */
const PIECE = 0.1;
/** A unit slips into an opening that its disc overlaps. Not quite 1, as units rest exactly a radius from edges. */
const SLIP_REACH = 0.99;
/** tan 22.5°: a direction further than this from an axis is nearer to a diagonal. */
const DIAGONAL_SLOPE = 0.414;
const ROUNDING = 1e-6;

const lengthOf = (x: number, y: number): number => Math.sqrt(x * x + y * y);

const canStep = (ground: Walls, column: number, row: number, x: number, y: number): boolean =>
  (ground.stepsAt(column, row) & STEP_BITS[3 * y + x + 4]) !== 0;

/** Moves `body` by up to `stride` times the length of `direction`, which counts as at most 1. */
export function steerStep(ground: SteerGround, body: SteerBody, direction: Point, stride: number): void {
  const length = lengthOf(direction.x, direction.y);
  // A tile-locked unit that is let go finishes its step.
  const distance = stride * (length === 0 && ground.tileLocked ? 1 : Math.min(1, length));
  if (ground.tileLocked) stepOverTiles(ground, body, direction, distance);
  else if (distance > 0) {
    const way = ground.directions === 4 ? alongAxis(ground, body, direction) : direction;
    face(body, way.x, way.y);
    for (let left = distance; left > ROUNDING; left -= PIECE) walk(ground, body, Math.min(PIECE, left));
  }
}

function face(body: SteerBody, x: number, y: number): void {
  body.headingX = x / lengthOf(x, y);
  body.headingY = y / lengthOf(x, y);
}

/** The steps along an axis that `direction` leans to, the nearer first. A stick's slight slant is no lean. */
export function axesOf({ x, y }: Point): Point[] {
  const steps: Point[] = [];
  if (Math.abs(x) > DIAGONAL_SLOPE * Math.abs(y)) steps.push({ x: Math.sign(x), y: 0 });
  if (Math.abs(y) > DIAGONAL_SLOPE * Math.abs(x)) steps.push({ x: 0, y: Math.sign(y) });
  return Math.abs(x) >= Math.abs(y) ? steps : steps.reverse();
}

/** The nearer axis, unless a wall is in the way of it. */
function alongAxis(ground: Walls, body: SteerBody, direction: Point): Point {
  const [nearer, other] = axesOf(direction);
  if (!other) return nearer;
  const probe = { ...body, headingX: nearer.x, headingY: nearer.y };
  walk(ground, probe, PIECE);
  return lengthOf(probe.x - body.x, probe.y - body.y) > ROUNDING ? nearer : other;
}

function walk(ground: Walls, body: SteerBody, distance: number): void {
  const { x, y, radius, headingX, headingY } = body;
  slide(ground, radius, body, headingX * distance, headingY * distance);
  const moved = lengthOf(body.x - x, body.y - y);
  if (moved < distance - ROUNDING) slip(ground, body, distance - moved);
  else if (moved > distance + ROUNDING) {
    // Being set clear of a corner has added to the step.
    const shorter = (distance * distance) / moved;
    body.x = x;
    body.y = y;
    slide(ground, radius, body, headingX * shorter, headingY * shorter);
  }
}

/** Spends what a wall took from a step on sidling into line with an opening ahead, so that doors need no aim. */
function slip(ground: Walls, body: SteerBody, distance: number): void {
  const [ahead] = axesOf({ x: body.headingX, y: body.headingY });
  const sideX = Math.abs(ahead.y);
  const sideY = Math.abs(ahead.x);
  const column = Math.floor(body.x - ground.inset);
  const row = Math.floor(body.y - ground.inset);
  const offCentre = (sideX ? body.x - column : body.y - row) - ground.inset - 0.5;
  const side = Math.sign(offCentre);
  let shift = -offCentre;
  if (!canStep(ground, column, row, ahead.x, ahead.y)) {
    const isNear = 0.5 - Math.abs(offCentre) < SLIP_REACH * (body.radius - ground.inset);
    const isWelcome = side * (sideX * body.headingX + sideY * body.headingY) >= 0;
    const isOpen =
      canStep(ground, column, row, side * sideX, side * sideY) &&
      canStep(ground, column + side * sideX, row + side * sideY, ahead.x, ahead.y);
    if (!(isNear && isWelcome && isOpen)) return;
    shift += side;
  }
  shift = Math.max(-distance, Math.min(distance, shift));
  slide(ground, body.radius, body, shift * sideX, shift * sideY);
}

function stepOverTiles(ground: SteerGround, body: SteerBody, direction: Point, distance: number): void {
  for (let left = distance; left > ROUNDING; ) {
    const tile = nextTile(ground, body, direction);
    if (!tile) return;
    const gap = lengthOf(tile.x - body.x, tile.y - body.y);
    face(body, tile.x - body.x, tile.y - body.y);
    const arrives = gap < left + ROUNDING;
    body.x = arrives ? tile.x : body.x + body.headingX * left;
    body.y = arrives ? tile.y : body.y + body.headingY * left;
    left -= gap;
  }
}

/** The centre that the unit is making for; none if it stands on one and can take no step that way. */
export function nextTile(ground: SteerGround, body: SteerBody, direction: Point): Point | undefined {
  const column = Math.floor(body.x);
  const row = Math.floor(body.y);
  const offX = body.x - column - 0.5;
  const offY = body.y - row - 0.5;
  let step: Point | undefined = { x: Math.sign(offX), y: Math.sign(offY) };
  const isLeaving = offX * body.headingX + offY * body.headingY > 0;
  if (lengthOf(offX, offY) <= ROUNDING) step = chooseTileStep(ground, body, direction);
  else if (!isLeaving || !canStep(ground, column, row, step.x, step.y)) step = { x: 0, y: 0 };
  return step && { x: column + step.x + 0.5, y: row + step.y + 0.5 };
}

/** The free step from a centre that is nearest to a direction. A unit that has none still turns to face that way. */
export function chooseTileStep(ground: SteerGround, body: SteerBody, direction: Point): Point | undefined {
  const column = Math.floor(body.x);
  const row = Math.floor(body.y);
  const axes = axesOf(direction);
  const isFree = ({ x, y }: Point): boolean =>
    canStep(ground, column, row, x, y) && !ground.isTaken?.(column + x, row + y);
  const diagonal = { x: Math.sign(direction.x), y: Math.sign(direction.y) };
  if (ground.directions === 8 && axes.length === 2 && [diagonal, ...axes].every(isFree)) return diagonal;
  if (axes.length > 0) face(body, axes[0].x, axes[0].y);
  return axes.find(isFree);
}
