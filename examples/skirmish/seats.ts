// Who plays which side, and which match a player is sent to.
import { ErrorCode, matchMaker, type Room, ServerError } from "@colyseus/core";
import { TEAMS, type Team } from "./rules.js";
import type { SkirmishState } from "./state.js";

/** What the matchmaker knows of a room. No client is sent it. */
type Listing = { match: string; players: string[]; hasFreeSide: boolean };

/** The unfinished match in which a player has a side, or else one with a side free, or else a new one. */
export async function findMatch(player: string): Promise<string> {
  const listings: Listing[] = (await matchMaker.query({ locked: false })).map(({ metadata }) => metadata);
  const own = listings.find(({ players }) => players.includes(player));
  return (own ?? listings.find(({ hasFreeSide }) => hasFreeSide))?.match ?? "new";
}

export class Seats {
  /** Each side's last player, who gets it back from the computer unless somebody else has taken it. */
  private readonly players: Partial<Record<Team, string>> = {};

  constructor(private readonly room: Room & { state: SkirmishState }) {
    // Blue waits for the player for whom the room was made.
    room.state.commanders.set("blue", "away").set("red", "computer");
    this.publish();
  }

  teamOf(player: string): Team | undefined {
    return TEAMS.find((team) => this.players[team] === player);
  }

  take(player: string): Team {
    const team = this.teamOf(player) ?? this.freeSide();
    // Two who join at one moment may be sent to one free side. The page of the second tries again.
    if (!team) throw new ServerError(ErrorCode.APPLICATION_ERROR, "Both sides of this match are taken");
    this.players[team] = player;
    this.room.state.commanders.set(team, "player");
    this.publish();
    return team;
  }

  handToComputer(team: Team): void {
    if (this.room.state.winner) return;
    this.room.state.commanders.set(team, "computer");
    this.publish();
  }

  private freeSide(): Team | undefined {
    const { commanders } = this.room.state;
    return TEAMS.find((team) => !this.players[team] || commanders.get(team) === "computer");
  }

  private publish(): void {
    const { room, players } = this;
    const listing: Listing = {
      match: room.roomId,
      players: Object.values(players),
      hasFreeSide: this.freeSide() !== undefined,
    };
    void room.setMetadata(listing);
  }
}
