import { schema, t } from "@colyseus/schema";
import { NavState } from "gridmarch/colyseus";
import type { BuildingKind, Team } from "./rules.js";

/** What the game adds to a structure, which has the place and the team. */
export const Building = schema({ kind: t.string<BuildingKind>(), health: t.int16() });

/** A building that is paid for, and that a worker is on its way to raise. */
export const Plan = schema({
  kind: t.string<BuildingKind>(),
  x: t.int16(),
  y: t.int16(),
  worker: t.uint32(),
});

/** What only the side's own player may know. */
export const Side = schema({ gold: t.uint32(), plans: t.map(Plan) });

export const State = schema({
  nav: t.ref(NavState),
  /** By the ids of their structures, which are public too. */
  buildings: t.map(Building),
  /** By team: "player", "away" or "computer". */
  commanders: t.map("string"),
  /** With `view()`, a side goes only to the clients that have it in their view. */
  blue: t.ref(Side).view(),
  red: t.ref(Side).view(),
  winner: t.string<Team>(),
  /** How the winner won. */
  ending: t.string(),
});

export type SkirmishState = InstanceType<typeof State>;
