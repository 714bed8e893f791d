import type { NavClient, NavUnit, Point, Rect } from "../index.js";
import { Brush, type BrushName } from "./brush.js";
import { Camera, clamp } from "./camera.js";
import type { Players } from "./connection.js";
import { centroid, nearest } from "./geometry.js";
import { Orders } from "./orders.js";
import { Selection } from "./selection.js";

/** What a click or tap on the map does. */
export type Tool = "select" | "follow" | "patrol" | BrushName;
export type Tint = "none" | "penalties" | "regions";

/** The first view is about this many cells across its shorter side, with units large enough to hit. */
const OPENING_CELLS = 50;
const OPENING_ZOOM = { low: 18, high: 26 };
const NO_PLAYER_COLOR = "#c9ced6";

/** What the player has chosen, and what input can do about it. Drawing and the panels only read this. */
export class Game {
  readonly camera: Camera;
  readonly selection: Selection;
  readonly orders: Orders;
  readonly brush: Brush;
  tool: Tool = "select";
  tint: Tint = "none";
  showsRoutes = true;
  /** Stands in for Shift, which a touch screen lacks. */
  queues = false;
  /** Decides the wording of hints, and whether a crosshair stands in for the pointer. */
  input: "mouse" | "touch" | "keyboard" = "mouse";
  /** On screen: where the mouse is, and the box that is being dragged. */
  pointer: Point | undefined;
  box: Rect | undefined;

  constructor(
    readonly nav: NavClient,
    readonly players: Players,
    readonly tell: (text: string) => void,
  ) {
    this.camera = new Camera(nav.grid);
    this.selection = new Selection(nav);
    this.orders = new Orders(nav, this.selection, tell);
    this.brush = new Brush(nav, tell);
  }

  get brushName(): BrushName | undefined {
    const { tool } = this;
    return tool === "select" || tool === "follow" || tool === "patrol" ? undefined : tool;
  }

  colorOf(owner: string): string {
    return this.players.get(owner)?.color ?? NO_PLAYER_COLOR;
  }

  /** Starts on the player's units, already selected, so that the first click can be an order. */
  open(): void {
    const { camera, nav, selection } = this;
    const zoom = Math.min(camera.width, camera.height) / OPENING_CELLS;
    camera.lookAt(
      { x: nav.grid.width / 2, y: nav.grid.height / 2 },
      clamp(zoom, OPENING_ZOOM.low, OPENING_ZOOM.high),
    );
    selection.select(selection.ownUnits);
    this.lookAtSelection();
    camera.leanInwards();
  }

  lookAtSelection(): void {
    const { selection } = this;
    this.lookAtUnits(selection.ids.size > 0 ? selection.units : selection.ownUnits);
  }

  /** Centres on a unit rather than on the mean, which may be empty land between two armies. */
  lookAtUnits(units: Point[]): void {
    const central = nearest(units, centroid(units));
    if (central) this.camera.lookAt(central);
  }

  /** A click, a tap or Enter: uses the tool at a point. A unit counts as hit within `slack` cells of its edge. */
  activate(at: Point, slack: number, shift: boolean): void {
    const { selection, brushName } = this;
    const unit = selection.unitAt(at, slack);
    if (brushName) this.brush.start(brushName, at);
    else if (this.tool !== "select") this.aim(at, unit, shift || this.queues);
    else if (unit?.owner === this.nav.owner) {
      if (shift) selection.toggle(unit);
      else selection.select([unit]);
    }
    // Only a mouse has another button to give orders with.
    else if (this.input !== "mouse") this.command(at, shift);
    else if (!shift) selection.select([]);
  }

  /** The plain order: follow another player's unit, or else walk to the point. */
  command(at: Point, shift: boolean): void {
    const target = this.selection.unitAt(at, 0);
    const queue = shift || this.queues;
    if (target && target.owner !== this.nav.owner) this.orders.follow(target, queue);
    else this.orders.move(at, queue);
  }

  /** Adds units in the middle of the view and selects them. */
  async reinforce(count: number): Promise<void> {
    const known = new Set(this.nav.units.keys());
    const reply = await this.nav.spawn(count, this.camera);
    if (!reply.ok) this.tell(reply.reason);
    this.selection.select(
      this.selection.ownUnits.filter((unit) => !known.has(unit.id)),
      true,
    );
  }

  private aim(at: Point, target: NavUnit | undefined, queue: boolean): void {
    if (this.tool === "patrol") this.orders.patrol(at, queue);
    else if (target) this.orders.follow(target, queue);
    else this.tell("There is no unit there to follow");
    this.tool = "select";
  }
}
