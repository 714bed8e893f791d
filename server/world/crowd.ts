import { Avoidance } from "./avoidance.js";
import { Encounters } from "./encounters.js";
import { Motion } from "./motion.js";
import type { Scene } from "./scene.js";
import type { Steering } from "./steering.js";
import { Yielding } from "./yielding.js";

/** Units drift out of their order in memory; restoring it costs about half a tick. */
const REARRANGE_TICKS = 50;
/** Fewer units than this fit in a processor's cache in any order. */
const REARRANGE_FROM = 1000;

/** Turns the steps that units would take alone into the ones that they take together. */
export class Crowd {
  private readonly encounters: Encounters;
  private readonly avoidance: Avoidance;
  private readonly yielding: Yielding;
  private readonly motion: Motion;
  private rearrangeAt = 0;

  constructor(
    private readonly scene: Scene,
    steering: Steering,
  ) {
    this.encounters = new Encounters(scene);
    this.avoidance = new Avoidance(scene, this.encounters);
    this.yielding = new Yielding(scene, this.encounters);
    this.motion = new Motion(scene, steering);
  }

  move(): void {
    if (!this.encounters.update()) return;
    this.avoidance.bendSteps();
    this.yielding.chooseSteps();
    this.motion.moveAll();
    this.rearrangeIfDue();
  }

  private rearrangeIfDue(): void {
    const { scene } = this;
    if (scene.tick < this.rearrangeAt || scene.bodies.end < REARRANGE_FROM) return;
    this.rearrangeAt = scene.tick + REARRANGE_TICKS;
    const order = this.encounters.mapOrder();
    if (order) scene.rearrange(order);
  }
}
