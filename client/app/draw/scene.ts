import type { View } from "../view.js";
import { drawFences, drawLinks, drawStructures } from "./built.js";
import { type Context, contextOf, fitToScreen } from "./canvas.js";
import { drawFeedback } from "./feedback.js";
import { FogLayer } from "./fog.js";
import { Minimap } from "./minimap.js";
import { drawPlans } from "./plans.js";
import { drawRoutes } from "./routes.js";
import { Stillness } from "./stillness.js";
import { TerrainLayer } from "./terrain-layer.js";
import { drawUnits } from "./units.js";

export type Canvases = Record<"terrain" | "fog" | "field" | "minimap", HTMLCanvasElement>;

/** Everything on the canvases. */
export class Scene {
  private readonly context: Context;
  private readonly terrain: TerrainLayer;
  private readonly fog: FogLayer;
  private readonly stillness: Stillness;
  readonly minimap: Minimap;

  constructor(
    private readonly canvases: Canvases,
    private readonly view: View,
    signal: AbortSignal,
  ) {
    this.context = contextOf(canvases.field);
    this.terrain = new TerrainLayer(contextOf(canvases.terrain, { alpha: false }), view.nav.grid);
    this.minimap = new Minimap(canvases.minimap, view);
    this.fog = new FogLayer(canvases.fog, view);
    this.stillness = new Stillness(view, signal);
    const stopListening = view.nav.on("grid", (changed) => {
      this.terrain.invalidate(changed);
      this.minimap.invalidate(changed);
    });
    signal.addEventListener("abort", stopListening);
    addEventListener("resize", () => this.resize(), { signal });
    this.resize();
  }

  draw(nowMs: number): void {
    const { context, view } = this;
    const { camera } = view;
    // Moving the window to another screen changes the density without a resize.
    if (devicePixelRatio !== camera.density) this.resize();
    const { view: area, density } = camera;
    const scale = camera.zoom * density;
    this.terrain.draw(camera, view.tint);
    this.minimap.draw(nowMs);
    if (!this.stillness.needsFrame(nowMs)) return;

    this.fog.draw(nowMs);
    context.resetTransform();
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    context.setTransform(scale, 0, 0, scale, -area.x * scale, -area.y * scale);
    drawStructures(context, view);
    drawFences(context, view);
    drawLinks(context, view);
    drawRoutes(context, view);
    drawPlans(context, view);
    context.resetTransform();
    drawUnits(context, view);
    context.scale(density, density);
    drawFeedback(context, view, nowMs);
  }

  private resize(): void {
    const { terrain, field } = this.canvases;
    fitToScreen(terrain);
    this.view.camera.resize(field.clientWidth, field.clientHeight, fitToScreen(field));
  }
}
