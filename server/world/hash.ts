import type { Scene } from "./scene.js";

/** 64 bits over the tick, the grid, and each unit's exact place, motion, route progress and order. */
export function hashScene({ tick, grid, bodies, units }: Scene): string {
  let low = 0x811c9dc5;
  let high = 0x1b873593;
  const mix = (words: Uint8Array | Uint32Array): void => {
    for (let index = 0; index < words.length; index++) {
      low = Math.imul(low ^ words[index], 0x01000193);
      low ^= low >>> 15;
      high = Math.imul(high ^ low, 0x5bd1e995);
      high ^= high >>> 13;
    }
  };
  const mixFloats = (values: Float64Array): void => mix(new Uint32Array(values.buffer, 0, values.length * 2));

  mixFloats(Float64Array.of(tick));
  for (const plane of [grid.blocked, grid.penalty, grid.terrain]) mix(plane);
  const { id, x, y, vx, vy, radius, stride, headingX, headingY, aimX, aimY, remaining } = bodies;
  for (const column of [id, x, y, vx, vy, radius, stride, headingX, headingY, aimX, aimY, remaining]) {
    mixFloats(column.subarray(0, bodies.end));
  }
  mix(bodies.mode.subarray(0, bodies.end));
  mixFloats(Float64Array.from(units.flatMap((unit) => [unit?.task?.order ?? 0, unit?.queued.length ?? 0])));
  return [high, low].map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}
