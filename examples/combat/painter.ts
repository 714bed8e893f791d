// Draws the arena on a canvas that fills the window. Every length here is in cells.
import type { NavClient, NavUnit, Point } from "gridmarch/client";
import { type Beam, FULL_HEALTH, HORDE, SKILLS } from "./rules.js";
import type { ArenaState } from "./state.js";

export const colourOf = (player: number): string => `hsl(${207 + 155 * player} 100% 70%)`;
const LEAVES: Record<string, string> = { bush: "#2f9e55", camp: "#2f8f9e" };
/** A window too small to show the whole field at this many pixels a cell follows the hero instead. */
const SMALLEST_CELL = 30;
const FADE_MS = 300;

export class Painter {
  private readonly pen: CanvasRenderingContext2D;
  private view = new DOMMatrix();
  private effects: { sinceMs: number; draw(left: number): void }[] = [];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly nav: NavClient,
    private readonly hero: NavUnit,
    private readonly state: ArenaState,
  ) {
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  toField(inWindow: Point): Point {
    const { x, y } = this.view.inverse().transformPoint(inWindow);
    return { x, y };
  }

  /** Shows where the hero was sent. */
  mark(goal: Point): void {
    this.effects.push({ sinceMs: performance.now(), draw: (left) => this.disc(goal, 0.4 * left, "white") });
  }

  flash({ from, to, hasHit }: Beam): void {
    const draw = (left: number): void => {
      this.line(from, to, 2 * SKILLS.shot.radius * left, "#fff3b0");
      if (hasHit) this.disc(to, 0.7 - 0.5 * left, "#ff9d4d");
    };
    this.effects.push({ sinceMs: performance.now(), draw });
  }

  paint(): void {
    const { pen, nav } = this;
    this.frameTheHero();
    this.eachCell((x, y) => this.drawGround(x, y));
    for (const unit of nav.units.values()) if (unit.team === HORDE) this.drawBody(unit, unit, "#8a9a6b");
    for (const unit of nav.units.values()) if (unit.team !== HORDE) this.drawHero(unit);
    pen.globalAlpha = 0.5;
    this.eachCell((x, y) => this.drawLeaves(x, y));

    const nowMs = performance.now();
    this.effects = this.effects.filter(({ sinceMs }) => nowMs - sinceMs < FADE_MS);
    for (const { sinceMs, draw } of this.effects) {
      pen.globalAlpha = 1 - (nowMs - sinceMs) / FADE_MS;
      draw(pen.globalAlpha);
    }
  }

  private frameTheHero(): void {
    const { canvas, hero } = this;
    const { width, height } = this.nav.grid;
    const cell = Math.max(SMALLEST_CELL, Math.floor(Math.min(innerWidth / width, innerHeight / height)));
    const shift = (seen: number, whole: number, centre: number): number =>
      Math.round(whole < seen ? (seen - whole) / 2 : Math.max(seen - whole, Math.min(0, seen / 2 - centre)));
    this.view = new DOMMatrix()
      .translate(
        shift(innerWidth, width * cell, hero.x * cell),
        shift(innerHeight, height * cell, hero.y * cell),
      )
      .scale(cell);
    // Setting the size also clears the canvas and resets the pen.
    canvas.width = innerWidth * devicePixelRatio;
    canvas.height = innerHeight * devicePixelRatio;
    this.pen.setTransform(new DOMMatrix().scale(devicePixelRatio).multiply(this.view));
  }

  private eachCell(draw: (x: number, y: number) => void): void {
    const { width, height } = this.nav.grid;
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) draw(x, y);
  }

  private drawGround(x: number, y: number): void {
    const { grid } = this.nav;
    this.box(x, y, 1, 1, (x + y) % 2 ? "#35323f" : "#383543");
    if (grid.terrainAt(x, y) === "grave") this.disc({ x: x + 0.5, y: y + 0.5 }, 0.42, "#1f1a2b");
    if (!grid.isBlocked(x, y)) return;
    this.box(x, y, 1, 1, "#77738a");
    if (!grid.isBlocked(x, y + 1)) this.box(x, y + 0.75, 1, 0.25, "#55516a");
  }

  private drawLeaves(x: number, y: number): void {
    const colour = LEAVES[this.nav.grid.terrainAt(x, y)];
    if (colour) this.disc({ x: x + 0.5, y: y + 0.5 }, 0.62, colour);
  }

  private drawHero(hero: NavUnit): void {
    const { x, y, radius, owner, data } = hero;
    const leapt = (this.nav.tick - (data.leap ?? -Infinity)) / SKILLS.leap.duration;
    const height = leapt > 0 && leapt < 1 ? Math.sin(Math.PI * leapt) : 0;
    const body = { x, y: y - height };
    this.disc(hero, radius, "#0006");
    if (hero === this.hero) this.disc(body, radius + 0.08, "white");
    this.drawBody(hero, body, colourOf(this.state.players.get(owner)?.number ?? 0));
    this.box(x - 0.5, body.y - 0.8, 1, 0.16, "#17141f");
    this.box(x - 0.5, body.y - 0.8, data.health / FULL_HEALTH, 0.16, "#b6f59b");
  }

  private drawBody({ radius, heading }: NavUnit, at: Point, colour: string): void {
    this.disc(at, radius, colour);
    for (const side of [heading - 0.55, heading + 0.55]) {
      const eye = { x: at.x + 0.6 * radius * Math.cos(side), y: at.y + 0.6 * radius * Math.sin(side) };
      this.disc(eye, 0.2 * radius, "#17141f");
    }
  }

  private box(x: number, y: number, width: number, height: number, colour: string): void {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  private disc({ x, y }: Point, radius: number, colour: string): void {
    const { pen } = this;
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }

  private line(from: Point, to: Point, lineWidth: number, strokeStyle: string): void {
    const pen = Object.assign(this.pen, { lineWidth, strokeStyle, lineCap: "round" });
    pen.beginPath();
    pen.moveTo(from.x, from.y);
    pen.lineTo(to.x, to.y);
    pen.stroke();
  }
}
