// Draws the field on a 2D canvas, in cells. Enemies in the fog need no hiding: the server never sends them.
import type { NavClient, NavUnit, Point, Rect } from "gridmarch/client";
import type { Camera } from "./camera.js";
import type { Pointing } from "./gestures.js";
import {
  BUILDINGS,
  type BuildingKind,
  SIGHT,
  siteAround,
  siteOf,
  type Team,
  TROOPS,
  type Troop,
} from "./rules.js";
import type { SkirmishState } from "./state.js";

const BLOW_MS = 250;
const RING_MS = 400;

/** sprites.png has squares of 16 pixels: a row of scenery, then three rows for each team. */
const SQUARE = 16;
const COLUMNS = { forest: 3, rock: 5, wall: 6, gold: 7, hall: 2, barracks: 5, gate: 7, mine: 8 };
const ROWS = { worker: 0, soldier: 1, archer: 2 };
const firstRow = (team?: string): number => (team === "red" ? 4 : 1);

export class Painter {
  private readonly context: CanvasRenderingContext2D;
  private readonly fog: OffscreenCanvasRenderingContext2D;
  /** Each fighter's last blow, and when it was first seen. */
  private readonly blows = new WeakMap<NavUnit, { tick: number; atMs: number }>();
  private readonly facingLeft = new WeakSet<NavUnit>();
  private readonly scenery: OffscreenCanvas;

  static async create(canvas: HTMLCanvasElement, nav: NavClient, state: SkirmishState): Promise<Painter> {
    const sheet = await createImageBitmap(await (await fetch("sprites.png")).blob());
    return new Painter(canvas, sheet, nav, state);
  }

  private constructor(
    canvas: HTMLCanvasElement,
    private readonly sheet: ImageBitmap,
    private readonly nav: NavClient,
    private readonly state: SkirmishState,
  ) {
    const { width, height } = nav.grid;
    Object.assign(canvas, { width: width * SQUARE, height: height * SQUARE });
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.context.scale(SQUARE, SQUARE);
    this.context.imageSmoothingEnabled = false;
    this.fog = new OffscreenCanvas(4 * width, 4 * height).getContext(
      "2d",
    ) as OffscreenCanvasRenderingContext2D;
    this.fog.scale(4, 4);
    this.paintGround();
    this.scenery = new OffscreenCanvas(canvas.width, canvas.height);
    this.scenery.getContext("2d")?.drawImage(canvas, 0, 0);
  }

  paint(camera: Camera, { at, selected, boxFrom, tool, ordered }: Pointing, nowMs: number): void {
    const { context, nav } = this;
    this.lookThrough(camera);
    context.drawImage(this.scenery, 0, 0, nav.grid.width, nav.grid.height);
    this.paintBuildings();
    const units = [...nav.units.values()].sort((a, b) => a.y - b.y);
    for (const unit of units) this.paintUnit(unit, selected.includes(unit.id), nowMs);
    for (const unit of units) this.paintBlow(unit, nowMs);
    this.paintFog(units.filter(({ team }) => team === nav.team));
    for (const plan of this.state[nav.team as Team].plans.values())
      this.paintPlan(plan.kind, siteOf(plan.kind, plan));
    if (at && tool && tool !== "box") this.paintPlan(tool, siteAround(tool, at));
    if (ordered && nowMs - ordered.atMs < RING_MS)
      this.ring(ordered, 1.5 * (1 - (nowMs - ordered.atMs) / RING_MS));
    if (at && boxFrom) this.box("#ffffff40", boxFrom.x, boxFrom.y, at.x - boxFrom.x, at.y - boxFrom.y);
  }

  private lookThrough({ x, y, zoom }: Camera): void {
    const { context } = this;
    const { canvas } = context;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.reset();
    context.imageSmoothingEnabled = false;
    context.scale(zoom * devicePixelRatio, zoom * devicePixelRatio);
    context.translate(-x, -y);
  }

  private paintGround(): void {
    const { grid, structures } = this.nav;
    const isBuilt = (x: number, y: number): boolean =>
      structures.some(
        (site) => x >= site.x && x < site.x + site.width && y >= site.y && y < site.y + site.height,
      );
    for (let y = 0; y < grid.height; y++) {
      for (let x = 0; x < grid.width; x++) {
        const variety = Math.abs(Math.imul(x * 73 + y * 151, x * y + 2_654_435_761) >> 8) % 16;
        this.sprite(variety < 3 ? variety : 0, 0, { x, y });
        const terrain = grid.terrainAt(x, y);
        if (terrain === "forest") this.sprite(COLUMNS.forest + (variety % 2), 0, { x, y });
        else if (terrain === "rock") this.sprite(COLUMNS.rock, 0, { x, y });
        else if (grid.isBlocked(x, y) && !isBuilt(x, y)) this.sprite(COLUMNS.wall, 0, { x, y });
      }
    }
  }

  private paintBuildings(): void {
    for (const site of this.nav.structures) {
      const building = this.state.buildings.get(`${site.id}`);
      if (!building) continue;
      const { kind } = building;
      this.sprite(COLUMNS[kind], firstRow(site.team), site);
      this.healthBar(site, site.width, building.health / BUILDINGS[kind].health);
    }
  }

  private paintPlan(kind: BuildingKind, site: Rect): void {
    this.context.globalAlpha = 0.5;
    this.sprite(COLUMNS[kind], firstRow(this.nav.team), site);
    this.context.globalAlpha = 1;
  }

  private paintUnit(unit: NavUnit, isSelected: boolean, nowMs: number): void {
    const { context } = this;
    const { x, y, team, heading, speed, data } = unit;
    const { kind, health, laden } = data as Troop;
    context.save();
    context.translate(x, y);
    if (isSelected) this.ring({ x: 0, y: 0.3 }, 0.92);
    this.healthBar({ x: -0.4, y: -0.6 }, 0.8, health / TROOPS[kind].health);
    if (speed > 0) this.face(unit, heading);
    context.scale(this.facingLeft.has(unit) ? -1 : 1, 1);
    const stride = speed > 0 ? Math.floor(nowMs / 150) % 2 : 0;
    this.sprite(stride, firstRow(team) + ROWS[kind], { x: -0.5, y: -0.6 });
    if (laden) this.sprite(COLUMNS.gold, 0, { x: -0.6, y: -0.5 });
    context.restore();
  }

  /** An arrow or a sword's point, on its way to where the blow fell. */
  private paintBlow(unit: NavUnit, nowMs: number): void {
    const { blow } = unit.data as Troop;
    if (!blow) return;
    const known = this.blows.get(unit);
    const seen = known?.tick === blow.tick ? known : { tick: blow.tick, atMs: nowMs };
    this.blows.set(unit, seen);
    const along = (nowMs - seen.atMs) / BLOW_MS;
    if (along > 1) return;
    const angle = Math.atan2(blow.y - unit.y, blow.x - unit.x);
    this.face(unit, angle);
    this.context.save();
    this.context.translate(unit.x + (blow.x - unit.x) * along, unit.y + (blow.y - unit.y) * along);
    this.context.rotate(angle);
    this.box("#fff6d8", -0.25, -0.04, 0.5, 0.08);
    this.context.restore();
  }

  private paintFog(lookouts: NavUnit[]): void {
    const { fog } = this;
    const { width, height } = this.nav.grid;
    Object.assign(fog, { globalCompositeOperation: "copy", fillStyle: "#0d102488" }).fillRect(
      0,
      0,
      width,
      height,
    );
    Object.assign(fog, { globalCompositeOperation: "destination-out", fillStyle: "#000000" });
    for (const { x, y } of lookouts) {
      fog.beginPath();
      fog.arc(x, y, SIGHT, 0, 2 * Math.PI);
      fog.fill();
    }
    this.context.imageSmoothingEnabled = true;
    this.context.drawImage(fog.canvas, 0, 0, width, height);
    this.context.imageSmoothingEnabled = false;
  }

  /** Looking up or down, a unit keeps the side that it faced. */
  private face(unit: NavUnit, angle: number): void {
    if (Math.cos(angle) < -0.3) this.facingLeft.add(unit);
    if (Math.cos(angle) > 0.3) this.facingLeft.delete(unit);
  }

  private ring({ x, y }: Point, width: number): void {
    this.context.beginPath();
    this.context.ellipse(x, y, width / 2, width / 4, 0, 0, 2 * Math.PI);
    Object.assign(this.context, { strokeStyle: "#ffffff", lineWidth: 0.06 }).stroke();
  }

  private healthBar({ x, y }: Point, width: number, share: number): void {
    if (share >= 1) return;
    this.box("#1f1a2b", x, y - 0.16, width, 0.16);
    this.box(share > 0.4 ? "#7fdc6a" : "#ff8f33", x + 0.03, y - 0.13, (width - 0.06) * share, 0.1);
  }

  private box(colour: string, x: number, y: number, width: number, height: number): void {
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, width, height);
  }

  private sprite(column: number, row: number, { x, y, width = 1, height = 1 }: Point & Partial<Rect>): void {
    const source = [column * SQUARE, row * SQUARE, width * SQUARE, height * SQUARE] as const;
    this.context.drawImage(this.sheet, ...source, x, y, width, height);
  }
}
