import type { NavUnit, Point, Rect } from "../index.js";
import type { Board } from "./board.js";
import { Camera, clamp } from "./camera.js";
import { centroid, nearest } from "./geometry.js";
import type { Selection } from "./selection.js";
import type { Players } from "./session/connection.js";
import type { Aim, Device, Tool } from "./tool.js";

export type Tint = "none" | "penalties" | "regions";

/** A ripple where an order was given. */
export interface Marker {
  at: Point;
  kind: "move" | "follow" | "chase" | "patrol" | "blocked";
  sinceMs: number;
}

export const MARKER_MS = 700;
/** A drag this long tilts the stick all the way. */
export const STICK_PIXELS = 48;
/** The first view is about this many cells across its shorter side, with units large enough to hit. */
const OPENING_CELLS = 50;
const OPENING_ZOOM = { low: 18, high: 26 };
/** A map so small that it would be lost in the window takes this share of it. */
const SMALL_MAP_SHARE = 0.6;
const NO_PLAYER_COLOR = "#c9ced6";

/** Where someone looks, and what they have picked. Input changes it; drawing and the panels only read it. */
export abstract class View<Nav extends Board = Board> {
  readonly camera: Camera;
  tint: Tint = "none";
  showsRoutes = true;
  /** Decides the wording of hints, and whether a crosshair stands in for the pointer. */
  input: Device = matchMedia("(pointer: coarse)").matches ? "touch" : "mouse";
  /** On screen: where the mouse is, and the box that is being dragged. */
  pointer: Point | undefined;
  box: Rect | undefined;
  /** On screen: where a drag that steers began, and how far it is tilted. */
  stick: { base: Point; direction: Point } | undefined;
  markers: Marker[] = [];
  /** How far the player's team sees, in cells, and whether walls block its sight. */
  fog: { sight: number; walls: boolean } | undefined;
  /** What would make the room tell the orders of other owners' units. Nothing if it tells them already. */
  howToSeeMore: string | undefined;
  protected abstract readonly tools: Record<string, Tool>;
  private toolName = "select";

  constructor(
    readonly nav: Nav,
    readonly selection: Selection,
    /** By side. */
    readonly players: Players,
    readonly tell: (text: string) => void,
  ) {
    this.camera = new Camera(nav.grid);
  }

  get tool(): string {
    return this.toolName;
  }

  set tool(name: string) {
    if (name === this.toolName || this.tools[name].pickUp?.() === false) return;
    this.toolInHand.putDown?.();
    this.toolName = name;
  }

  get toolInHand(): Tool {
    return this.tools[this.toolName];
  }

  /** The key in `players` of those whose colour a unit wears. */
  abstract sideOf(unit: NavUnit): string;

  /** Of an owner or a team. */
  nameOf(id: string): string {
    return this.players.get(id)?.name ?? id;
  }

  colorOf(side: string): string {
    return this.players.get(side)?.color ?? NO_PLAYER_COLOR;
  }

  colorOfTeam(team: string | undefined): string {
    const member = team ? [...this.players.values()].find((player) => player.team === team) : undefined;
    return member?.color ?? this.colorOf(team ?? "");
  }

  /** Every click, tap, Enter and press on the minimap ends up here. */
  act(aim: Aim): void {
    if (aim.intent === "order" && !this.toolInHand.takesOrder?.()) this.tool = "select";
    else this.toolInHand.act(aim);
  }

  /** Puts the tool down, or else deselects. */
  cancel(): void {
    if (this.tool === "select") this.selection.select([]);
    this.tool = "select";
  }

  mark(at: Point, kind: Marker["kind"]): void {
    const sinceMs = performance.now();
    this.markers = this.markers.filter((marker) => sinceMs - marker.sinceMs < MARKER_MS);
    this.markers.push({ at, kind: this.nav.grid.isBlocked(at.x, at.y) ? "blocked" : kind, sinceMs });
  }

  /** The first view, once the camera knows the window's size. */
  open(): void {
    const { camera, nav } = this;
    const zoom = Math.min(camera.width, camera.height) / OPENING_CELLS;
    camera.lookAt(
      { x: nav.grid.width / 2, y: nav.grid.height / 2 },
      Math.max(clamp(zoom, OPENING_ZOOM.low, OPENING_ZOOM.high), SMALL_MAP_SHARE * camera.fittingZoom),
    );
    this.lookAtSelection();
    camera.leanInwards();
  }

  lookAtSelection(): void {
    this.lookAtUnits(this.selection.unitsOrAll);
  }

  /** Centres on a unit rather than on the mean, which may be empty land between two armies. */
  lookAtUnits(units: Point[]): void {
    const central = nearest(units, centroid(units));
    if (central) this.camera.lookAt(central);
  }
}
