import { showNotice } from "../hud/status.js";
import type { Connection } from "../session/connection.js";
import { isReadyMade } from "../session/inspect.js";
import { Onlooker } from "./onlooker.js";
import { discoveredSides, listedSides } from "./sides.js";

const USE_THE_FLAG = "Start gridmarch serve with --inspect to see";

/** The view of a room under inspection. It says what is kept from it, and what would change that. */
export function inspect(connection: Connection, tell: (text: string) => void): Onlooker {
  const { nav, room } = connection;
  if (!isReadyMade(connection)) {
    const view = new Onlooker(nav, discoveredSides(nav), tell);
    view.howToSeeMore = "The room tells more if its plugin's canInspect allows it.";
    return view;
  }
  const view = new Onlooker(nav, listedSides(room.state.players), tell);
  if (room.state.inspect) {
    showNotice(undefined);
    return view;
  }
  view.howToSeeMore = `${USE_THE_FLAG} routes, orders and why a unit waits.`;
  view.fog = nav.rules.fog && { ...nav.rules.fog, sight: room.state.sight };
  showNotice(
    view.fog ? `Fog hides every unit from the inspector. ${USE_THE_FLAG} through it.` : view.howToSeeMore,
  );
  return view;
}
