// What `serve` adds to Colyseus's matchmaking: a player with a known key goes back to the room that holds its seat,
// even a full one; a sleeping room is woken for whoever needs it; and a public address that is only a path gets a host.
import { ErrorCode, type IRoomCache, matchMaker, ServerError } from "@colyseus/core";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import { keyDigestOf } from "../room/seats.js";
import { listsKey, type WorldRoom } from "../room/world-room.js";
import type { SavedRooms } from "../saves/saved-rooms.js";

type Reservation = matchMaker.ISeatReservation;

/** In a rush, others may fill each room that is woken for a newcomer. After this many it gets a new one. */
const MAX_WAKINGS = 8;

export function extendMatchmaking(saved: SavedRooms | undefined): void {
  const { controller } = matchMaker;
  const invoke = controller.invokeMethod.bind(controller);
  // `target` is a room's id for `joinById`, and its name for the others.
  controller.invokeMethod = async (method, target, options, context) => {
    const reserve = (how = method): Promise<Reservation> => invoke(how, target, options, context);
    let seat: Reservation;
    if (method === "joinById") {
      const find = () => (saved ? saved.wakeById(target) : matchMaker.getRoomById(target));
      seat = (await returnToSeat(find, keyDigestOf(options), options)) ?? (await reserve());
    } else if (target === WORLD_ROOM && (method === "joinOrCreate" || method === "join")) {
      const keyDigest = keyDigestOf(options);
      const find = async () =>
        keyDigest ? (saved?.wakeByKey(keyDigest) ?? findListed(keyDigest)) : undefined;
      seat = (await returnToSeat(find, keyDigest, options)) ?? (await seatNewcomer(saved, method, reserve));
    } else {
      if (target === WORLD_ROOM && method === "create") await saved?.makeWayForNewRoom();
      seat = await reserve();
    }
    if (seat.publicAddress?.startsWith("/"))
      seat.publicAddress = context?.headers.get("host") + seat.publicAddress;
    return seat;
  };
}

async function findListed(keyDigest: string): Promise<IRoomCache | undefined> {
  return (await matchMaker.query({ name: WORLD_ROOM })).find((listing) => listsKey(listing, keyDigest));
}

/** It looks twice, because the room that it finds may be closing just then. */
async function returnToSeat(
  findRoom: () => Promise<IRoomCache | undefined>,
  keyDigest: string | undefined,
  options: unknown,
): Promise<Reservation | undefined> {
  for (let tries = 0; tries < 2; tries++) {
    const listing = await findRoom();
    if (!listing || !keyDigest || !listsKey(listing, keyDigest)) return undefined;
    try {
      if (!(await matchMaker.remoteRoomCall<WorldRoom>(listing.roomId, "expectBack", [keyDigest])))
        return undefined;
      return await matchMaker.reserveSeatFor(listing, { ...Object(options), key: undefined }, { keyDigest });
    } catch {}
  }
  // Not a refusal, after which a client would take a new seat elsewhere.
  throw new ServerError(503, "the room that holds this player's units does not answer: try again");
}

async function seatNewcomer(
  saved: SavedRooms | undefined,
  method: string,
  reserve: (how?: string) => Promise<Reservation>,
): Promise<Reservation> {
  if (!saved) return reserve();
  for (let wakings = 0; wakings < MAX_WAKINGS && (await saved.wakeForNewcomer()); wakings++) {
    try {
      return await reserve("join");
    } catch (error) {
      if ((error as ServerError).code !== ErrorCode.MATCHMAKE_INVALID_CRITERIA) throw error;
    }
  }
  if (method !== "join") await saved.makeWayForNewRoom();
  return reserve();
}
