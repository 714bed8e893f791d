import { beforeEach } from "vitest";
import { late } from "./late-pool.js";

/** The scenes that keep their prompt answers: a part of each one's name, and the reason. */
const PROMPT_ONLY = {
  "flow into each other, with a pool: false": "its twin has a pool, and a unit coasts for only 5 ticks",
  "queued moves along a row flow": "a unit coasts for only 5 ticks",
  "gives up on a closed gate after 2 s": "it names the tick of the outcome",
  "on a partial path goes on to its goal": "the unit passes the fork before a late answer comes",
  "a swamp painted across a route": "the unit reaches the swamp before a late answer comes",
  "to where the unit stands arrives once": "it names the tick of the outcome",
  "a patrol goes to and fro": "it counts the ticks spent at each end",
  "a plan lists the present order": "it reads the plan after one step",
  "a wide follower is judged by its range": "it lists every reason, and waiting for a path would be one",
  "slows down over its stopping distance": "it takes every short step for braking",
  "tells its remaining route and distance": "it reads the route after one step",
  "two that meet head-on in the open": "it allows 4 s for a walk of 3.5",
  "a paused unit keeps its order": "it names the place reached after four steps",
  "leaves its post for a target round a corner": "it reads the route after one step",
};

beforeEach(({ task }) => {
  late.isExempt = Object.keys(PROMPT_ONLY).some((name) => task.name.includes(name));
});
