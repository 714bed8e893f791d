import { Crowd, init } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";
import type { Grid, Point } from "../../dist/server/index.js";

const VOXEL = 0.25;
/** Anticipate turns, avoid obstacles, keep separate. */
const WITH_AVOIDANCE = 1 | 2 | 4;

/** DetourCrowd on a navigation mesh of the grid's open cells, with its library's default avoidance. */
export async function detourCrowd(
  grid: Grid,
  marches: { start: Point; goal: Point }[],
  radius: number,
  speed: number,
) {
  await init();
  const positions: number[] = [];
  const indices: number[] = [];
  for (let y = 0; y < grid.height; y++) {
    for (let x = 0; x < grid.width; x++) {
      if (grid.isBlocked(x, y)) continue;
      const first = positions.length / 3;
      positions.push(x, 0, y, x, 0, y + 1, x + 1, 0, y + 1, x + 1, 0, y);
      indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
    }
  }
  const { navMesh } = generateSoloNavMesh(positions, indices, {
    cs: VOXEL,
    ch: VOXEL,
    walkableRadius: Math.round(radius / VOXEL),
  });
  if (!navMesh) throw new Error("Recast could not build a mesh");

  const crowd = new Crowd(navMesh, { maxAgents: marches.length, maxAgentRadius: radius });
  const agents = marches.map(({ start, goal }) => {
    const agent = crowd.addAgent(
      { x: start.x, y: 0, z: start.y },
      { radius, maxSpeed: speed, updateFlags: WITH_AVOIDANCE },
    );
    agent.requestMoveTarget({ x: goal.x, y: 0, z: goal.y });
    return agent;
  });
  return {
    // The raw call leaves out the wrapper's own work.
    step: () => crowd.raw.update(0.05, undefined as never),
    positions: () => agents.map((agent) => agent.position()).map(({ x, z }) => ({ x, y: z })),
  };
}
