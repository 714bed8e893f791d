// What `serve` adds to Colyseus's matchmaking: a player with a known key goes back to the room that holds its seat,
// even a full one; a sleeping room is woken for whoever needs it; an inspector is taken to a room that is open already;
// and a public address that is only a path gets a host.
import { ErrorCode, type IRoomCache, matchMaker, ServerError } from "@colyseus/core";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import type { Admission } from "../room/inspectors.js";
import { keyDigestOf } from "../room/seats.js";
import { listsKey, type WorldRoom } from "../room/world-room.js";
import type { SavedRooms } from "../saves/saved-rooms.js";

type Reservation = matchMaker.ISeatReservation;

/** In a rush, others may fill each room that is woken for a newcomer. After this many it gets a new one. */
const MAX_WAKINGS = 8;
const JOINS_BY_NAME = ["join", "joinOrCreate", "create"];

export function extendMatchmaking(saved: SavedRooms | undefined): void {
  const { controller } = matchMaker;
  const invoke = controller.invokeMethod.bind(controller);
  // `target` is a room's id for `joinById`, and its name for the others.
  controller.invokeMethod = async (method, target, options, context) => {
    const reserve = (how = method): Promise<Reservation> => invoke(how, target, options, context);
    let seat: Reservation;
    const isInspector = Object(options).inspect === true;
    if (isInspector && method === "joinById") seat = await seatInspector({ roomId: target }, options);
    else if (isInspector && JOINS_BY_NAME.includes(method))
      seat = await seatInspector({ name: target }, options);
    else if (method === "joinById") {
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

/** In the busiest of the wanted rooms that takes it. No room is opened or woken for an inspector. */
async function seatInspector(wanted: Partial<IRoomCache>, options: unknown): Promise<Reservation> {
  const listings = await matchMaker.query(wanted);
  let refusal: string | undefined;
  for (const listing of listings.toSorted((a, b) => b.clients - a.clients)) {
    const admission: Admission = await matchMaker.remoteRoomCall<WorldRoom>(
      listing.roomId,
      "admitInspector",
      [listing, Object(options).sync],
    );
    if ("seat" in admission) return admission.seat;
    refusal ??= admission.reason;
  }
  const absence = wanted.roomId === undefined ? "no room is open" : "that room is not open";
  throw new ServerError(
    ErrorCode.MATCHMAKE_INVALID_CRITERIA,
    refusal ?? `${absence}, and only a player opens one`,
  );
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
