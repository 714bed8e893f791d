// What `serve` adds to Colyseus's matchmaking: a player with a known key goes back to the room that holds its seat,
// even a full one, and a public address that is only a path gets a host.
import { matchMaker, ServerError } from "@colyseus/core";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import { keyDigestOf } from "../room/seats.js";
import type { WorldMetadata, WorldRoom } from "../room/world-room.js";

/** `settled` resolves once no room is on its way from one process to another. */
export function extendMatchmaking(settled: () => unknown): void {
  const { controller } = matchMaker;
  const reserveSeat = controller.invokeMethod.bind(controller);
  controller.invokeMethod = async (method, target, options, context) => {
    if (method === "joinById" || Object(options).key) await settled();
    const seat =
      (await returnToSeat(method, target, options)) ?? (await reserveSeat(method, target, options, context));
    if (seat.publicAddress?.startsWith("/"))
      seat.publicAddress = context?.headers.get("host") + seat.publicAddress;
    return seat;
  };
}

/** `target` is a room's id for `joinById`, and its name for the others. */
async function returnToSeat(
  method: string,
  target: string,
  options: unknown,
): Promise<matchMaker.ISeatReservation | undefined> {
  const isAnyRoom = (method === "joinOrCreate" || method === "join") && target === WORLD_ROOM;
  const keyDigest = isAnyRoom || method === "joinById" ? keyDigestOf(options) : undefined;
  if (keyDigest === undefined) return undefined;
  const listing = (await matchMaker.query({ name: WORLD_ROOM })).find(
    ({ roomId, metadata }) =>
      (isAnyRoom || roomId === target) &&
      (metadata as WorldMetadata | undefined)?.keyDigests.includes(keyDigest),
  );
  if (!listing) return undefined;
  try {
    if (!(await matchMaker.remoteRoomCall<WorldRoom>(listing.roomId, "expectBack", [keyDigest])))
      return undefined;
    return await matchMaker.reserveSeatFor(listing, { ...Object(options), key: undefined }, { keyDigest });
  } catch {
    // Not a refusal, after which a client would take a new seat elsewhere.
    throw new ServerError(503, "the room that holds this player's units does not answer: try again");
  }
}
