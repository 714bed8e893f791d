import type { NavUnit, Point } from "../../index.js";
import { nearest } from "../geometry.js";
import { directionLetters } from "../input/direction-keys.js";
import type { Device, Tool } from "../tool.js";
import type { View } from "../view.js";
import type { Orders } from "./orders.js";

/** The camera covers 63% of its way to the unit in this time. */
const CAMERA_LAG_MS = 250;
const STILL = { x: 0, y: 0 };
const HINTS: Record<Device, (letters: string) => string> = {
  mouse: (letters) => `${letters}, the arrows or a drag steer · Right-click walks · Esc lets go`,
  keyboard: (letters) => `${letters} or the arrows steer · Esc lets go`,
  touch: () => "Drag anywhere to steer, or tap to walk there",
};

/** Takes over the selected unit nearest to the middle of the view. The camera goes along. */
export function steeringTool(view: View, orders: Orders): Tool {
  const { camera, selection } = view;
  let hero: NavUnit | undefined;
  let direction: Point = STILL;
  let letters = "WASD";
  directionLetters().then((found) => {
    letters = found;
  });

  const steer = (to: Point): void => {
    // A needless "stand" would end an order that was given since.
    if (hero && (to.x !== direction.x || to.y !== direction.y)) orders.steer(hero, to);
    direction = to;
  };
  const letGo = (): void => {
    if (hero) orders.letGo(hero);
    hero = undefined;
    direction = STILL;
  };
  const takeOver = (unit: NavUnit): void => {
    if (unit !== hero) letGo();
    hero = unit;
    direction = STILL;
    selection.select([unit]);
    orders.steer(unit, STILL);
  };

  return {
    hint: (device) => HINTS[device](letters),
    steer,
    takesOrder: () => true,
    pickUp() {
      const unit = nearest(selection.unitsOrAll, camera);
      if (unit) takeOver(unit);
      else view.tell("You have no unit to steer");
      return unit !== undefined;
    },
    putDown: letGo,
    act(aim) {
      const unit = aim.intent === "order" ? undefined : selection.unitAt(aim.at, aim.slack);
      if (unit && selection.mayPick(unit)) takeOver(unit);
      else if (aim.intent !== "select") {
        direction = STILL;
        orders.sendTo(aim, { predict: true });
      }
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
