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
        const { selection } = view;
        const target = selection.unitAt(at, slack);
        if (!target) view.tell("There is no unit there to follow");
        else if (selection.ids.size === 1 && selection.ids.has(target.id))
          view.tell("A unit cannot follow itself");
        else {
          orders.follow(target, shift);
          view.tool = "select";
        }
      },
    },
    patrol: patrolTool(view, orders),
    steer: steeringTool(view, orders),
    gate: gateTool(view, brush),
    portal: portalTool(view, brush),
    wall: brushTool(brush, "wall", "build walls"),
    erase: brushTool(brush, "erase", "clear what is built, or else the ground"),
    road: brushTool(brush, "road", "lay road"),
    swamp: brushTool(brush, "swamp", "paint swamp"),
  };
}

/** Selects, and gives the plain order. */
function selectingTool(view: View, orders: Orders): Tool {
  const { selection } = view;
  /** In a crowd nobody can hit one particular unit, or miss them all. Followers go with their leader, and make none. */
  const isInCrowd = ({ at, slack }: Aim, unit: NavUnit): boolean => {
    const reach = Math.max(CROWD_CELLS, unit.radius + slack);
    return (
      selection.all.filter((other) => other.activity !== "follow" && distance(other, at) < reach).length > 1
    );
  };
  const meansToSelect = (aim: Aim, unit: NavUnit | undefined): boolean =>
    unit !== undefined &&
    selection.mayPick(unit) &&
    (selection.ids.size === 0 || orders.leaders.includes(unit) || !isInCrowd(aim, unit));
  return {
    takesOrder: () => true,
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
      else orders.sendTo(aim);
    },
  };
}

/** While orders are being queued it stays in hand, and each press adds a point to the patrol. */
function patrolTool(view: View, orders: Orders): Tool {
  let hasBegun = false;
  return {
    hint: (device) =>
      hasBegun
        ? `${PRESS[device]} the next point · ${device === "touch" ? "Tap Patrol" : "Esc"} when done`
        : `${PRESS[device]} the far end of the patrol · ${device === "touch" ? "Queue" : "Shift"} adds more points`,
    // The patrol has been given, so there is nothing left for a right-click to call off.
    takesOrder: () => hasBegun,
    act(aim) {
      if (aim.intent === "order") orders.sendTo(aim);
      else orders.patrol(aim.at, aim.shift || hasBegun);
      hasBegun = true;
      const goesOn = aim.intent !== "order" && orders.isQueueing(aim.shift) && view.selection.ids.size > 0;
      if (!goesOn) view.tool = "select";
    },
    putDown() {
      hasBegun = false;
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
    builds: true,
    hint: (device) =>
      `${device === "keyboard" ? "Press Enter" : "Drag"} to ${purpose} · ${HOW_TO_LEAVE[device]}`,
    act: ({ at }) => brush.start(name, at),
    stroke: (to) => brush.strokeTo(name, to),
    outlines: (cursor) => [...brush.unanswered, ...(cursor ? [brush.footprintAt(cursor)] : [])],
  };
}
