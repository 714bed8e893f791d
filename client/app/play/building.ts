import type { NavClient, Point, Rect, Reply } from "../../index.js";
import { boundsOf, cellAt } from "../geometry.js";
import { PRESS, type Tool } from "../tool.js";
import type { View } from "../view.js";
import type { Brush } from "./brush.js";

/** Puts the tool down once its work stands. After a refusal it stays in hand, for another try. */
async function build(view: View, brush: Brush, area: Rect, asking: Promise<Reply>): Promise<void> {
  const { tool } = view;
  if ((await brush.track(area, asking)) && view.tool === tool) view.tool = "select";
}

/** A press places a gate of the brush's size, and a drag one of any size. */
export function gateTool(view: View<NavClient>, brush: Brush): Tool {
  let isAsking = false;
  async function place(area: Rect): Promise<void> {
    // The second press of a double click would be refused, for the gate that the first has built.
    if (isAsking) return;
    isAsking = true;
    await build(view, brush, area, view.nav.request("nav:place", { ...area, gate: true }));
    isAsking = false;
  }
  return {
    builds: true,
    hint: (device) =>
      `${PRESS[device]} a wall or a gap in one${device === "mouse" ? ", or drag across it" : ""}`,
    act: ({ at }) => place(brush.footprintAt(at)),
    enclose({ x, y, width, height }) {
      place(boundsOf([cellAt({ x, y }), cellAt({ x: x + width, y: y + height })]) as Rect);
      return true;
    },
    outlines: (cursor) => [...brush.unanswered, ...(cursor && !view.box ? [brush.footprintAt(cursor)] : [])],
  };
}

/** One press for each end. */
export function portalTool(view: View<NavClient>, brush: Brush): Tool {
  let from: Point | undefined;
  return {
    builds: true,
    hint: (device) => `${PRESS[device]} ${from ? "the other" : "one"} end of the portal`,
    act({ at }) {
      const { x, y } = cellAt(at);
      if (view.nav.grid.isBlocked(x, y)) view.tell("A portal needs open ground");
      else if (!from) from = { x, y };
      else {
        build(view, brush, cellAt(at), view.nav.request("nav:link", { from, to: { x, y } }));
        from = undefined;
      }
    },
    outlines: (cursor) => [from, cursor].flatMap((point) => (point ? cellAt(point) : [])),
    putDown() {
      from = undefined;
    },
  };
}
