import type { Connection } from "../session/connection.js";
import { inviteLink, rename } from "../session/join.js";
import { byId, setText } from "./dom.js";

export const showHelp = (): void => byId<HTMLDialogElement>("help").showModal();

/** Shows the elements whose `data-for` names this role, and hides the others that have one. */
export function showRole(role: "player" | "builder" | "inspector" | "viewer"): void {
  for (const part of document.querySelectorAll<HTMLElement>("[data-for]")) {
    part.hidden = !part.dataset.for?.includes(role);
  }
}

/** The buttons that open panels. */
export function mountHeader(): void {
  byId("open-help").onclick = showHelp;
  byId("open-side").onclick = () => {
    byId("open-side").ariaExpanded = String(byId("side").classList.toggle("open"));
  };
}

/** These names lead each computer to itself. */
const THIS_COMPUTER = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** The link to a room, and the player's name. */
export function mountInvitation(connection: Connection): void {
  const { nav, room } = connection;
  const link = byId<HTMLInputElement>("invite-link");
  link.value = inviteLink(room);
  const isLocal = THIS_COMPUTER.test(location.hostname);
  byId("invite-local").hidden = !isLocal;
  byId("invite-others").hidden = isLocal;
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
