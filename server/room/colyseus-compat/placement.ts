// Colyseus puts a new room on the process that last reported the fewest. Reports come once a second, so a
// burst of rooms all lands on one process; and a process that has died is chosen until a request times out.
import { matchMaker } from "@colyseus/core";

/** A room counts against its process from the moment it is placed; by this time it is in the listing. */
const LISTING_DELAY_MS = 1000;

/** Each process listens on a channel of this prefix and its id, which goes when its connection does. */
const PROCESS_CHANNEL = "p:";

/** Returns a `selectProcessIdToCreateRoom` that picks the live process with the fewest rooms. */
export function spreadRooms(maxRoomsEach: number): () => Promise<string> {
  const justPlaced = new Set<{ processId: string }>();
  return async () => {
    const [{ live: candidates }, listed] = await Promise.all([processesByListening(), matchMaker.query()]);
    const withSpace = candidates.filter((id) => countOn(id, listed) < maxRoomsEach);
    const rooms = [...listed, ...justPlaced];
    // If all are full, this process gives the refusal.
    const [processId = matchMaker.processId] = withSpace.sort(
      (a, b) => countOn(a, rooms) - countOn(b, rooms),
    );
    const placement = { processId };
    if (withSpace.length > 0) justPlaced.add(placement);
    setTimeout(() => justPlaced.delete(placement), LISTING_DELAY_MS).unref();
    return processId;
  };
}

/** A draining process still listens, but has withdrawn its report. */
export async function processesByListening(): Promise<{ live: string[]; silent: string[] }> {
  const [reports, channels] = await Promise.all([
    matchMaker.stats.fetchAll(),
    matchMaker.presence.channels(`${PROCESS_CHANNEL}*`),
  ]);
  const ids = reports.map(({ processId }) => processId);
  const listens = (id: string): boolean => channels.includes(PROCESS_CHANNEL + id);
  return { live: ids.filter(listens), silent: ids.filter((id) => !listens(id)) };
}

function countOn(processId: string, rooms: { processId: string }[]): number {
  return rooms.filter((room) => room.processId === processId).length;
}
