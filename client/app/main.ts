import { commandsFor } from "./commands.js";
import { type Connection, connect } from "./connection.js";
import { Scene } from "./draw/scene.js";
import { Game } from "./game.js";
import { byId } from "./hud/dom.js";
import { mountFigures } from "./hud/figures.js";
import { mountHeader, showFailure, showHelp } from "./hud/header.js";
import { mountPlayers } from "./hud/players.js";
import { showToast } from "./hud/toasts.js";
import { mountToolbar } from "./hud/toolbar.js";
import { KeyboardInput } from "./input/keyboard.js";
import { PointerInput } from "./input/pointer.js";
import { reportInterest } from "./interest.js";

/** After a pause, as in a hidden tab, a held key must not fling the view. */
const MAX_FRAME_MS = 100;

function play(connection: Connection): void {
  const { nav, room, notice } = connection;
  const game = new Game(nav, room.state.players, showToast);
  const scene = new Scene({ terrain: byId("terrain"), field: byId("field"), minimap: byId("minimap") }, game);
  const commands = commandsFor(room.state.edits);
  const keyboard = new KeyboardInput(game, commands, new PointerInput(byId("field"), game), showHelp);
  const refreshToolbar = mountToolbar(game, commands);
  byId("curtain").hidden = true;
  mountHeader(connection);
  mountPlayers(game);
  mountFigures(connection, game.orders);
  reportInterest(game);
  if (matchMedia("(pointer: coarse)").matches) game.input = "touch";
  game.open();
  if (notice) showToast(notice);

  let lastFrameMs = performance.now();
  requestAnimationFrame(function frame(nowMs) {
    keyboard.pan(Math.min(MAX_FRAME_MS, nowMs - lastFrameMs));
    lastFrameMs = nowMs;
    nav.update(nowMs);
    scene.draw(nowMs);
    refreshToolbar();
    requestAnimationFrame(frame);
  });
  // For the browser's console, and for tests.
  Object.assign(window, { gridmarch: { game, nav, room } });
}

connect().then(play, (error: Error) => showFailure("Could not join a game", error.message));
