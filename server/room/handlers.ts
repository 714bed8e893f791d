import type { ClientMessages } from "../../shared/protocol.js";
import { UNREADABLE } from "./guards/messages.js";
import type { Navigation } from "./navigation.js";
import type { ClientOrder } from "./options.js";
import {
  type Body,
  type ClientEdit,
  orderNumberOf,
  readBody,
  readEdit,
  readOrder,
  readUnits,
  readViewport,
} from "./requests.js";
import { MAX_WATCHED_ROUTES } from "./route-feed.js";
import type { Session } from "./session.js";

/** An edit counts against the edit rate once for this many cells. */
const CELLS_PER_EDIT = 1024;
/** Costs, in ordinary messages. An unreadable one is dear because Colyseus logs it. */
const ERROR_WORK = 4;
const UNREADABLE_WORK = 200;
const LISTING_WORK = 500;
/** Keeps memory bounded even in a room whose loop has stopped. */
const MAX_WAITING_REPLIES = 50_000;

/** Checks a message's shape, throwing if it is wrong, and gives what is then to be done. */
type Handler = (navigation: Navigation, session: Session, body: Body) => () => void;

const orderHandler =
  (type: ClientOrder["type"]): Handler =>
  (navigation, session, body) => {
    const order = readOrder(type, body, navigation.settings.limits.maxUnitsPerOrder);
    return () => {
      const reason = navigation.orders.take(session, order, body.order);
      if (reason) navigation.hooks.call(navigation.settings.onRefused, session.client, reason);
    };
  };

const HANDLERS: Record<keyof ClientMessages, Handler> = {
  "nav:move": orderHandler("move"),
  "nav:follow": orderHandler("follow"),
  "nav:patrol": orderHandler("patrol"),
  "nav:hold": orderHandler("hold"),
  "nav:stop": orderHandler("stop"),
  "nav:edit": (navigation, session, body) => {
    const edit = readEdit(body, navigation.world.grid, navigation.settings.limits.maxCellsPerEdit);
    return () => applyEdit(navigation, session, edit, body.order);
  },
  "nav:watch-grid": (navigation, session) => () => navigation.gridFeed.watch(session),
  "nav:watch-routes": (navigation, session, body) => {
    const units = readUnits(body.units, 0, MAX_WATCHED_ROUTES);
    return () => navigation.routeFeed.watch(session, units);
  },
  "nav:viewport": (navigation, session, body) => {
    const viewport = readViewport(body);
    return () => {
      if (navigation.settings.filterByViewport) session.viewport = viewport;
    };
  },
  "nav:list-orders": (navigation, session) => () => {
    session.connection.charge(LISTING_WORK);
    session.outbox.replies.push({
      tick: 0,
      gridVersion: -1,
      message: () => ["nav:orders", { open: navigation.orders.openOrdersOf(session) }],
    });
  },
};

export const MESSAGE_TYPES = Object.keys(HANDLERS);

/** Acts on a message of any type and content. Nothing that it holds can throw out of here. */
export function handleMessage(
  navigation: Navigation,
  session: Session,
  type: unknown,
  message: unknown,
): void {
  let act: (() => void) | undefined;
  try {
    if (session.outbox.replies.length >= MAX_WAITING_REPLIES) throw new Error("too many open requests");
    if (message === UNREADABLE) session.connection.charge(UNREADABLE_WORK);
    act = handlerFor(type)(navigation, session, readBody(message));
    act();
  } catch (error) {
    session.connection.charge(ERROR_WORK);
    // A fault after the checks is the server's own, and its text is not for clients.
    if (act) navigation.hooks.report(error);
    const reason = act ? "the server could not carry out this request" : (error as Error).message;
    refuse(navigation, session, reason, orderNumberOf(message));
  }
}

function handlerFor(type: unknown): Handler {
  if (typeof type !== "string") throw new TypeError("unknown message type");
  if (Object.hasOwn(HANDLERS, type)) return HANDLERS[type as keyof ClientMessages];
  throw new TypeError(`unknown message type ${JSON.stringify(type.slice(0, 40))}`);
}

function refuse(navigation: Navigation, session: Session, reason: string, order: number | undefined): void {
  session.sendError(reason, order);
  navigation.hooks.call(navigation.settings.onRefused, session.client, reason);
}

function applyEdit(
  navigation: Navigation,
  session: Session,
  edit: ClientEdit,
  order: number | undefined,
): void {
  const reason = whyNotEdit(navigation, session, edit);
  if (reason) {
    refuse(navigation, session, reason, order);
    return;
  }
  const { grid } = navigation.world;
  grid.edit(edit);
  session.sendDone(order, 0, grid.version);
}

function whyNotEdit({ settings, hooks }: Navigation, session: Session, edit: ClientEdit): string | undefined {
  if (!settings.canEdit) return "this room does not allow edits";
  const cost = Math.ceil((edit.width * edit.height) / CELLS_PER_EDIT);
  if (!session.editAllowance.take(cost)) return "too many edits a second";
  return hooks.refusal(settings.canEdit, session.client, edit, "this edit is not allowed");
}
