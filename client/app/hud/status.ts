import type { SessionState } from "../session/session.js";
import { byId, setText } from "./dom.js";

const WORDS: Record<SessionState["name"], string> = {
  joining: "Connecting",
  playing: "Connected",
  reconnecting: "Reconnecting",
  waiting: "Disconnected",
  ended: "Disconnected",
};

/** Shows a state of the session: as a word in the header and, without a room, as a curtain over the page. */
export function showSession(state: SessionState): void {
  if (state.name === "joining" && state.isQuiet && !byId("curtain").hidden) return;
  showStatus(state.name, WORDS[state.name]);
  if ("connection" in state) return;
  const hasFailed = state.name !== "joining";
  setText(byId("curtain-title"), hasFailed ? state.title : "Joining a game…");
  setText(byId("curtain-detail"), hasFailed ? state.reason : "");
  byId("curtain-retrying").hidden = state.name !== "waiting";
  byId("retry").hidden = !hasFailed;
  byId("curtain").hidden = false;
  // An open dialog would lie over the curtain, and make its button inert.
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** The style sheets grey the figures by `name`. */
export function showStatus(name: string, word: string): void {
  document.body.dataset.status = name;
  setText(byId("status"), word);
  byId("curtain").hidden = true;
}

/** News of the player's seat. Unlike a toast it waits to be read, as it may come while the tab is hidden. */
export function showNotice(text: string | undefined): void {
  setText(byId("notice-text"), text ?? "");
  byId("notice").hidden = !text;
  byId("close-notice").onclick = () => showNotice(undefined);
}
