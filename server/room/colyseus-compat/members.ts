// Every private member of Colyseus that this folder relies on. A newer version may drop one, and going on without
// it could corrupt state or end the process, so they are looked for first. Those of `ws` are in connection.ts,
// which does without any that is missing. A client's `_enqueuedMessages` and `readyState` are its transport's to make,
// so cannot be looked for here.
import { Room, SchemaSerializer } from "@colyseus/core";
import { $changes, $refId, Encoder, StateView } from "@colyseus/schema";
import { FilteredNavState } from "../sync/state.js";

const TESTED_WITH = "@colyseus/core 0.18.17 and @colyseus/schema 5.0.34";

function expectMembers(name: string, holder: unknown, members: (string | symbol)[]): void {
  const missing = members.find((member) => !(member in Object(holder)));
  if (missing === undefined) return;
  const member = typeof missing === "symbol" ? missing.description : missing;
  throw new Error(
    `Gridmarch needs ${name}.${member}, which the installed Colyseus lacks. It was tested with ${TESTED_WITH}: install those, or a newer Gridmarch.`,
  );
}

/** Throws an error that names what the installed packages lack. */
export function checkPackages(): void {
  expectMembers("Room", Room.prototype, ["_onMessage", "broadcastPatch", "sendFullState"]);
  expectMembers("Room", Room.prototype, ["_onJoin", "_onLeave", "hasReservedSeat", "checkReconnectionToken"]);
  expectMembers("StateView", new StateView(), ["_bindRoot", "markVisible", "changes", "iterable"]);
  const state = new FilteredNavState();
  // In a CommonJS bundle Colyseus has another copy of the schema package, so its serializer gets nothing of ours.
  expectMembers("SchemaSerializer", new SchemaSerializer(), ["fullEncodeBuffer"]);
  expectMembers("Encoder", new Encoder(state), ["sharedBuffer", "encodeView", "encodeAllView"]);
  expectMembers("Schema", state, [$changes, $refId]);
  const tree = Reflect.get(state, $changes);
  expectMembers("ChangeTree", tree, ["root"]);
  expectMembers("Root", tree.root, ["refCount"]);
}

/** The same for what only a room has. */
export function checkRoom(room: Room): void {
  checkPackages();
  expectMembers("Room", room, ["_serializer", "_reconnections", "onMessageEvents"]);
  expectMembers("Room.onMessageEvents", Reflect.get(room, "onMessageEvents"), ["events"]);
}

/** The same for what a room has once it has a state. */
export function checkSerializer(room: Room): void {
  const serializer = Reflect.get(room, "_serializer");
  if (serializer instanceof SchemaSerializer) expectMembers("SchemaSerializer", serializer, ["encoder"]);
}
