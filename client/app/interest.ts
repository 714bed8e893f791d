import { grow } from "./geometry.js";
import { repeat } from "./hud/dom.js";
import type { View } from "./view.js";

const REPORT_MS = 150;
/** More routes than this are a white smear, and cost traffic. */
const MAX_ROUTES = 40;
/** The server's limit. */
const MAX_PLANS = 1000;
/** A share of the view's width, so that units are there before a pan reaches them. */
const VIEWPORT_MARGIN = 0.15;

/** Keeps the server told of what is on screen, and of whose routes and plans are wanted. */
export function reportInterest(view: View, signal: AbortSignal): void {
  const { camera, nav, selection } = view;
  let reportedView = -1;
  let reportedWatch = "";
  repeat(REPORT_MS, signal, () => {
    if (camera.revision !== reportedView)
      nav.setViewport(grow(camera.view, camera.view.width * VIEWPORT_MARGIN));
    reportedView = camera.revision;

    const wanted = `${selection.revision} ${view.showsRoutes}`;
    if (wanted === reportedWatch) return;
    reportedWatch = wanted;
    nav.watchRoutes(view.showsRoutes ? sample(selection.ids, MAX_ROUTES) : []);
    nav.watchPlans(sample(selection.ids, MAX_PLANS));
  });
}

function sample(ids: Set<number>, most: number): number[] {
  const stride = Math.ceil(ids.size / most);
  return [...ids].filter((_, index) => index % stride === 0);
}
