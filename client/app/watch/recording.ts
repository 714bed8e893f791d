import { type Command, OVERLAYS } from "../command.js";
import { byId, repeat, setText } from "../hud/dom.js";
import { showRole } from "../hud/header.js";
import { showNotice, showStatus } from "../hud/status.js";
import { showToast } from "../hud/toasts.js";
import { type Screen, stage } from "../stage.js";
import { Onlooker } from "./onlooker.js";
import { Playback } from "./playback.js";
import { discoveredSides } from "./sides.js";

const SPEEDS = [1, 2, 4, 16, 0.25, 0.5];
const REFRESH_MS = 50;

/** Throws, saying why, if the bytes are no recording. */
export function recordingScreen(bytes: Uint8Array, close: () => void): Screen {
  showNotice(undefined);
  const playback = new Playback(bytes, showNotice);
  const game = new Onlooker(playback, discoveredSides(playback, playback.names), showToast);
  // A room's recording begins before anybody has joined, so the view goes to the first who does.
  if (playback.units.size === 0) {
    const stopWaiting = playback.on("add", (unit) => {
      stopWaiting();
      game.camera.lookAt(unit);
    });
  }
  return (signal) => {
    showRole("viewer");
    showStatus("recording", "Recording");
    stage(game, [...commandsOf(playback, close), ...OVERLAYS], signal);
    mountTimeline(playback, signal);
    Object.assign(window, { gridmarch: { game, nav: playback } });
  };
}

function commandsOf(playback: Playback, close: () => void): Command<unknown>[] {
  return [
    {
      group: "orders",
      label: "Pause",
      key: "P",
      help: "Pause, or play on",
      icon: "M8 5v14M16 5v14",
      run: () => playback.togglePause(),
      isOn: () => playback.isPaused,
    },
    {
      group: "orders",
      label: "Speed",
      key: "S",
      help: "Change the speed",
      icon: "M4 6l8 6-8 6zM12 6l8 6-8 6z",
      run: () => {
        playback.speed = SPEEDS[(SPEEDS.indexOf(playback.speed) + 1) % SPEEDS.length];
      },
      caption: () => `${playback.speed}×`,
    },
    {
      group: "load",
      label: "Close",
      key: "X",
      help: "Go back to the room",
      icon: "M6 6l12 12M18 6L6 18",
      run: close,
    },
  ];
}

function mountTimeline(playback: Playback, signal: AbortSignal): void {
  const slider = byId<HTMLInputElement>("position");
  const clock = (ticks: number): string => {
    const seconds = Math.floor((ticks * playback.tickMs) / 1000);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  };
  slider.max = String(playback.ticks);
  slider.oninput = () => playback.seek(slider.valueAsNumber);
  repeat(REFRESH_MS, signal, () => {
    const { position, ticks, isSeeking } = playback;
    slider.valueAsNumber = Math.ceil(position);
    setText(byId("clock"), `${clock(position)} / ${clock(ticks)}`);
    setText(byId("tick"), isSeeking ? "catching up…" : `tick ${Math.ceil(position)}`);
  });
}
