export type Context = CanvasRenderingContext2D;

export const TAU = 2 * Math.PI;

export function contextOf(canvas: HTMLCanvasElement, settings?: CanvasRenderingContext2DSettings): Context {
  return canvas.getContext("2d", settings) as Context;
}

export function newContext(
  width: number,
  height: number,
  settings?: CanvasRenderingContext2DSettings,
): Context {
  return contextOf(Object.assign(document.createElement("canvas"), { width, height }), settings);
}

/** Gives a canvas one pixel for each of the screen's, and returns the ratio to CSS pixels. */
export function fitToScreen(canvas: HTMLCanvasElement): number {
  const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return devicePixelRatio;
}

export function fillCircle(context: Context, x: number, y: number, radius: number, color: string): void {
  context.fillStyle = color;
  context.beginPath();
  context.arc(x, y, radius, 0, TAU);
  context.fill();
}
