// One tick of a predicted move: along a route, turning and braking as the server's walkers do.
import { brakingShare, turningPace } from "../../shared/pace.js";
import type { WalkReceipt } from "../../shared/protocol.js";
import type { Point } from "../../shared/space.js";
import type { SteerBody } from "../../shared/steer.js";
import { ALL_OPEN, slide } from "../../shared/walls.js";
import { wrapAngle } from "../units/unit-track.js";
import type { Ground } from "./ground.js";
import { distanceBetween } from "./solids.js";
import { isInSight, lengthAlong } from "./way.js";

export type Walk = WalkReceipt;

/** Moves a body by at most `stride`, in a tick of `seconds`, and gives the points that are left. */
export function walkStep(
  ground: Ground,
  body: SteerBody,
  walk: Walk,
  stride: number,
  seconds: number,
): Point[] {
  const { turnSpeed, turnDistance, stoppingDistance } = walk;
  const turnsOnTheSpot = ground.tileLocked || ground.directions === 4;
  let { points } = walk;
  const left = lengthAlong(body, points);
  let pace =
    stride * (left < stoppingDistance && !ground.tileLocked ? brakingShare(left, stoppingDistance) : 1);
  while (points.length > 0 && pace > 0) {
    const [aim, after] = points;
    const toAim = distanceBetween(body, aim);
    const cutsCorner =
      after && !turnsOnTheSpot && toAim < Math.max(turnDistance, pace) && isInSight(ground, body, after);
    if (cutsCorner || toAim <= pace) {
      points = points.slice(1);
      if (cutsCorner) continue;
      Object.assign(body, ground.slid(body, aim));
      pace -= toAim;
      continue;
    }
    const wanted = Math.atan2(aim.y - body.y, aim.x - body.x);
    const off = wrapAngle(wanted - Math.atan2(body.headingY, body.headingX));
    const widest = turnsOnTheSpot ? Math.PI : turnSpeed * seconds;
    const stillOff = Math.sign(off) * Math.max(0, Math.abs(off) - widest);
    if (stillOff !== 0) {
      const cell = ground.cellOf(body);
      const isBesideWall = ground.stepsAt(cell.x, cell.y) !== ALL_OPEN;
      const widestTurn = Math.sin(Math.min(widest, Math.PI / 2));
      pace = turningPace(pace, toAim, widestTurn, Math.sin(off), Math.cos(stillOff), isBesideWall);
    }
    body.headingX = Math.cos(wanted - stillOff);
    body.headingY = Math.sin(wanted - stillOff);
    slide(ground, body.radius, body, body.headingX * pace, body.headingY * pace);
    break;
  }
  return points;
}
