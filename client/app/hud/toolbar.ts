import type { Command } from "../commands.js";
import type { Game } from "../game.js";
import { byId, countOf, element, setText, svgPath } from "./dom.js";

/** Makes a button and a line of help for each command. The function returned brings them up to date. */
export function mountToolbar(game: Game, commands: Command[]): () => void {
  const refreshers = commands.map((command) => mountButton(command, game));
  for (const { key, help } of commands) {
    byId("shortcuts").append(element("dt", "", element("kbd", "", key)), element("dd", "", help));
  }
  const hint = byId("hint");
  return () => {
    for (const refresh of refreshers) refresh();
    setText(hint, hintFor(game));
    byId("field").classList.toggle("aiming", game.tool !== "select");
    byId("legend").hidden = game.tint !== "penalties";
  };
}

function mountButton(command: Command, game: Game): () => void {
  const caption = element("span", "", command.label);
  const icon = svgPath("icon", "0 0 24 24", command.icon).svg;
  const button = element("button", "command", icon, caption, element("kbd", "", command.key));
  button.title = `${command.help} (${command.key})`;
  button.ariaLabel = command.label;
  button.setAttribute("aria-keyshortcuts", command.key);
  // A clicked button would keep the focus, and Space and Enter would then press it again.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", (event) => command.run(game, event.shiftKey));
  byId(command.group).append(button);
  return () => {
    const pressed = command.isOn ? String(command.isOn(game)) : null;
    if (button.ariaPressed !== pressed) button.ariaPressed = pressed;
    if (command.caption) setText(caption, command.caption(game));
  };
}

function hintFor({ input, tool, brushName, selection }: Game): string {
  const press = { mouse: "Click", touch: "Tap", keyboard: "Press Enter on" }[input];
  if (tool === "follow") return `${press} the unit to follow`;
  if (tool === "patrol") return `${press} the far end of the patrol`;
  if (brushName) {
    const action = { wall: "build walls", erase: "clear the ground", road: "lay road", swamp: "paint swamp" }[
      brushName
    ];
    const done = { mouse: "Right-click when done", touch: "Two fingers pan", keyboard: "Esc when done" }[
      input
    ];
    return `${input === "keyboard" ? "Press Enter" : "Drag"} to ${action} · ${done}`;
  }
  if (selection.ids.size === 0) {
    return {
      mouse: "Click or drag a box to select your units",
      touch: "Tap a unit, or hold and drag a box, to select",
      keyboard: "A selects all your units, N the next one",
    }[input];
  }
  const order = {
    mouse: "Right-click to move",
    touch: "Tap to move",
    keyboard: "Enter moves to the crosshair",
  }[input];
  return `${countOf(selection.ids.size, "unit")} selected · ${order}`;
}
