import { checkBoolean, checkInteger, checkNumber } from "../../../shared/checks.js";
import { ORDER_TYPES } from "../../../shared/commands/forms.js";
import type { OrderType } from "../../../shared/commands/orders.js";
import type { ClientMessages } from "../../../shared/protocol.js";
import { STREAM_VERSION } from "../../../shared/stream/format.js";
import { UNREADABLE } from "../colyseus-compat/messages.js";
import { CELLS_PER_EDIT } from "../limits.js";
import type { Navigation } from "../navigation.js";
import type { Session } from "../session.js";
import { MAX_WATCHED_UNITS } from "../sync/watch-list.js";
import {
  type Body,
  type ClientEdit,
  checkId,
  type GivenOrder,
  orderNumberOf,
  readBody,
  readEdit,
  readOrder,
  readPoint,
  readUnits,
  readViewport,
} from "./requests.js";

/** Costs, in ordinary messages. An unreadable one is dear because Colyseus logs it. */
const ERROR_WORK = 4;
const UNREADABLE_WORK = 200;
const LISTING_WORK = 500;
const UNITS_WATCHED_PER_WORK = 4;
const ORDERS_LISTED_PER_WORK = 20;
/** Keeps memory bounded even in a room whose loop has stopped. */
const MAX_WAITING_REPLIES = 50_000;

/** Checks a message's shape, throwing if it is wrong, and gives what is then to be done. */
type Handler = (navigation: Navigation, session: Session, body: Body) => () => void;

const numbered = ({ order }: Body): { order?: number } => (order === undefined ? {} : { order });

const orderHandler =
  (type: GivenOrder["type"]): Handler =>
  (navigation, session, body) => {
    const order = readOrder(
      type,
      body,
      navigation.settings.limits.maxUnitsPerOrder,
      navigation.world.options.tileLocked,
    );
    const isPredictable = order.type === "move" && order.units.length === 1 && !order.queue;
    const firstInput = isPredictable && body.input !== undefined ? checkId("input", body.input) : undefined;
    return () => {
      const reason = navigation.orders.take(session, order, body.order, firstInput);
      if (reason) navigation.refused(session, reason);
    };
  };

const watchHandler =
  (list: "routes" | "plans"): Handler =>
  (navigation, session, body) => {
    const units = readUnits(body.units, 0, MAX_WATCHED_UNITS);
    return () => {
      session.connection.charge(units.length / UNITS_WATCHED_PER_WORK);
      navigation.orderFeeds[list].watch(session, units);
      session.sendDone(body.order, 0);
    };
  };

type OrderHandlers = Record<`nav:${OrderType}`, Handler>;

const HANDLERS: Record<keyof ClientMessages, Handler> = {
  ...(Object.fromEntries(ORDER_TYPES.map((type) => [`nav:${type}`, orderHandler(type)])) as OrderHandlers),
  "nav:stop": orderHandler("stop"),
  "nav:face": orderHandler("face"),
  "nav:steer": (navigation, session, body) => {
    const unit = checkId("unit", body.unit);
    const input = checkId("input", body.input);
    const direction = readPoint(body);
    return () => {
      const reason = navigation.orders.steer(session, { unit, input, ...direction });
      if (!reason) return;
      session.connection.charge(ERROR_WORK);
      session.send("nav:steer-refused", { unit, input, reason });
      navigation.refused(session, reason);
    };
  },
  "nav:preview": (navigation, session, body) => {
    const goal = readPoint(body);
    const unit = readCommandedUnit(navigation, session, body);
    return () => navigation.queries.preview(session, unit, goal, body.order);
  },
  "nav:reachable": (navigation, session, body) => {
    const budget = checkNumber("budget", body.budget, 0, navigation.queries.maxBudget);
    const unit = readCommandedUnit(navigation, session, body);
    return () => navigation.queries.reachable(session, unit, budget, body.order);
  },
  "nav:edit": (navigation, session, body) => {
    const edit = readEdit(body, navigation.world.grid, navigation.settings.limits.maxCellsPerEdit);
    return () => applyEdit(navigation, session, edit, body.order);
  },
  "nav:watch-grid": (navigation, session) => () => navigation.gridFeed.watch(session),
  "nav:watch-units": (navigation, session, body) => {
    checkInteger("version", body.version, STREAM_VERSION, Number.MAX_SAFE_INTEGER);
    return () => navigation.replication.watch(session);
  },
  "nav:watch-routes": watchHandler("routes"),
  "nav:watch-plans": watchHandler("plans"),
  "nav:viewport": (navigation, session, body) => {
    const viewport = readViewport(body);
    return () => {
      if (navigation.settings.filterByViewport) session.viewport = viewport;
    };
  },
  "nav:list-orders": (navigation, session, body) => () => {
    session.connection.charge(LISTING_WORK + navigation.orders.openCount / ORDERS_LISTED_PER_WORK);
    session.outbox.replies.push({
      tick: 0,
      gridVersion: -1,
      // An order given on a later connection would be missing from it, and pass for lost.
      isPerishable: true,
      message: () => ["nav:orders", { open: navigation.orders.openOrdersOf(session), ...numbered(body) }],
    });
  },
  "nav:ping": (_navigation, session, body) => () => session.send("nav:pong", numbered(body)),
  "nav:watch-stats": ({ stats, settings }, session, body) => {
    const enabled = checkBoolean("enabled", body.enabled);
    if (!settings.stats) throw new Error("this room does not share its stats");
    return () => {
      stats?.watch(session, enabled);
      session.sendDone(body.order, 0);
    };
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

export function refuse(
  navigation: Navigation,
  session: Session,
  reason: string,
  order: number | undefined,
): void {
  session.connection.charge(ERROR_WORK);
  session.sendError(reason, order);
  navigation.refused(session, reason);
}

function readCommandedUnit({ orders }: Navigation, session: Session, body: Body): number {
  const reason = orders.whyNotCommand(session, checkId("unit", body.unit));
  if (reason) throw new Error(reason);
  return body.unit;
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
  if (!session.editBucket.take(cost)) return "too many edits a second";
  return hooks.refusal(settings.canEdit, session.client, edit, "this edit is not allowed");
}
