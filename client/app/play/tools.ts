import type { NavClient, NavUnit } from "../../index.js";
import { distance } from "../geometry.js";
import { countOf } from "../hud/dom.js";
import { type Aim, type Device, PRESS, type Tool } from "../tool.js";
import type { View } from "../view.js";
import type { Brush, BrushName } from "./brush.js";
import { gateTool, portalTool } from "./building.js";
import type { Orders } from "./orders.js";
import { steeringTool } from "./steering.js";

export type ToolName = "select" | "follow" | "patrol" | "steer" | "gate" | "portal" | BrushName;

/** Two units this near a tap, in cells, are a crowd. */
const CROWD_CELLS = 1.25;

export function playingTools(view: View<NavClient>, orders: Orders, brush: Brush): Record<ToolName, Tool> {
  return {
    select: selectingTool(view, orders),
    follow: {
      hint: (device) => `${PRESS[device]} the unit to follow`,
      act({ at, slack, shift }) {
        const target = view.selection.unitAt(at, slack);
        if (!target) return view.tell("There is no unit there to follow");
        orders.follow(target, shift);
        view.tool = "select";
      },
    },
    patrol: {
      hint: (device) => `${PRESS[device]} the far end of the patrol`,
      act({ at, shift }) {
        orders.patrol(at, shift);
        view.tool = "select";
      },
    },
    steer: steeringTool(view),
    gate: gateTool(view, brush),
    portal: portalTool(view, brush),
    wall: brushTool(brush, "wall", "build walls"),
    erase: brushTool(brush, "erase", "clear what is built, or else the ground"),
    road: brushTool(brush, "road", "lay road"),
    swamp: brushTool(brush, "swamp", "paint swamp"),
  };
}

/** Selects, and gives the plain order: follow another player's unit, or else walk to the point. */
function selectingTool(view: View, orders: Orders): Tool {
  const { selection } = view;
  const meansToSelect = ({ at, slack }: Aim, unit: NavUnit | undefined): boolean => {
    if (!unit || !selection.mayPick(unit)) return false;
    const reach = Math.max(CROWD_CELLS, unit.radius + slack);
    // In a crowd nobody can hit one particular unit, or miss them all.
    return (
      selection.ids.size === 0 ||
      !selection.all.some((other) => other !== unit && distance(other, at) < reach)
    );
  };
  return {
    enclose: (area, shift) => selection.selectWithin(area, shift),
    hint(device) {
      if (selection.ids.size === 0) return HOW_TO_SELECT[device];
      return `${countOf(selection.ids.size, "unit")} selected · ${HOW_TO_MOVE[device]}`;
    },
    act(aim) {
      const { at, slack, shift, intent } = aim;
      const unit = selection.unitAt(at, slack);
      if (intent === "select" || (intent === "either" && meansToSelect(aim, unit)))
        selection.pick(unit, shift);
      // An order beside a stranger is a move, so only a direct hit follows.
      else if (unit && !selection.mayPick(unit) && distance(unit, at) <= unit.radius)
        orders.follow(unit, shift);
      else orders.move(at, shift);
    },
  };
}

const HOW_TO_SELECT: Record<Device, string> = {
  mouse: "Click or drag a box to select your units",
  touch: "Tap a unit, or hold and drag a box, to select",
  keyboard: "A selects all your units, N the next one",
};
const HOW_TO_MOVE: Record<Device, string> = {
  mouse: "Right-click to move",
  touch: "Tap to move",
  keyboard: "Enter moves to the crosshair",
};
const HOW_TO_LEAVE: Record<Device, string> = {
  mouse: "Right-click when done",
  touch: "Two fingers pan",
  keyboard: "Esc when done",
};

function brushTool(brush: Brush, name: BrushName, purpose: string): Tool {
  return {
    hint: (device) =>
      `${device === "keyboard" ? "Press Enter" : "Drag"} to ${purpose} · ${HOW_TO_LEAVE[device]}`,
    act: ({ at }) => brush.start(name, at),
    stroke: (to) => brush.strokeTo(name, to),
    outlines: (cursor) => [...brush.unanswered, ...(cursor ? [brush.footprintAt(cursor)] : [])],
  };
}
