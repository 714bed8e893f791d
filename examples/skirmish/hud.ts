// The words round the field. They are worked out afresh for each frame, so none can outlive its cause.
import type { Pointing } from "./gestures.js";
import { BUILDINGS, enemyOf, type Team, TRAINING } from "./rules.js";
import type { SkirmishState } from "./state.js";

const NEWS_MS = 4000;
const OPPONENTS: Record<string, string> = {
  computer: "the computer",
  player: "another player",
  away: "a player who is away",
};

const byTouch = matchMedia("(pointer: coarse)");

export const controls = document.querySelector("form") as HTMLFormElement;
const result = document.querySelector("dialog") as HTMLDialogElement;
let news = { text: "", untilMs: 0 };

/** Shows a text in place of the hint, for a few seconds. */
export function showNews(text: string): void {
  news = { text, untilMs: text ? performance.now() + NEWS_MS : 0 };
}

export function showHud(state: SkirmishState, team: Team, barracks: number, pointing: Pointing): void {
  const { wage, seconds } = TRAINING;
  const isNews = performance.now() < news.untilMs;
  document.body.className = team;
  write("side", `You are ${team}`);
  write("opponent", `against ${OPPONENTS[state.commanders.get(enemyOf(team)) as string]}`);
  write("gold", `${state[team].gold} gold`);
  write("wages", barracks > 0 ? `wages: ${barracks * wage} every ${seconds} s` : "no wages");
  write("barracks-cost", `${BUILDINGS.barracks.gold} gold + wages`);
  write("gate-cost", `${BUILDINGS.gate.gold} gold`);
  write("notice", state.winner ? "" : isNews ? news.text : hint(team, pointing)).classList.toggle(
    "news",
    isNews,
  );
  for (const tool of ["barracks", "gate", "box"]) controls[tool].ariaPressed = pointing.tool === tool;
  if (!state.winner) return;
  write("verdict", state.winner === team ? "Victory!" : "Defeat");
  write("ending", state.ending);
  if (!result.open) result.showModal();
}

function hint(team: Team, { tool, selected }: Pointing): string {
  const { wage, seconds, maxUnits } = TRAINING;
  const [click, order] = byTouch.matches ? ["Tap", "Tap"] : ["Click", "Right-click"];
  if (tool === "barracks")
    return `${click} a site. A barracks trains a fighter every ${seconds} s for a wage of ${wage} gold, up to ${maxUnits} units.`;
  if (tool === "gate") return `${click} the gap in your wall. A gate lets only your own units through.`;
  if (tool === "box") return "Drag a box round the units that you want.";
  if (selected.length > 0)
    return `${selected.length} selected. ${order} the ground to send them, or your mine to dig.`;
  const how = byTouch.matches
    ? "Tap a unit to select it. Drag to pan, pinch to zoom."
    : "Drag to select units, scroll to zoom.";
  return `Bring down the ${enemyOf(team)} hall. ${how}`;
}

/** Leaves an unchanged text alone, or a screen reader would repeat it. */
function write(id: string, text: string): HTMLElement {
  const element = document.getElementById(id) as HTMLElement;
  if (element.textContent !== text) element.textContent = text;
  return element;
}
