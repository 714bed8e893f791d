import type { Point, Rect } from "../../index.js";
import type { Game } from "../game.js";
import { type Context, contextOf, fitToScreen, newContext } from "./canvas.js";
import type { Overview } from "./overview.js";

/** Units barely move at this scale, so their dots are redrawn only this often. */
const REFRESH_MS = 250;
const DOT_PIXELS = 3;

/** The whole map with its units and the view. Press to look there; right-click to send the selection. */
export class Minimap {
  private readonly context: Context;
  private readonly picture = newContext(1, 1);
  private refreshedAtMs = Number.NEGATIVE_INFINITY;
  private shownRevision = -1;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly game: Game,
    private readonly overview: Overview,
  ) {
    this.context = contextOf(canvas);
    const look = (event: PointerEvent): void => {
      if (event.buttons === 1) game.camera.lookAt(this.pointOf(event));
    };
    canvas.addEventListener(
      "pointermove",
      (event) => canvas.hasPointerCapture(event.pointerId) && look(event),
    );
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      if (event.button === 2) game.orders.move(this.pointOf(event), event.shiftKey || game.queues);
      look(event);
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  draw(nowMs: number): void {
    const { camera } = this.game;
    const isDue = nowMs - this.refreshedAtMs >= REFRESH_MS;
    if (!isDue && camera.revision === this.shownRevision) return;
    this.shownRevision = camera.revision;
    if (isDue) this.refresh(nowMs);
    const { context, canvas } = this;
    const { x, y, width, height } = this.onCanvas(camera.view);
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.drawImage(this.picture.canvas, 0, 0);
    context.strokeStyle = "#fff";
    context.lineWidth = 1.25 * camera.density;
    context.strokeRect(x, y, width, height);
  }

  private refresh(nowMs: number): void {
    const { picture, canvas, game } = this;
    const dot = Math.round(DOT_PIXELS * fitToScreen(canvas));
    this.refreshedAtMs = nowMs;
    Object.assign(picture.canvas, { width: canvas.width, height: canvas.height });
    const whole = { x: 0, y: 0, width: game.nav.grid.width, height: game.nav.grid.height };
    const map = this.onCanvas(whole);
    picture.imageSmoothingQuality = "high";
    this.overview.draw(picture, whole, map);

    // A crowd covers the same few dots many times over; each is drawn once.
    const dotsPerCell = map.width / whole.width / dot;
    const columns = Math.ceil(map.width / dot) + 1;
    const taken = new Uint8Array(columns * (Math.ceil(map.height / dot) + 1));
    let owner: string | undefined;
    for (const unit of game.nav.units.values()) {
      const [column, row] = [Math.floor(unit.x * dotsPerCell), Math.floor(unit.y * dotsPerCell)];
      if (taken[row * columns + column]) continue;
      taken[row * columns + column] = 1;
      if (unit.owner !== owner) picture.fillStyle = game.colorOf(unit.owner);
      owner = unit.owner;
      picture.fillRect(Math.round(map.x) + column * dot, Math.round(map.y) + row * dot, dot, dot);
    }
  }

  /** The map is centred in the canvas, as large as fits. */
  private onCanvas({ x, y, width, height }: Rect): Rect {
    const { canvas } = this;
    const { grid } = this.game.nav;
    const scale = Math.min(canvas.width / grid.width, canvas.height / grid.height);
    return {
      x: canvas.width / 2 + (x - grid.width / 2) * scale,
      y: canvas.height / 2 + (y - grid.height / 2) * scale,
      width: width * scale,
      height: height * scale,
    };
  }

  private pointOf({ offsetX, offsetY }: PointerEvent): Point {
    const cell = this.onCanvas({ x: 0, y: 0, width: 1, height: 1 });
    const { density } = this.game.camera;
    return { x: (offsetX * density - cell.x) / cell.width, y: (offsetY * density - cell.y) / cell.height };
  }
}
