// What the ready-made room saves beside its world. It is a stored format: a field keeps its name and sense.
import { createHash } from "node:crypto";
import { z } from "zod";
import type { Grid } from "../../grid/grid.js";

export const roomExtra = z.object({
  /** A fingerprint of the map that the room is on, and where its players start. */
  map: z.string(),
  starts: z.array(z.object({ x: z.number(), y: z.number() })).min(1),
  seats: z.array(
    z.object({
      owner: z.string(),
      name: z.string(),
      team: z.string(),
      index: z.int().min(0),
      keyDigest: z.string().optional(),
    }),
  ),
  unitCount: z.int().min(0).default(0),
  /** Its last newcomer found no ground to stand on. */
  isCrowded: z.boolean().default(false),
  /** It has gone on from a previous save, so the damaged one is kept beside it. */
  hasFallenBack: z.boolean().default(false),
});

export type RoomExtra = z.infer<typeof roomExtra>;

/**
 * What a save may know a map by: first as rooms are saved now, then as version 1 of their files was, without costs or
 * the origin. Neither covers what a later release could work out differently, such as shaping.
 */
export function fingerprintsOf(grid: Grid): [string, string] {
  const links = grid.links();
  const ends = links.map(({ from, to }) => [from.x, from.y, to.x, to.y]);
  const rules = links.map(({ cost, oneWay, durationMs, classes }) => [cost, oneWay, durationMs, classes]);
  const layout = createHash("sha256")
    .update(JSON.stringify([grid.width, grid.height, grid.directions, grid.terrainKinds, ends]))
    .update(grid.blocked)
    .update(grid.terrain);
  const { x = 0, y = 0 } = grid.mapOrigin ?? {};
  const whole = layout
    .copy()
    .update(grid.basePenalty)
    .update(JSON.stringify([rules, x, y]));
  if (grid.fenced) whole.update(grid.fenced);
  return [whole.digest("hex"), layout.digest("hex")];
}
