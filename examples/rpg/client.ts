// Phaser draws the same Tiled level that the server walks on. With `scale`, the helper speaks Phaser's pixels.
import type { Point } from "gridmarch/client";
import Phaser from "phaser";
import { join } from "../join.js";
import { Figure } from "./figure.js";

const TILE = 16;
const PREVIEW_EVERY_MS = 150;

const { room, nav } = await join({ scale: TILE });
const [hero] = [...nav.units.values()].filter(({ owner }) => owner === nav.owner);

/** A click on the stairs means their other end. */
function beyondStairs(point: Point): Point {
  const isAt = ({ x, y }: Point): boolean =>
    new Phaser.Geom.Rectangle(x, y, TILE, TILE).contains(point.x, point.y);
  const stairs = nav.links.find(({ from, to, oneWay }) => !oneWay && (isAt(from) || isAt(to)));
  if (!stairs) return point;
  const { x, y } = isAt(stairs.from) ? stairs.to : stairs.from;
  return { x: x + TILE / 2, y: y + TILE / 2 };
}

class Adventure extends Phaser.Scene {
  private readonly figures = new Map<number, Figure>();
  private areas: Phaser.Geom.Rectangle[] = [];
  private trail!: Phaser.GameObjects.Graphics;

  preload(): void {
    this.load.tilemapTiledJSON("level", "level.tmj").image("tiles", "tiles.png");
    this.load.spritesheet("sprites", "sprites.png", { frameWidth: TILE });
  }

  create(): void {
    const level = this.make.tilemap({ key: "level" });
    level.addTilesetImage("tiles");
    for (const { name } of level.layers) level.createLayer(name, "tiles");
    this.areas = (level.getObjectLayer("Areas")?.objects ?? []).map(
      ({ x, y, width, height }) => new Phaser.Geom.Rectangle(x, y, width, height),
    );
    this.drawFences();
    this.trail = this.add.graphics();

    nav.on("add", (unit) => this.figures.set(unit.id, new Figure(this, unit, unit === hero)));
    nav.on("remove", ({ id }) => {
      this.figures.get(id)?.fadeAway();
      this.figures.delete(id);
    });
    this.cameras.main.setZoom(3).startFollow(hero);
    this.listenToKeys();
    this.input.on("pointerdown", () => this.walkOrAttack());
    this.time.addEvent({ delay: PREVIEW_EVERY_MS, loop: true, callback: () => this.showWay() });
  }

  override update(nowMs: number): void {
    nav.update();
    for (const figure of this.figures.values()) figure.update(nowMs);
    const area = this.areas.find((rect) => rect.contains(hero.x, hero.y));
    if (area) this.cameras.main.setBounds(area.x, area.y, area.width, area.height);
  }

  private get pointed(): Phaser.Math.Vector2 {
    const { x, y } = this.input.activePointer;
    return this.cameras.main.getWorldPoint(x, y);
  }

  /** A fence lies on the side that two cells share. Each cell is given by its top left corner. */
  private drawFences(): void {
    for (const { from, to } of nav.fences) {
      const [x, y] = [Math.max(from.x, to.x), Math.max(from.y, to.y)];
      for (let along = 2; along < TILE; along += 4) {
        const stake = from.y === to.y ? { x, y: y + along } : { x: x + along, y };
        this.add
          .rectangle(stake.x, stake.y - 3, 3, 9, 0xb9834a)
          .setStrokeStyle(1, 0x5c3d22)
          .setDepth(stake.y);
      }
    }
  }

  private listenToKeys(): void {
    const keyboard = this.input.keyboard as Phaser.Input.Keyboard.KeyboardPlugin;
    const held = (...names: string[]): number => Number(names.some((name) => keyboard.addKey(name).isDown));
    const steer = (): void => {
      const x = held("D", "RIGHT") - held("A", "LEFT");
      const y = held("S", "DOWN") - held("W", "UP");
      nav.steer(hero.id, { x, y });
    };
    for (const name of ["W", "A", "S", "D", "UP", "LEFT", "DOWN", "RIGHT"]) {
      keyboard.addKey(name).on("down", steer).on("up", steer);
    }
    // A key that is let go in another window sends no event.
    this.game.events.on("blur", () => hero.activity === "steer" && nav.steer(hero.id, { x: 0, y: 0 }));
  }

  private walkOrAttack(): void {
    const { pointed } = this;
    const isPointed = (point: Phaser.Types.Math.Vector2Like): boolean => pointed.distance(point) < TILE / 2;
    const monster = [...nav.units.values()].find((unit) => unit.team !== hero.team && isPointed(unit));
    if (monster) nav.follow([hero.id], monster.id, { range: TILE, lineOfSight: true });
    else nav.move([hero.id], beyondStairs(pointed), { predict: true });
    const ring = this.add.circle(pointed.x, pointed.y, 6).setStrokeStyle(1, monster ? 0xd9483f : 0xffffff);
    this.tweens.add({ targets: ring, scale: 0.2, alpha: 0, duration: 400, onComplete: () => ring.destroy() });
  }

  private async showWay(): Promise<void> {
    const isAiming = this.input.isOver && this.input.activePointer.moveTime > 0 && hero.speed === 0;
    if (!isAiming) return void this.trail.clear();
    const { status, points } = await nav.preview(hero.id, this.pointed);
    const way = new Phaser.Curves.Path(hero.x, hero.y);
    for (const { x, y } of points) way.lineTo(x, y);
    this.trail.clear().fillStyle(status === "found" ? 0xffffff : 0xd9483f, 0.9);
    if (way.getLength() < TILE) return;
    for (const { x, y } of way.getSpacedPoints(Math.ceil(way.getLength() / 6)))
      this.trail.fillCircle(x, y, 1);
    this.trail.fillCircle(way.getEndPoint().x, way.getEndPoint().y, 3);
  }
}

const game = new Phaser.Game({
  type: Phaser.CANVAS,
  ...(innerWidth < innerHeight ? { width: 480, height: 960 } : { width: 1056, height: 672 }),
  parent: "game",
  pixelArt: true,
  scale: { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH },
  scene: Adventure,
});

// For the browser's console.
Object.assign(window, { nav, room, hero, game });
