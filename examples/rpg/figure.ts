import type { NavUnit } from "gridmarch/client";
import type Phaser from "phaser";
import { CREATURES, type Creature } from "./creatures.js";

/** In sprites.png, where each creature has two. */
const FRAMES = { hero: 0, slime: 2, skeleton: 4, chase: 6, flee: 7, home: 8 };

/** A unit's sprite, with its health and its mood above it. The player's own hero has a golden arrow. */
export class Figure {
  readonly body: Phaser.GameObjects.Container;
  private readonly sprite: Phaser.GameObjects.Sprite;
  private readonly bubble: Phaser.GameObjects.Sprite;
  private readonly bar: Phaser.GameObjects.Rectangle;

  constructor(
    scene: Phaser.Scene,
    private readonly unit: NavUnit,
    isOwn: boolean,
  ) {
    this.sprite = scene.add.sprite(0, -2, "sprites");
    this.bubble = scene.add.sprite(0, -17, "sprites").setScale(2 / 3);
    this.bar = scene.add
      .rectangle(-6, -12, 12, 1.5, unit.team === "heroes" ? 0x7fdc6a : 0xd9483f)
      .setOrigin(0);
    const { kind, health } = unit.data as Creature;
    this.bar.scaleX = health / CREATURES[kind].health;
    const trough = scene.add.rectangle(-6.5, -12.5, 13, 2.5, 0x1f1a2b).setOrigin(0);
    this.body = scene.add.container(unit.x, unit.y, [this.sprite, trough, this.bar, this.bubble]);
    if (isOwn) this.body.add(scene.add.triangle(0, -17, 0, 0, 7, 0, 3.5, 4, 0xffd84f));
  }

  update(nowMs: number): void {
    const { x, y, heading, speed, data } = this.unit;
    const { kind, health, mood = "wander" } = data as Creature;
    const stride = speed > 0 ? Math.floor(nowMs / 150) % 2 : 0;
    this.body.setPosition(x, y).setDepth(y);
    this.sprite.setFrame(FRAMES[kind] + stride);
    // Going up or down, it keeps the side that it faced.
    if (Math.abs(Math.cos(heading)) > 0.3) this.sprite.setFlipX(Math.cos(heading) < 0);
    const share = health / CREATURES[kind].health;
    if (share < this.bar.scaleX) this.flinch(Math.round((this.bar.scaleX - share) * CREATURES[kind].health));
    this.bar.scaleX = share;
    this.bubble.setVisible(mood !== "wander");
    if (mood !== "wander") this.bubble.setFrame(FRAMES[mood]);
  }

  fadeAway(): void {
    const { body } = this;
    body.scene.tweens.add({
      targets: body,
      alpha: 0,
      scaleY: 0.3,
      duration: 300,
      onComplete: () => body.destroy(),
    });
  }

  private flinch(damage: number): void {
    const { add, tweens } = this.body.scene;
    const { x, y } = this.unit;
    const style = {
      font: "bold 7px sans-serif",
      color: "#ffd84f",
      stroke: "#1f1a2b",
      strokeThickness: 2,
      resolution: 3,
    };
    const label = add.text(x + 5, y - 12, `−${damage}`, style).setDepth(Number.MAX_VALUE);
    tweens.add({
      targets: label,
      y: y - 22,
      alpha: 0,
      duration: 700,
      ease: "Quad.in",
      onComplete: () => label.destroy(),
    });
    tweens.add({ targets: this.sprite, alpha: { from: 0.2, to: 1 }, duration: 250 });
  }
}
