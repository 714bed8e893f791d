import type { NavUnit } from "../../index.js";
import type { Board } from "../board.js";
import { countOf } from "../hud/dom.js";
import { doingOf } from "../hud/unit-card.js";
import { Selection } from "../selection.js";
import { PRESS, type Tool } from "../tool.js";
import { View } from "../view.js";
import type { Sides } from "./sides.js";

/** The view of someone who gives no orders: in a room under inspection, or in a recording. Any unit may be picked. */
export class Onlooker extends View {
  protected readonly tools: Record<string, Tool> = {
    select: {
      hint: (device) => this.summary() ?? `${PRESS[device]} a unit to see what it is doing`,
      act: ({ at, slack, shift }) => this.selection.pick(this.selection.unitAt(at, slack), shift),
      enclose: (area, shift) => this.selection.selectWithin(area, shift),
    },
  };

  constructor(
    board: Board,
    private readonly sides: Sides,
    tell: (text: string) => void,
  ) {
    super(board, new Selection(board, () => true), sides.players, tell);
  }

  sideOf(unit: NavUnit): string {
    return this.sides.of(unit);
  }

  private summary(): string | undefined {
    const { ids } = this.selection;
    if (ids.size !== 1) return ids.size > 0 ? `${countOf(ids.size, "unit")} selected` : undefined;
    const [unit] = this.selection.units;
    return `Unit ${unit.id}: ${doingOf(unit, this)}`;
  }
}
