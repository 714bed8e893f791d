// The mouse, the keys and the buttons. A walk is the library's order, and a skill is the game's own message.
import type { Point } from "gridmarch/client";
import { join } from "../join.js";
import { colourOf, Painter } from "./painter.js";
import { type Beam, SKILLS, type Skill } from "./rules.js";
import type { ArenaState } from "./state.js";

/** By the place of the key, so that they suit any layout. */
const KEYS: Record<string, Skill> = { KeyS: "shot", Space: "leap" };

const { room, nav, send } = await join<ArenaState>();
const [hero] = [...nav.units.values()].filter(({ owner }) => owner === nav.owner);

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const scores = document.querySelector("ol") as HTMLElement;
const fallen = document.querySelector("h1") as HTMLElement;
const buttons = [...document.querySelectorAll("button")];
const painter = new Painter(canvas, nav, hero, room.state);
/** In the window, since the field scrolls under a mouse that is still. */
let pointer: Point = { x: 0, y: 0 };
/** A finger has no right button, so a skill's button makes the next tap use it. */
let armed: Skill | undefined;

function use(skill: Skill): void {
  send(skill, { ...painter.toField(pointer), at: nav.tick });
  armed = undefined;
}

function walk(): void {
  const goal = painter.toField(pointer);
  nav.move([hero.id], goal, { predict: true });
  painter.mark(goal);
}

canvas.onpointermove = ({ x, y }) => {
  pointer = { x, y };
};
canvas.onpointerdown = ({ x, y, button }) => {
  pointer = { x, y };
  if (button === 2) use("shot");
  else if (armed) use(armed);
  else walk();
};
canvas.oncontextmenu = (event) => event.preventDefault();
window.onkeydown = (event) => {
  if (!KEYS[event.code]) return;
  event.preventDefault();
  use(KEYS[event.code]);
};
for (const button of buttons) {
  button.onclick = () => {
    armed = armed === button.name ? undefined : (button.name as Skill);
    button.blur();
  };
}
room.onMessage("beam", (beam: Beam) => painter.flash(beam));
room.onMessage("fallen", () => fallen.animate({ opacity: [1, 1, 0] }, 2500));

function showSkills(): void {
  for (const button of buttons) {
    const skill = button.name as Skill;
    const charge = (nav.tick - (hero.data[skill] ?? -Infinity)) / SKILLS[skill].cooldown;
    button.style.setProperty("--charge", `${100 * Math.min(1, charge)}%`);
    button.ariaPressed = `${armed === skill}`;
  }
}

function showScores(): void {
  const ranking = [...room.state.players].sort(([, a], [, b]) => b.score - a.score);
  scores.replaceChildren(
    ...ranking.map(([owner, { number, score }]) => {
      const row = document.createElement("li");
      row.textContent = `${owner === nav.owner ? "You" : `Player ${number + 1}`}: ${score}`;
      row.style.color = colourOf(number);
      return row;
    }),
  );
}

showScores();
room.onStateChange(showScores);
requestAnimationFrame(function frame(): void {
  nav.update();
  painter.paint();
  showSkills();
  requestAnimationFrame(frame);
});

// For the browser's console.
Object.assign(window, { nav, room, hero, painter });
