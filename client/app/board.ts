import type { NavClient } from "../index.js";

/** What there is to look at: a room, through its `NavClient`, or a recording. */
export type Board = Pick<
  NavClient,
  "owner" | "team" | "grid" | "links" | "structures" | "units" | "routes" | "plans" | "on" | "update"
> &
  Pick<NavClient, "fences" | "alliances" | "setViewport" | "watchRoutes" | "watchPlans">;
