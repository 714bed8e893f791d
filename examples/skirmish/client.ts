// The player's orders. Plain moves go through the helper; the game's own orders are its own messages.
import type { NavUnit, Point } from "gridmarch/client";
import { join } from "../join.js";
import { Camera } from "./camera.js";
import { type Pointing, watchGestures } from "./gestures.js";
import { controls, showHud, showNews } from "./hud.js";
import { Painter } from "./painter.js";
import { BASES, distance, distanceToSite, siteAround, type Team } from "./rules.js";
import type { SkirmishState } from "./state.js";

/** A click picks a unit whose centre is this near, in cells. */
const REACH = 0.7;

const { room, nav, send } = await join<SkirmishState>();
room.onMessage("news", showNews);

const team = nav.team as Team;
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const camera = new Camera(canvas, nav.grid, BASES[team].camp);
const painter = await Painter.create(canvas, nav, room.state);
const pointing: Pointing = { selected: [] };

const ownUnits = (): NavUnit[] => [...nav.units.values()].filter(({ owner }) => owner === nav.owner);

function takeTool(tool?: Pointing["tool"]): void {
  pointing.tool = tool;
  showNews("");
}

function select(units: NavUnit[]): void {
  pointing.selected = units.map(({ id }) => id);
  takeTool();
}

function command(at: Point): void {
  const units = pointing.selected;
  if (units.length === 0) return;
  pointing.ordered = { ...at, atMs: performance.now() };
  const formation = controls.formation.value;
  const hasWorker = units.some((id) => nav.units.get(id)?.data.kind === "worker");
  if (hasWorker && distanceToSite(at, BASES[team].mine) === 0) send("gather", { units });
  else if (controls.stance.value === "attack") send("attack", { units, ...at, formation });
  else nav.move(units, at, { formation });
}

watchGestures(canvas, camera, pointing, {
  click(at, by) {
    const { tool, selected: units } = pointing;
    const { x, y } = at;
    if (x < 0 || y < 0 || x >= nav.grid.width || y >= nav.grid.height) return;
    takeTool();
    if (tool && tool !== "box") {
      if (by !== "right") send("build", { units, kind: tool, ...siteAround(tool, at) });
      return;
    }
    const near = ownUnits().filter((unit) => distance(unit, at) < REACH);
    // A finger has no right button, so a tap beside one's units is an order.
    if (by === "right" || (by === "finger" && near.length === 0)) command(at);
    else select(near.sort((a, b) => distance(a, at) - distance(b, at)).slice(0, 1));
  },
  box(from, to) {
    const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
    const box = { x, y, width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) };
    select(ownUnits().filter((unit) => distanceToSite(unit, box) < unit.radius));
  },
});
for (const tool of ["barracks", "gate", "box"] as const)
  controls[tool].onclick = () => takeTool(pointing.tool === tool ? undefined : tool);
controls.army.onclick = () => select(ownUnits().filter(({ data }) => data.kind !== "worker"));
controls.resign.onclick = () => confirm("Give up this match?") && send("give up");
controls.again.onclick = () => location.reload();
window.onkeydown = ({ key }) => {
  if (key === "Escape") takeTool();
};
nav.on("remove", ({ id }) => {
  pointing.selected = pointing.selected.filter((each) => each !== id);
});

requestAnimationFrame(function frame(nowMs): void {
  nav.update();
  painter.paint(camera, pointing, nowMs);
  const barracks = nav.structures.filter(
    (site) => site.team === team && room.state.buildings.get(`${site.id}`)?.kind === "barracks",
  );
  showHud(room.state, team, barracks.length, pointing);
  requestAnimationFrame(frame);
});

// For the browser's console.
Object.assign(window, { nav, room, camera });
