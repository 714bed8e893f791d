import { schema, t } from "@colyseus/schema";
import { NavState } from "gridmarch/colyseus";

export const Player = schema({ number: t.uint8(), score: t.uint32() });

/** `players` is keyed by owner. A bush hides a hero and its `data`, but not this. */
export const State = schema({ nav: t.ref(NavState), players: t.map(Player) });
export type ArenaState = InstanceType<typeof State>;
