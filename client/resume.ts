/** Colyseus's codes for a refusal start here. Any other failure says nothing about the seat. */
const FIRST_REFUSAL = 520;

/**
 * After a reload, reconnects to the room that this tab was in. Otherwise, and always in Node, it calls `join`.
 * Give each room of one page its own `name`. If the server cannot be reached, it rejects, and the next call
 * tries to reconnect again.
 */
export async function joinOrResume<Room extends { reconnectionToken: string }>(
  client: { reconnect(token: string): Promise<unknown> },
  name: string,
  join: () => Promise<Room>,
): Promise<Room> {
  const item = `gridmarch:token:${name}`;
  const token = withStorage((storage) => storage.getItem(item));
  const unlessRefused = (error: { code: number }) =>
    error.code >= FIRST_REFUSAL ? join() : Promise.reject(error);
  const room = (await (token ? client.reconnect(token).catch(unlessRefused) : join())) as Room;
  // Stored only while the page is away: a duplicated tab copies the storage, and would take this one's seat.
  const clear = (): unknown => withStorage((storage) => storage.removeItem(item));
  clear();
  globalThis.addEventListener?.("pageshow", clear);
  globalThis.addEventListener?.("pagehide", () =>
    withStorage((storage) => storage.setItem(item, room.reconnectionToken)),
  );
  return room;
}

/** A browser that blocks site data throws at any use of its storage. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
