import type { NavClient, NavUnit, Point } from "../../index.js";
import { nearest } from "../geometry.js";
import type { Device, Tool } from "../tool.js";
import type { View } from "../view.js";

/** The camera covers 63% of its way to the unit in this time. */
const CAMERA_LAG_MS = 250;
const STILL = { x: 0, y: 0 };
const HINTS: Record<Device, string> = {
  mouse: "WASD, the arrows or a drag steer · Esc lets go",
  keyboard: "WASD or the arrows steer · Esc lets go",
  touch: "Drag anywhere to steer",
};

/** Takes over the selected unit nearest to the middle of the view. The camera goes along. */
export function steeringTool(view: View<NavClient>): Tool {
  const { nav, camera, selection } = view;
  let hero: NavUnit | undefined;
  let direction: Point = STILL;

  const steer = (to: Point): void => {
    // A needless "stand" would end an order that was given since.
    if (hero && (to.x !== direction.x || to.y !== direction.y)) nav.steer(hero.id, to);
    direction = to;
  };
  const takeOver = (unit: NavUnit): void => {
    steer(STILL);
    hero = unit;
    selection.select([unit]);
    nav.steer(unit.id, STILL);
  };

  return {
    hint: (device) => HINTS[device],
    steer,
    pickUp() {
      const unit = nearest(selection.unitsOrAll, camera);
      if (unit) takeOver(unit);
      else view.tell("You have no unit to steer");
      return unit !== undefined;
    },
    putDown: () => steer(STILL),
    act({ at, slack }) {
      const unit = selection.unitAt(at, slack);
      if (unit && selection.mayPick(unit)) takeOver(unit);
    },
    update(elapsedMs) {
      if (!hero || selection.ids.size !== 1 || !selection.ids.has(hero.id)) {
        view.tool = "select";
        return;
      }
      const share = 1 - Math.exp(-elapsedMs / CAMERA_LAG_MS);
      const [dx, dy] = [hero.x - camera.x, hero.y - camera.y];
      // At rest the terrain should not be drawn again for ever smaller steps.
      if (Math.hypot(dx, dy) * camera.zoom > 1)
        camera.lookAt({ x: camera.x + dx * share, y: camera.y + dy * share });
    },
  };
}
