/**
 * The page's connection, as one state machine:
 *
 *     joining ──▶ playing ◀──▶ reconnecting
 *       ▲ │          │              │
 *       │ └──▶ waiting ◀────────────┤    tries again by itself
 *       └───── ended ◀──────────────┘    waits for the player
 *
 * While `reconnecting`, the SDK mends the socket and the game stays on screen. After that a join starts afresh,
 * and may or may not get the same seat back: `join.ts` tells the player which.
 */
import { CloseCode } from "colyseus.js";
import { NO_PLAYERS_LEFT, SEAT_TAKEN_OVER } from "../../../shared/protocol.js";
import { type Connection, hangUp } from "./connection.js";

export type SessionState =
  /** `isQuiet`: an attempt of the page's own, during which the last reason stays up. */
  | { name: "joining"; isQuiet: boolean }
  | { name: "playing" | "reconnecting"; connection: Connection }
  | { name: "waiting" | "ended"; title: string; reason: string };

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 4000;

/** Joining again unasked would undo these. */
const ENDINGS: Record<number, string | undefined> = {
  [CloseCode.CONSENTED]: "You have left the room.",
  [SEAT_TAKEN_OVER]: "Another tab has taken over your units.",
};
const LOSSES: Record<number, string | undefined> = {
  [CloseCode.SERVER_SHUTDOWN]: "The server has stopped.",
  [CloseCode.WITH_ERROR]: "The room was closed by an error.",
  [NO_PLAYERS_LEFT]: "The room has closed, since its players have gone.",
};

export class Session {
  state: SessionState = { name: "joining", isQuiet: false };
  private retryMs = FIRST_RETRY_MS;
  private retryTimer = 0;

  constructor(
    private readonly connect: () => Promise<Connection>,
    private readonly onChange: (state: SessionState) => void,
  ) {
    this.attempt(false);
  }

  joinAgain(): void {
    if (this.state.name === "waiting" || this.state.name === "ended") this.attempt(false);
    else if (this.state.name === "joining") this.enter({ name: "joining", isQuiet: false });
  }

  private attempt(isQuiet: boolean): void {
    this.enter({ name: "joining", isQuiet });
    this.connect().then(
      (connection) => this.play(connection),
      (error: Error) => this.wait("Could not join a game", error.message),
    );
  }

  private play(connection: Connection): void {
    this.retryMs = FIRST_RETRY_MS;
    connection.nav.on("status", (status) => {
      if (status === "closed") this.lose(connection);
      else this.enter({ name: status === "connected" ? "playing" : "reconnecting", connection });
    });
    this.enter({ name: "playing", connection });
  }

  private lose(connection: Connection): void {
    const { closeCode = 0 } = connection;
    const title = "The connection has ended";
    const ending = ENDINGS[closeCode];
    hangUp(connection.room);
    if (ending) this.enter({ name: "ended", title, reason: ending });
    else this.wait(title, LOSSES[closeCode] ?? "The server was out of reach for too long.");
  }

  private wait(title: string, reason: string): void {
    this.enter({ name: "waiting", title, reason });
    // Spread out, so that a restarted server is not met by all its players at once.
    this.retryTimer = window.setTimeout(() => this.attempt(true), this.retryMs * (1 + Math.random() / 2));
    this.retryMs = Math.min(LONGEST_RETRY_MS, 2 * this.retryMs);
  }

  private enter(state: SessionState): void {
    clearTimeout(this.retryTimer);
    this.state = state;
    this.onChange(state);
  }
}
