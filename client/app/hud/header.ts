import type { NavStatus } from "../../index.js";
import { type Connection, inviteLink, rename } from "../connection.js";
import { byId, setText } from "./dom.js";

const STATUS_TEXTS: Record<NavStatus, string> = {
  connecting: "Connecting",
  connected: "Connected",
  reconnecting: "Reconnecting",
  closed: "Disconnected",
};

export const showHelp = (): void => byId<HTMLDialogElement>("help").showModal();

/** Covers the page with a message and a button to start again. */
export function showFailure(title: string, detail: string): void {
  setText(byId("curtain-title"), title);
  setText(byId("curtain-detail"), detail);
  byId("retry").onclick = () => location.reload();
  byId("retry").hidden = false;
  byId("curtain").hidden = false;
}

/** The connection's status, the invitation, and the buttons that open panels. */
export function mountHeader(connection: Connection): void {
  const { nav, room } = connection;
  const showStatus = (status: NavStatus): void => {
    setText(byId("status"), STATUS_TEXTS[status]);
    byId("status").dataset.status = status;
    if (status === "closed")
      showFailure("The connection has ended", "The server stopped, or was out of reach for too long.");
  };
  nav.on("status", showStatus);
  showStatus(nav.status);

  byId("open-help").onclick = showHelp;
  byId("open-side").onclick = () => {
    byId("open-side").ariaExpanded = String(byId("side").classList.toggle("open"));
  };

  const link = byId<HTMLInputElement>("invite-link");
  link.value = inviteLink(room);
  byId("open-invite").onclick = () => {
    setText(byId("copy-link"), "Copy");
    byId<HTMLDialogElement>("invite").showModal();
    link.select();
  };
  byId("copy-link").onclick = async () => {
    link.select();
    // A page served over plain HTTP to another machine has no clipboard; the selected link is left to copy.
    await navigator.clipboard?.writeText(link.value);
    setText(byId("copy-link"), navigator.clipboard ? "Copied" : "Press Ctrl+C");
  };

  const name = byId<HTMLInputElement>("player-name");
  name.value = room.state.players.get(nav.owner)?.name ?? "";
  byId("rename").onsubmit = () => rename(name.value, connection);
}
