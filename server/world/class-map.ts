import { MAX_PENALTY, type Rect } from "../../shared/space.js";
import { checkInteger, checkNumber } from "../grid/checks.js";
import { Grid } from "../grid/grid.js";
import { wholeRect } from "../grid/rect.js";
import type { MovementClass, TerrainRule } from "./types.js";

type Rule = Required<TerrainRule> & { forbidden: boolean };
export type ClassRules = Map<string, Rule>;

const ANY_TERRAIN = "*";
const PLAIN: Rule = { cost: 0, speed: 1, forbidden: false };

export function checkMovementClass(name: string, movementClass: MovementClass): ClassRules {
  const rules: ClassRules = new Map();
  for (const [kind, rule] of Object.entries(movementClass)) {
    const path = `classes.${name}.${kind}`;
    if (rule === "forbidden") rules.set(kind, { ...PLAIN, forbidden: true });
    else if (typeof rule !== "object" || rule === null) {
      throw new TypeError(`${path} must be "forbidden" or { cost, speed }`);
    } else {
      const cost = checkInteger(`${path}.cost`, rule.cost ?? 0, 0, MAX_PENALTY);
      rules.set(kind, {
        cost,
        speed: checkNumber(`${path}.speed`, rule.speed ?? 1, 0.01, 10),
        forbidden: false,
      });
    }
  }
  return rules;
}

/** The map as one movement class finds it. It is a grid like any other, so search knows nothing of classes. */
export class ClassMap {
  readonly grid: Grid;
  private byKind: Rule[] = [];
  private version: number;

  constructor(
    private readonly source: Grid,
    private readonly rules: ClassRules,
  ) {
    this.grid = new Grid(source.width, source.height);
    this.version = source.version;
    this.derive(wholeRect(source));
  }

  catchUp(): void {
    for (const change of this.source.changesSince(this.version)) this.derive(change);
    this.version = this.source.version;
  }

  speedAt(cell: number): number {
    return this.byKind[this.source.terrain[cell]].speed;
  }

  private derive(area: Rect): void {
    const { source, rules } = this;
    this.byKind = source.terrainKinds.map((kind) => rules.get(kind) ?? rules.get(ANY_TERRAIN) ?? PLAIN);
    const cells = source.readCells(area, [source.blocked, source.penalty, source.terrain]);
    const count = area.width * area.height;
    for (let index = 0; index < count; index++) {
      const rule = this.byKind[cells[2 * count + index]];
      if (rule.forbidden) cells[index] = 1;
      cells[count + index] = Math.min(MAX_PENALTY, cells[count + index] + rule.cost);
    }
    this.grid.writeCells(area, cells);
  }
}
