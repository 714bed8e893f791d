// What the games share in the browser: joining as the same player after a reload, and getting back in after a drop.
import { Client, ErrorCode, type Room } from "@colyseus/sdk";
import { joinOrResume, NavClient, type NavClientOptions } from "gridmarch/client";

const RETRY_MS = 1000;
/** A page that is being reloaded lets go of its player well within this time. */
const CLAIM_MS = 300;

const banner = document.body.appendChild(document.createElement("aside"));
banner.role = "alert";
banner.style.cssText =
  "position: fixed; inset: 0 0 auto; padding: 8px; background: #a3312b; color: white; text-align: center";

function announce(text: string): void {
  banner.textContent = text;
  banner.hidden = text === "";
}

interface Joined<State> {
  room: Room<unknown, State>;
  nav: NavClient;
  /** Does nothing while the connection is down. `room.send` would keep the message, and act on it much later. */
  send(type: string, message?: object): void;
}

/** Resolves once the room's grid and units are there. From then on, a banner says when the connection is down. */
export async function join<State>(options?: NavClientOptions): Promise<Joined<State>> {
  announce("");
  const client = new Client(location.origin);
  client.auth.token = await secretOfThisTab();
  const takeSeat = () => joinOrResume(client, "game", () => client.joinOrCreate<State>("game"));
  const { room, nav } = await keepTrying(async () => {
    const room = await takeSeat();
    const nav = new NavClient(room, options);
    await nav.ready;
    return { room, nav };
  });
  announce("");

  // The SDK mends a short drop by itself. After a long one, or a restart, take a new seat and start the page afresh.
  nav.on("status", async (status) => {
    announce(status === "connected" ? "" : "The connection is lost. Reconnecting…");
    if (status !== "closed") return;
    await keepTrying(takeSeat);
    location.reload();
  });
  const send = (type: string, message?: object): void => {
    if (nav.status === "connected") room.send(type, message);
  };
  return { room, nav, send };
}

async function keepTrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const { code = 0, message } = error as Error & { code?: number };
      const isRefusal = code >= ErrorCode.MATCHMAKE_NO_HANDLER;
      announce(
        `${isRefusal ? `The server says: ${message}` : "The server cannot be reached"}. Trying again…`,
      );
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** A tab is the player that it was before a reload, or else the browser's first that no other tab is playing. */
async function secretOfThisTab(): Promise<string> {
  let player = sessionStorage.getItem("player") ?? "player 1";
  for (let number = 1; !(await claim(player)); number++) player = `player ${number}`;
  sessionStorage.setItem("player", player);
  localStorage[player] ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
  return localStorage[player];
}

/** Holds a lock until the tab closes. Plain HTTP from another machine has no locks, so all tabs are one player there. */
async function claim(name: string): Promise<boolean> {
  if (!isSecureContext) return true;
  return new Promise((resolve) => {
    const hold = (): Promise<never> => new Promise(() => resolve(true));
    navigator.locks
      .request(name, { signal: AbortSignal.timeout(CLAIM_MS) }, hold)
      .catch(() => resolve(false));
  });
}
