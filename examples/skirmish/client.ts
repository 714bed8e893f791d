// The mouse and the buttons. Plain moves go through the helper; the game's own orders are its own messages.
import { Client } from "@colyseus/sdk";
import { NavClient } from "gridmarch/client";
import { Painter, type Pointing } from "./painter.js";
import { BUILDINGS } from "./rules.js";
import type { SkirmishState } from "./state.js";

/** How far a finger may slip in a tap. */
const TAP_CELLS = 1;

const room = await new Client(location.origin).joinOrCreate<SkirmishState>("game");
const nav = new NavClient(room);
await nav.ready;

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const controls = document.querySelector("form") as HTMLFormElement;
const banner = document.querySelector("p") as HTMLElement;
const painter = await Painter.create(canvas, nav, room.state);
const pointing: Pointing = { at: { x: 0, y: 0 }, selected: [] };

function select({ at, dragFrom = at }: Pointing): number[] {
  const isBetween = (value: number, a: number, b: number): boolean =>
    value > Math.min(a, b) - 0.5 && value < Math.max(a, b) + 0.5;
  return [...nav.units.values()]
    .filter(
      ({ owner, x, y }) =>
        owner === nav.owner && isBetween(x, at.x, dragFrom.x) && isBetween(y, at.y, dragFrom.y),
    )
    .map(({ id }) => id);
}

function command({ at, selected: units }: Pointing): void {
  if (units.length === 0) return;
  pointing.ordered = { ...at, atMs: performance.now() };
  const formation = controls.formation.value;
  const site = nav.structures.find(
    ({ x, y, width, height }) => at.x >= x && at.x < x + width && at.y >= y && at.y < y + height,
  );
  if (site && !site.team) room.send("gather", { units, ...at });
  else if (controls.stance.value === "attack") room.send("attack", { units, ...at, formation });
  else nav.move(units, at, { formation });
}

function point({ offsetX, offsetY }: PointerEvent): void {
  const cellsAPixel = nav.grid.width / canvas.clientWidth;
  pointing.at = { x: offsetX * cellsAPixel, y: offsetY * cellsAPixel };
}

canvas.onpointermove = point;
canvas.onpointerdown = (event) => {
  if (!event.isPrimary) {
    // A second finger makes it a pinch, which neither selects nor orders.
    pointing.dragFrom = undefined;
    return;
  }
  point(event);
  const { button } = event;
  const { plan: kind, selected: units, at } = pointing;
  if (button === 0 && kind) room.send("build", { units, kind, ...nav.cellAt(at) });
  else if (button === 0) pointing.dragFrom = at;
  else if (!kind) command(pointing);
  if (kind) controls.notice.value = "";
  pointing.plan = undefined;
};
window.onpointerup = ({ pointerType }) => {
  const { at, dragFrom } = pointing;
  if (!dragFrom) return;
  const picked = select(pointing);
  const isTap = pointerType === "touch" && Math.hypot(at.x - dragFrom.x, at.y - dragFrom.y) < TAP_CELLS;
  // A finger has no right button, so a tap beside one's units is an order.
  if (isTap && picked.length === 0) command(pointing);
  else pointing.selected = picked;
  pointing.dragFrom = undefined;
};
canvas.oncontextmenu = (event) => event.preventDefault();

for (const kind of ["barracks", "gate"] as const) {
  controls[kind].textContent += ` · ${BUILDINGS[kind].gold}`;
  controls[kind].onclick = () => {
    pointing.plan = kind;
    controls.notice.value = `Click where the ${kind} should stand.`;
  };
}
room.onMessage("refused", (reason) => {
  controls.notice.value = `Cannot build: ${reason}.`;
});

requestAnimationFrame(function frame(nowMs): void {
  nav.update();
  painter.paint(pointing, nowMs);
  const { gold, winner } = room.state;
  controls.gold.value = gold;
  if (winner) banner.textContent = winner === nav.team ? "Victory!" : "Your hall has fallen";
  else banner.textContent = nav.status === "connected" ? "" : "No connection";
  requestAnimationFrame(frame);
});

// For the browser's console.
Object.assign(window, { nav, room });
