// In devMode Colyseus carries a room over a restart: it runs `onCreate` again, overwrites the state from JSON, and
// lets the clients join again with empty options. Plugins get no hook for that, so the room's own two are wrapped.
import type { Room } from "@colyseus/core";
import { Metadata, Schema } from "@colyseus/schema";

export function listenToDevMode<Cached>(
  room: Room,
  cache: () => Cached,
  restore: (cached: Cached) => void,
): void {
  const { onCacheRoom, onRestoreRoom } = room;
  room.onCacheRoom = () => ({ room: onCacheRoom?.call(room), gridmarch: cache() });
  room.onRestoreRoom = (cached) => {
    // A cache from before the room had the plugin is the room's alone.
    const isOurs = "gridmarch" in Object(cached);
    if (isOurs && cached.gridmarch) restore(cached.gridmarch);
    onRestoreRoom?.call(room, isOurs ? cached.room : cached);
  };
}

/** Puts `value` into each field of its class, at any depth of single references. */
export function replaceInState(state: unknown, value: Schema, visited = new Set<unknown>()): void {
  if (!Schema.isSchema(state) || visited.has(state)) return;
  visited.add(state);
  for (const [name, type] of Object.entries(Metadata.getFields(state.constructor))) {
    if (type === value.constructor) Reflect.set(state, name, value);
    else replaceInState(Reflect.get(state, name), value, visited);
  }
}
