import type { NavClient, Point, Rect } from "../../index.js";
import { boundsOf, cellAt } from "../geometry.js";
import { PRESS, type Tool } from "../tool.js";
import type { View } from "../view.js";
import type { Brush } from "./brush.js";

/** A press places a gate of the brush's size, and a drag one of any size. */
export function gateTool(view: View<NavClient>, brush: Brush): Tool {
  const { nav } = view;
  const place = (area: Rect): void => {
    brush.track(area, nav.request("nav:place", { ...area, gate: true }));
    view.tool = "select";
  };
  return {
    hint: (device) => `${PRESS[device]} a gap in a wall${device === "mouse" ? ", or drag across it" : ""}`,
    act: ({ at }) => place(brush.footprintAt(at)),
    enclose: ({ x, y, width, height }) =>
      place(boundsOf([cellAt({ x, y }), cellAt({ x: x + width, y: y + height })]) as Rect),
    outlines: (cursor) => (cursor && !view.box ? [brush.footprintAt(cursor)] : []),
  };
}

/** One press for each end. */
export function portalTool(view: View<NavClient>, brush: Brush): Tool {
  let from: Point | undefined;
  return {
    hint: (device) => `${PRESS[device]} ${from ? "the other" : "one"} end of the portal`,
    act({ at }) {
      const { x, y } = cellAt(at);
      if (view.nav.grid.isBlocked(x, y)) view.tell("A portal needs open ground");
      else if (!from) from = { x, y };
      else {
        brush.track(cellAt(at), view.nav.request("nav:link", { from, to: { x, y } }));
        view.tool = "select";
      }
    },
    outlines: (cursor) => [from, cursor].flatMap((point) => (point ? cellAt(point) : [])),
    putDown() {
      from = undefined;
    },
  };
}
