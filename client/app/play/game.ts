import type { NavClient, NavUnit } from "../../index.js";
import { type Groups, Selection } from "../selection.js";
import type { Connection } from "../session/connection.js";
import type { Tool } from "../tool.js";
import { View } from "../view.js";
import { Brush } from "./brush.js";
import { Orders } from "./orders.js";
import { playingTools, type ToolName } from "./tools.js";

/** A player's view: with units of their own to order about, and a map to change. */
export class Game extends View<NavClient> {
  readonly orders: Orders;
  readonly brush: Brush;
  protected readonly tools: Record<ToolName, Tool>;

  constructor({ nav, room }: Connection, groups: Groups, tell: (text: string) => void) {
    super(nav, new Selection(nav, (unit) => unit.owner === nav.owner, groups), room.state.players, tell);
    this.fog = nav.rules.fog && { ...nav.rules.fog, sight: room.state.sight };
    this.orders = new Orders(this);
    this.brush = new Brush(nav, tell);
    this.tools = playingTools(this, this.orders, this.brush);
  }

  sideOf(unit: NavUnit): string {
    return unit.owner;
  }

  /** Starts on the player's units, already selected, so that the first click can be an order. */
  override open(): void {
    this.selection.select(this.selection.all);
    this.endStraySteering();
    this.nav.on("status", (status) => status === "connected" && this.endStraySteering());
    super.open();
  }

  /** A unit cannot be let go by a page that has been closed, or whose connection is down. */
  private endStraySteering(): void {
    for (const unit of this.selection.all) {
      const isInHand = this.tool === "steer" && this.selection.ids.has(unit.id);
      if (unit.activity === "steer" && !isInHand) this.orders.letGo(unit);
    }
  }

  /** Adds units in the middle of the view and selects them. */
  async reinforce(count: number): Promise<void> {
    const known = new Set(this.nav.units.keys());
    const reply = await this.nav.spawn(count, this.camera);
    if (!reply.ok) this.tell(reply.reason);
    this.selection.select(
      this.selection.all.filter((unit) => !known.has(unit.id)),
      true,
    );
  }
}
