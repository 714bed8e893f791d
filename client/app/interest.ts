import type { Game } from "./game.js";
import { grow } from "./geometry.js";

const REPORT_MS = 150;
/** More routes than this are a white smear, and cost traffic. */
const MAX_ROUTES = 40;
/** A share of the view's width, so that units are there before a pan reaches them. */
const VIEWPORT_MARGIN = 0.15;

/** Keeps the server told of what is on screen, and of whose routes are wanted. */
export function reportInterest(game: Game): void {
  const { camera, nav, selection } = game;
  let reportedView = -1;
  let reportedRoutes = -1;
  setInterval(() => {
    if (camera.revision !== reportedView)
      nav.setViewport(grow(camera.view, camera.view.width * VIEWPORT_MARGIN));
    reportedView = camera.revision;

    const routes = game.showsRoutes ? selection.revision : -1;
    if (routes === reportedRoutes) return;
    reportedRoutes = routes;
    const ids = game.showsRoutes ? [...selection.ids] : [];
    const stride = Math.ceil(ids.length / MAX_ROUTES);
    nav.watchRoutes(ids.filter((_, index) => index % stride === 0));
  }, REPORT_MS);
}
