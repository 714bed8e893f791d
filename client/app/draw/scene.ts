import type { Game } from "../game.js";
import { type Context, contextOf, fitToScreen } from "./canvas.js";
import { drawFeedback } from "./feedback.js";
import { Minimap } from "./minimap.js";
import { Overview } from "./overview.js";
import { drawRoutes } from "./routes.js";
import { TerrainLayer } from "./terrain-layer.js";
import { drawUnits } from "./units.js";

export type Canvases = Record<"terrain" | "field" | "minimap", HTMLCanvasElement>;

/** Everything on the canvases. */
export class Scene {
  private readonly context: Context;
  private readonly terrain: TerrainLayer;
  private readonly minimap: Minimap;

  constructor(
    private readonly canvases: Canvases,
    private readonly game: Game,
  ) {
    const overview = new Overview(game.nav.grid);
    this.context = contextOf(canvases.field);
    this.terrain = new TerrainLayer(contextOf(canvases.terrain, { alpha: false }), game.nav.grid, overview);
    this.minimap = new Minimap(canvases.minimap, game, overview);
    game.nav.on("grid", (changed) => {
      overview.repaint(changed);
      this.terrain.invalidate(changed);
    });
    addEventListener("resize", () => this.resize());
    this.resize();
  }

  draw(nowMs: number): void {
    const { context, game } = this;
    const { camera } = game;
    // Moving the window to another screen changes the density without a resize.
    if (devicePixelRatio !== camera.density) this.resize();
    const { view, density } = camera;
    const scale = camera.zoom * density;
    this.terrain.draw(camera, game.tint);
    this.minimap.draw(nowMs);

    context.resetTransform();
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    context.setTransform(scale, 0, 0, scale, -view.x * scale, -view.y * scale);
    drawRoutes(context, game);
    context.resetTransform();
    drawUnits(context, game);
    context.scale(density, density);
    drawFeedback(context, game, nowMs);
  }

  private resize(): void {
    const { terrain, field } = this.canvases;
    fitToScreen(terrain);
    this.game.camera.resize(field.clientWidth, field.clientHeight, fitToScreen(field));
  }
}
