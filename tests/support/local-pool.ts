import { LocalSession } from "../../server/world/routing/local-session.js";

/** Has a room search as a world without a pool does: on this thread, and repeatably. */
export const localPool = { openSession: () => new LocalSession() };
