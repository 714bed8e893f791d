import type { NavUnit, PlayerInfo } from "../../index.js";
import type { Board } from "../board.js";
import { countOf } from "../hud/dom.js";
import { doingOf } from "../hud/unit-card.js";
import { Selection } from "../selection.js";
import { PRESS, type Tool } from "../tool.js";
import { View } from "../view.js";

/** Steps of this many degrees keep any number of hues apart. */
const GOLDEN_ANGLE = 137.508;
const FIRST_HUE = 205;

/** The view of someone who gives no orders: in a room under inspection, or in a recording. Any unit may be picked. */
export class Onlooker extends View {
  protected readonly tools: Record<string, Tool> = {
    select: {
      hint: (device) => this.summary() ?? `${PRESS[device]} a unit to see what it is doing`,
      act: ({ at, slack, shift, intent }) => {
        if (intent !== "order") this.selection.pick(this.selection.unitAt(at, slack), shift);
      },
      enclose: (area, shift) => this.selection.selectWithin(area, shift),
    },
  };

  constructor(board: Board, tell: (text: string) => void) {
    // There is no list of players, so each side is listed when its first unit is seen.
    const sides = new Map<string, PlayerInfo>();
    super(board, new Selection(board, () => true), sides, tell);
    const list = (unit: NavUnit): void => {
      const side = this.sideOf(unit);
      const color = `hsl(${FIRST_HUE + sides.size * GOLDEN_ANGLE} 92% 64%)`;
      if (!sides.has(side))
        sides.set(side, { name: unit.team || unit.owner || "No owner", color, connected: true });
    };
    board.on("add", list);
    board.on("data", list);
  }

  sideOf({ team, owner }: NavUnit): string {
    return team || owner || " ";
  }

  private summary(): string | undefined {
    const { ids } = this.selection;
    if (ids.size !== 1) return ids.size > 0 ? `${countOf(ids.size, "unit")} selected` : undefined;
    const [unit] = this.selection.units;
    return `Unit ${unit.id}: ${doingOf(unit, this.nav)}`;
  }
}
