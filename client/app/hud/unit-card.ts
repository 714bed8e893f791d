import type { NavUnit, PlannedOrder, Point } from "../../index.js";
import type { View } from "../view.js";
import { byId, element, repeat, setText } from "./dom.js";

const REFRESH_MS = 200;
const MOST_ORDERS = 5;

/** While exactly one unit is selected, shows all that is known of it. */
export function mountUnitCard(view: View, signal: AbortSignal): void {
  const { selection } = view;
  let shown = "";
  repeat(REFRESH_MS, signal, () => {
    const unit = selection.ids.size === 1 ? selection.units[0] : undefined;
    byId("unit-card").hidden = !unit;
    if (!unit) return;
    setText(byId("unit-title"), `Unit ${unit.id}`);
    const facts = Object.entries(factsOf(unit, view)).filter(([, text]) => text);
    if (shown === String(facts)) return;
    shown = String(facts);
    byId("unit-facts").replaceChildren(
      ...facts.flatMap(([name, text = ""]) => [element("dt", "", name), element("dd", "", text)]),
    );
  });
}

/** In one line: its order, and why it waits. */
export function doingOf(unit: NavUnit, view: View): string {
  const { Order, Waiting } = factsOf(unit, view);
  return Waiting ? `${Order} · waiting: ${Waiting}` : `${Order}`;
}

function factsOf(unit: NavUnit, view: View): Record<string, string | undefined> {
  const { nav } = view;
  const plan = nav.plans.get(unit.id);
  const [present, ...queued] = plan?.orders.slice(0, MOST_ORDERS).map(describe) ?? [];
  const isWithheld =
    !plan && unit.owner !== nav.owner && unit.activity !== "idle" && unit.activity !== "steer";
  return {
    Owner: unit.owner === nav.owner ? undefined : view.nameOf(unit.owner),
    Team: unit.team && unit.team !== unit.owner ? view.nameOf(unit.team) : undefined,
    At: `${place(unit)} · ${unit.speed.toFixed(1)} cells/s`,
    Order: present ?? unit.activity,
    Waiting: plan?.waiting,
    Then: queued.join("\n") + ((plan?.orders.length ?? 0) > MOST_ORDERS ? "\n…" : ""),
    Detail: isWithheld ? view.howToSeeMore : undefined,
    Data: Object.entries(unit.data)
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
      .join("\n"),
  };
}

const place = ({ x, y }: Point): string => `(${x.toFixed(1)}, ${y.toFixed(1)})`;

function describe({ type, points, target }: PlannedOrder): string {
  if (type === "follow") return target === undefined ? "follow" : `follow unit ${target}`;
  return [type === "move" ? "move to" : type, ...points.map(place)].join(" ");
}
