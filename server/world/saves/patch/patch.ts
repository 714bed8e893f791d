// Moves what a save means onto a level or rules other than its own, before any world is built from it. The grid is a
// three-way merge, in which the former level is the common ancestor and the world wins each conflict.
import {
  areSameFences,
  type Baseline,
  baselineCells,
  baselineRows,
  fencesAndScaleOf,
  hasSizeOf,
} from "../../../grid/baseline.js";
import type { Grid } from "../../../grid/grid.js";
import { checkedPlanes, type GridData, MAX_TERRAIN_KINDS, planesOf } from "../../../grid/grid-data.js";
import type { WorldRules } from "../../types.js";
import type { Contents } from "../contents.js";
import { Misfit } from "../file.js";
import type { SavedWorld } from "../format.js";
import { formerWalls, mergeGround, raiseStructures, withRoomForOverhang } from "./cells.js";
import { mergeFences } from "./fences.js";
import { Frame, shiftBetween } from "./frame.js";
import { areSameLinks, mergeLinks, numberAsIn } from "./links.js";

const isSameJson = (first: unknown, second: unknown): boolean =>
  JSON.stringify(first) === JSON.stringify(second);

export function onLevel(contents: Contents, grid: Grid): Contents {
  const { directions } = contents.saved.grid;
  if (grid.directions !== directions)
    throw new Misfit(`the saved world has directions: ${directions}, but the level has ${grid.directions}`);
  // A save that does not know its level is from before there were finer cells.
  const cellsPerTile = contents.baseline?.cellsPerTile ?? 1;
  if (grid.cellsPerTile !== cellsPerTile)
    throw new Misfit(
      `the saved world has cellsPerTile: ${cellsPerTile}, but the level has ${grid.cellsPerTile}`,
    );
  checkedPlanes(contents.saved.grid);
  const level = { ...withKinds(grid.toData(), contents.saved.grid.kinds), mapOrigin: grid.mapOrigin };
  const saved = { ...contents.saved, grid: { ...contents.saved.grid, kinds: level.kinds } };
  const baselineFor = (world: GridData, links: Baseline["links"]): Baseline => {
    const { width, height, mapOrigin } = level;
    return { width, height, mapOrigin, rows: baselineRows(level, world), links, ...fencesAndScaleOf(grid) };
  };

  const { baseline } = contents;
  if (!baseline) {
    const adopted = baselineFor(saved.grid, numberAsIn(saved.grid.links, level.links));
    return { ...contents, saved, baseline: adopted, levelChange: "adopted" };
  }
  const shift = shiftBetween(baseline.mapOrigin, level.mapOrigin);
  const isShifted = shift.x !== 0 || shift.y !== 0;
  const former = { ...baseline, cells: baselineCells(baseline, saved.grid) };
  const isSameLevel =
    !isShifted &&
    baselineRows(level, former).size === 0 &&
    areSameLinks(former.links, level.links) &&
    areSameFences(former.fences, level.fences);
  if (isSameLevel) {
    const kept = { ...contents, saved, baseline: { ...baseline, mapOrigin: level.mapOrigin } };
    if (isSameJson(saved.grid.shaping, level.shaping)) return kept;
    return onSameWalls({ ...kept, saved: { ...saved, grid: { ...saved.grid, shaping: level.shaping } } });
  }

  const ground = withRoomForOverhang(level, saved.grid, former, shift);
  const frame = new Frame(shift, ground);
  const moved = frame.moveContents(saved);
  const { levelLinks, ...links } = mergeLinks(saved.grid, former.links, level.links, frame);
  const cells = mergeGround(saved, former, ground, frame);
  const wallsBeneath = raiseStructures(saved, cells, ground, frame);
  const merged = {
    ...ground,
    ...links,
    cells,
    fences: mergeFences(saved.grid, former, level, ground, frame),
  };
  return {
    saved: { ...saved, ...moved, grid: merged, wallsBeneath },
    // It counts in the cells of its own grid.
    detail: hasSizeOf(saved.grid, merged) && !isShifted ? contents.detail : undefined,
    baseline: baselineFor(merged, levelLinks),
    formerWalls: formerWalls(saved, merged, frame),
    levelChange: "patched",
  };
}

export function underRules(contents: Contents, rules: Partial<WorldRules>): Contents {
  const { saved } = contents;
  const { tileLocked } = saved.rules;
  if (rules.tileLocked === !tileLocked)
    throw new Misfit(`the saved world has tileLocked: ${tileLocked}, which cannot change`);
  const ruled = { ...contents, saved: { ...saved, rules: { ...saved.rules, ...rules } } };
  // The detail of a chase rests on knowledge that a world without fog does not keep.
  if (saved.rules.visibility && !ruled.saved.rules.visibility) ruled.detail = undefined;
  if (!rules.classes || isSameJson(rules.classes, saved.rules.classes)) return ruled;
  checkClassesInUse(ruled.saved);
  return onSameWalls(ruled);
}

function checkClassesInUse({ units, rules }: SavedWorld): void {
  for (const { id, movementClass } of units) {
    if (movementClass !== undefined && !Object.hasOwn(rules.classes, movementClass))
      throw new Misfit(
        `unit ${id} has the movementClass ${JSON.stringify(movementClass)}, which classes lacks`,
      );
  }
}

/** For a change to what the ground costs, or to who may walk on it. */
function onSameWalls(contents: Contents): Contents {
  const [walls] = planesOf(contents.saved.grid.cells);
  return { formerWalls: walls, levelChange: "patched", ...contents };
}

/** Numbers a level's kinds of terrain as a world does, and adds the new ones after those. */
function withKinds(level: GridData, known: string[]): GridData {
  const kinds = [...new Set([...known, ...level.kinds])];
  if (kinds.length > MAX_TERRAIN_KINDS)
    throw new Misfit(`the level and the world together have more than ${MAX_TERRAIN_KINDS} kinds of terrain`);
  const indexes = level.kinds.map((kind) => kinds.indexOf(kind));
  const [, , terrain] = planesOf(level.cells);
  for (let cell = 0; cell < terrain.length; cell++) terrain[cell] = indexes[terrain[cell]];
  return { ...level, kinds };
}
