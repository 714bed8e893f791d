import { Client, CloseCode, type Room } from "colyseus.js";
import { WORLD_ROOM } from "../../../shared/protocol.js";
import { attach, type Connection, fetchInTime, Refusal } from "./connection.js";
import { type Claim, type Seat, saveSeat } from "./seat.js";
import { keep, recall } from "./storage.js";

const NAME_KEY = "gridmarch:name";

/** Joins the ready-made room: the one in the address, or else the seat's last, or else any. */
export async function joinWorld(claim: Claim): Promise<Connection> {
  const { seat } = claim;
  const client = new Client(new URL(".", location.href).href, { fetchFn: fetchInTime });
  const address = new URL(location.href);
  const name = address.searchParams.get("name") ?? recall("localStorage", NAME_KEY);
  const options = { name, key: seat.key, sync: "stream" };
  const invitedTo = address.searchParams.get("room");
  const wanted = invitedTo || seat.last?.roomId;
  const last = seat.last?.roomId === wanted ? seat.last : undefined;

  const connection =
    (last && (await unlessRefused(client.reconnect(last.token)))) ||
    (wanted && (await unlessRefused(client.joinById(wanted, options)))) ||
    (await attach(client.joinOrCreate(WORLD_ROOM, options)));

  const { room, nav } = connection;
  const hasSameUnits =
    last?.roomId === room.roomId &&
    (last.firstUnit === undefined || nav.units.get(last.firstUnit)?.owner === nav.owner);
  if (!hasSameUnits && last && (await claim.tryAnother())) {
    void room.leave();
    return await joinWorld(claim);
  }
  // What a second tab once had is no loss to report.
  const hadUnits = last !== undefined && (claim.isSettled || !claim.isSecondTab);
  claim.settle(hasSameUnits);
  if (!hasSameUnits) connection.notice = whyNewUnits(Boolean(wanted) && wanted !== room.roomId, hadUnits);
  if (invitedTo) {
    // Or a reload would follow a dead invitation again.
    address.searchParams.set("room", room.roomId);
    history.replaceState(null, "", address);
  }
  remember(connection, seat);
  return connection;
}

/** Also kept for later visits. */
export function rename(name: string, { room }: Connection): void {
  keep("localStorage", NAME_KEY, name);
  room.send("nav:rename", { name });
}

export function inviteLink({ roomId }: { roomId: string }): string {
  return new URL(`?room=${encodeURIComponent(roomId)}`, location.href).href;
}

/** Only a refusal leads on to the next way in: a network's hiccup must not cost the player a seat. */
function unlessRefused(joining: Promise<Room>): Promise<Connection | undefined> {
  return attach(joining).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)));
}

function whyNewUnits(isElsewhere: boolean, hadUnits: boolean): string | undefined {
  if (!hadUnits) return isElsewhere ? "That room is full or has ended, so this is another." : undefined;
  return isElsewhere
    ? "Your room ended or filled up while you were away, and your units were removed. This is another."
    : "You were away for longer than the room waits, so your units were removed. These are new ones.";
}

function remember(connection: Connection, seat: Seat): void {
  const { room, nav } = connection;
  const firstUnit = [...nav.units.values()].find((unit) => unit.owner === nav.owner)?.id;
  const save = (): void => {
    const hasLeft = connection.closeCode === CloseCode.CONSENTED;
    seat.last = hasLeft ? undefined : { roomId: room.roomId, token: room.reconnectionToken, firstUnit };
    saveSeat(seat);
  };
  // Each reconnection brings a new token.
  nav.on("status", save);
  save();
}
