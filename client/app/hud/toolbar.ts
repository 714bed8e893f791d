import type { Command } from "../command.js";
import { aimByKeyboard } from "../input/keyboard.js";
import type { View } from "../view.js";
import { appendUntil, byId, element, setText, svgPath } from "./dom.js";

/** Makes a button and a line of help for each command. The function returned brings them up to date. */
export function mountToolbar<Target extends View>(
  view: Target,
  commands: Command<Target>[],
  signal: AbortSignal,
): () => void {
  const refreshers = commands.map((command) => mountButton(command, view, signal));
  for (const { key, help } of commands) {
    appendUntil(
      signal,
      byId("shortcuts"),
      element("dt", "", element("kbd", "", key)),
      element("dd", "", help),
    );
  }
  const [hint, field, legend] = ["hint", "field", "legend"].map((id) => byId(id));
  return () => {
    for (const refresh of refreshers) refresh();
    setText(hint, view.toolInHand.hint(view.input));
    field.classList.toggle("aiming", view.tool !== "select");
    legend.hidden = view.tint !== "penalties";
  };
}

function mountButton<Target extends View>(
  command: Command<Target>,
  view: Target,
  signal: AbortSignal,
): () => void {
  const caption = element("span", "", command.label);
  const icon = svgPath("icon", "0 0 24 24", command.icon).svg;
  const button = element("button", "command", icon, caption, element("kbd", "", command.key));
  button.title = `${command.help} (${command.key})`;
  button.ariaLabel = command.label;
  button.setAttribute("aria-keyshortcuts", command.key);
  // A clicked button would keep the focus, and Space and Enter would then press it again.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", (event) => {
    command.run(view, event.shiftKey);
    if (document.activeElement === button && view.tool !== "select") aimByKeyboard(view);
  });
  appendUntil(signal, byId(command.group), button);
  return () => {
    const pressed = command.isOn ? String(command.isOn(view)) : null;
    if (button.ariaPressed !== pressed) button.ariaPressed = pressed;
    if (command.caption) setText(caption, command.caption(view));
  };
}
