import type { Point } from "../../index.js";

/** By position, so that WASD is the same four keys in any layout. */
const DIRECTIONS: Record<string, [number, number] | undefined> = {
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
};

/** The direction keys that are down. */
export class DirectionKeys {
  readonly held = new Set<string>();

  /** False if it is no such key. */
  press(code: string, takesLetters: boolean): boolean {
    const isDirection = code in DIRECTIONS && (takesLetters || code.startsWith("Arrow"));
    if (isDirection) this.held.add(code);
    return isDirection;
  }

  /** Of length 1, or 0. */
  get direction(): Point {
    const steps = [...this.held].map((code) => DIRECTIONS[code] ?? [0, 0]);
    const [x, y] = [0, 1].map((axis) => Math.sign(steps.reduce((sum, step) => sum + step[axis], 0)));
    const length = Math.hypot(x, y) || 1;
    return { x: x / length, y: y / length };
  }
}

interface KeyboardLayout {
  keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
}

/** What is written on the four letter keys, such as "ZQSD" in France. Not every browser tells. */
export async function directionLetters(): Promise<string> {
  const layout = await (navigator as KeyboardLayout).keyboard?.getLayoutMap().catch(() => undefined);
  return [..."WASD"].map((letter) => layout?.get(`Key${letter}`)?.toUpperCase() ?? letter).join("");
}
