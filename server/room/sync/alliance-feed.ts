import type { Alliance } from "../../../shared/alliances.js";
import type { World } from "../../world/world.js";
import type { Session } from "../session.js";

/** The world's alliances and the client's team when it was last considered, and what it has been told, if anything. */
interface Told {
  pairs: readonly Alliance[] | undefined;
  team: string | undefined;
  json: string | undefined;
}

/** Tells clients who is allied. Where units may be hidden, each learns only of its own team's alliances. */
export class AllianceFeed {
  private readonly told = new WeakMap<Session, Told>();

  constructor(private readonly world: World) {}

  /** The last message may have been lost. */
  reconnected(session: Session): void {
    if (this.told.get(session)?.json)
      this.told.set(session, { pairs: undefined, team: undefined, json: "?" });
  }

  send(session: Session): void {
    const { alliances: pairs, options } = this.world;
    const { team } = session;
    const last = this.told.get(session);
    if (last?.pairs === pairs && last.team === team) return;
    const known = options.visibility
      ? pairs.filter((pair) => team !== undefined && pair.includes(team))
      : pairs;
    const json = JSON.stringify(known);
    // Even a repeat would tell of a secret alliance.
    const isNews = json !== (last?.json ?? "[]");
    this.told.set(session, { pairs, team, json: isNews ? json : last?.json });
    if (isNews) session.send("nav:allies", known);
  }
}
