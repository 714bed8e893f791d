import { schema, t } from "@colyseus/schema";
import { NavState } from "gridmarch/colyseus";

/** What the game adds to a structure, which has the place and the team. */
export const Building = schema({ kind: t.string(), health: t.int16() });

/** `buildings` go by the ids of their structures. */
export const State = schema({
  nav: t.ref(NavState),
  buildings: t.map(Building),
  gold: t.uint32(),
  winner: t.string(),
});

export type SkirmishState = InstanceType<typeof State>;
