/**
 * The page. `session/` keeps it in a room; a `View` holds what the user looks at and has picked, as a player
 * (`play/`) or an onlooker (`watch/`); `input/` changes the view, and `draw/` and `hud/` show it.
 */
import { OVERLAYS } from "./command.js";
import { byId } from "./hud/dom.js";
import { mountFigures } from "./hud/figures.js";
import { mountHeader, mountInvitation, showRole } from "./hud/header.js";
import { showNotice, showSession } from "./hud/status.js";
import { showToast } from "./hud/toasts.js";
import { listenForFiles } from "./input/files.js";
import { commandsFor } from "./play/commands.js";
import { Game } from "./play/game.js";
import type { Connection } from "./session/connection.js";
import { joinInspected } from "./session/inspect.js";
import { joinWorld } from "./session/join.js";
import { Claim, type Seat } from "./session/seat.js";
import { Session, type SessionState } from "./session/session.js";
import { type Screen, stage } from "./stage.js";
import { inspect } from "./watch/inspection.js";

function playing(connection: Connection, seat: Seat): Screen {
  const { nav, room, notice } = connection;
  const game = new Game(connection, seat.groups, showToast);
  if (notice) showNotice(notice);
  return (signal) => {
    showRole(room.state.edits ? "builder" : "player");
    stage(game, commandsFor(room.state.edits), signal);
    mountInvitation(connection);
    mountFigures(connection, game.orders.answers.latenciesMs, signal);
    // For the browser's console, and for tests.
    Object.assign(window, { gridmarch: { game, nav, room } });
  };
}

function inspecting(connection: Connection): Screen {
  const { nav, room } = connection;
  const game = inspect(connection, showToast);
  return (signal) => {
    showRole("inspector");
    stage(game, OVERLAYS, signal);
    mountFigures(connection, undefined, signal);
    Object.assign(window, { gridmarch: { game, nav, room } });
  };
}

/** Keeps a session going, and on screen: unless a recording is, behind which the player keeps the seat. */
function run(connect: () => Promise<Connection>, screenOf: (connection: Connection) => Screen): void {
  let state: SessionState = { name: "joining", isQuiet: false };
  let room: Screen | undefined;
  let recording: Screen | undefined;
  let shown: Screen | undefined;
  let showing = new AbortController();

  const refresh = (): void => {
    if (!recording) showSession(state);
    if (shown === (recording ?? room)) return;
    shown = recording ?? room;
    showing.abort();
    showing = new AbortController();
    shown?.(showing.signal);
  };
  const session = new Session(connect, (entered) => {
    state = entered;
    room = "connection" in state ? (room ?? screenOf(state.connection)) : undefined;
    refresh();
  });
  const closeRecording = (): void => {
    recording = undefined;
    refresh();
  };
  byId("retry").onclick = () => session.joinAgain();
  listenForFiles(async (file) => {
    try {
      const { recordingScreen } = await import("./watch/recording.js");
      recording = recordingScreen(new Uint8Array(await file.arrayBuffer()), closeRecording);
      refresh();
    } catch (error) {
      showNotice(`${file.name} cannot be played: ${(error as Error).message}`);
    }
  });
}

async function main(): Promise<void> {
  mountHeader();
  if (new URLSearchParams(location.search).has("inspect")) return run(joinInspected, inspecting);
  const claim = await Claim.make();
  if (claim.isSecondTab) showNotice("Another tab is playing your units, so this tab is another player.");
  run(
    () => joinWorld(claim),
    (connection) => playing(connection, claim.seat),
  );
}

main();
