// Scenes in which crowds meet, and the measures of how well they get past each other.
import { seededRandom } from "../../shared/random.js";

type Point = { x: number; y: number };
type Trip = { start: Point; goal: Point; radius?: number; speed?: number };

export interface Meeting {
  name: string;
  width: number;
  height: number;
  isWall?(x: number, y: number): boolean;
  trips: Trip[];
}

/** A block of units, each of which goes the same way by the same distance. */
function shifted(
  left: number,
  top: number,
  columns: number,
  rows: number,
  dx: number,
  dy: number,
  spacing = 1,
) {
  return Array.from({ length: columns * rows }, (_, index) => {
    const [x, y] = [
      left + 0.5 + (index % columns) * spacing,
      top + 0.5 + Math.floor(index / columns) * spacing,
    ];
    return { start: { x, y }, goal: { x: x + dx, y: y + dy } };
  });
}

const circle = (count: number, radius: number, middle: number) =>
  Array.from({ length: count }, (_, index) => {
    const [x, y] = [Math.cos, Math.sin].map((axis) => radius * axis((2 * Math.PI * index) / count));
    return { start: { x: middle + x, y: middle + y }, goal: { x: middle - x, y: middle - y } };
  });

function turned(trips: Trip[], radians: number, middle: number) {
  const turn = ({ x, y }: Point) => ({
    x: middle + (x - middle) * Math.cos(radians) - (y - middle) * Math.sin(radians),
    y: middle + (x - middle) * Math.sin(radians) + (y - middle) * Math.cos(radians),
  });
  return trips.map(({ start, goal }) => ({ start: turn(start), goal: turn(goal) }));
}

/** One in ten is large and slow, and three are small and quick. */
const mixed = (trips: Trip[]) =>
  trips.map((trip, index) => {
    const kind = (index * 7 + Math.floor(index / 10)) % 10;
    return {
      ...trip,
      ...(kind === 0 ? { radius: 0.9, speed: 3 } : kind < 4 ? { radius: 0.25, speed: 5 } : {}),
    };
  });

const wall = (left: number, thickness: number, top: number, gap: number) => (x: number, y: number) =>
  x >= left && x < left + thickness && (y < top || y >= top + gap);

function milling(count: number, side: number, isWall: (x: number, y: number) => boolean) {
  const random = seededRandom(count);
  const anywhere = (): Point => {
    const [x, y] = [Math.floor(random() * side), Math.floor(random() * side)];
    return isWall(x, y) ? anywhere() : { x: x + 0.5, y: y + 0.5 };
  };
  return Array.from({ length: count }, () => ({ start: anywhere(), goal: anywhere() }));
}

const pillars = (x: number, y: number) => x % 7 > 4 && y % 7 > 4;

export const meetings: Meeting[] = [
  {
    name: "180 through a door 2 wide",
    width: 70,
    height: 40,
    isWall: wall(30, 1, 19, 2),
    trips: shifted(12, 11, 10, 18, 36, 0),
  },
  {
    name: "48 against 48 in a corridor 4 by 20",
    width: 70,
    height: 30,
    isWall: wall(25, 20, 13, 4),
    trips: [...shifted(10, 11, 6, 8, 44, 0), ...shifted(54, 11, 6, 8, -44, 0)],
  },
  {
    name: "100 against 100 in the open",
    width: 80,
    height: 50,
    trips: [...shifted(10, 20, 10, 10, 50, 0), ...shifted(60, 20, 10, 10, -50, 0)],
  },
  {
    name: "100 across 100",
    width: 80,
    height: 80,
    trips: [...shifted(10, 35, 10, 10, 50, 0), ...shifted(35, 10, 10, 10, 0, 50)],
  },
  { name: "200 across a circle of radius 40", width: 90, height: 90, trips: circle(200, 40, 45) },
  { name: "60 across a circle of radius 12", width: 40, height: 40, trips: circle(60, 12, 20) },
  {
    name: "40 against 40 at a door 3 wide",
    width: 60,
    height: 30,
    isWall: wall(29, 2, 13, 3),
    trips: [...shifted(12, 10, 5, 8, 31, 0), ...shifted(43, 10, 5, 8, -31, 0)],
  },
  {
    name: "30 against 30 in a corridor 2 by 12",
    width: 60,
    height: 30,
    isWall: wall(24, 12, 14, 2),
    trips: [...shifted(12, 12, 5, 6, 31, 0), ...shifted(43, 12, 5, 6, -31, 0)],
  },
  {
    name: "60 against 60 round a corner",
    width: 50,
    height: 50,
    isWall: (x, y) => x < 28 && y < 28,
    trips: [...shifted(4, 31, 10, 6, 28, -26), ...shifted(32, 5, 10, 6, -28, 26)],
  },
  {
    name: "four blocks of 49 at a crossroads",
    width: 61,
    height: 61,
    isWall: (x, y) => Math.abs(x - 30) > 5 && Math.abs(y - 30) > 5,
    trips: [
      ...shifted(5, 27, 7, 7, 44, 0),
      ...shifted(49, 27, 7, 7, -44, 0),
      ...shifted(27, 5, 7, 7, 0, 44),
      ...shifted(27, 49, 7, 7, 0, -44),
    ],
  },
  {
    name: "300 every way among pillars",
    width: 40,
    height: 40,
    isWall: pillars,
    trips: milling(300, 40, pillars),
  },
  {
    name: "an army of 300 round two headlands",
    width: 110,
    height: 70,
    isWall: (x, y) => (x >= 35 && x < 45 && y < 42) || (x >= 70 && x < 80 && y >= 28),
    trips: shifted(3, 15, 15, 20, 87, 20),
  },
  {
    name: "mixed sizes, 80 against 80 in the open",
    width: 90,
    height: 50,
    trips: mixed([...shifted(6, 15, 8, 10, 56, 0, 1.6), ...shifted(62, 15, 8, 10, -56, 0, 1.6)]),
  },
  {
    name: "mixed sizes, 120 through a door 3 wide",
    width: 80,
    height: 40,
    isWall: wall(35, 1, 18, 3),
    trips: mixed(shifted(10, 10, 10, 12, 40, 0, 1.6)),
  },
  {
    name: "mixed sizes, 40 against 40 in a corridor 5 by 15",
    width: 70,
    height: 30,
    isWall: wall(27, 15, 12, 5),
    trips: mixed([...shifted(10, 8, 5, 8, 42, 0, 1.6), ...shifted(52, 8, 5, 8, -42, 0, 1.6)]),
  },
  {
    name: "60 through a door 1 wide",
    width: 60,
    height: 30,
    isWall: wall(30, 1, 12, 1),
    trips: shifted(18, 10, 6, 10, 22, 0),
  },
  {
    name: "196 through a door 1 wide, in a cramped yard",
    width: 50,
    height: 30,
    isWall: wall(25, 1, 14, 1),
    trips: shifted(5, 8, 14, 14, 28, 0),
  },
  {
    name: "400 through a door 2 wide",
    width: 80,
    height: 60,
    isWall: wall(35, 1, 29, 2),
    trips: shifted(12, 20, 20, 20, 40, 0),
  },
  {
    name: "60 slow ones through a door as wide as they are",
    width: 50,
    height: 30,
    isWall: wall(25, 1, 12, 1),
    trips: shifted(16, 10, 6, 10, 14, 0).map((trip) => ({ ...trip, radius: 0.5, speed: 2 })),
  },
  {
    name: "30 along a winding passage 1 wide",
    width: 40,
    height: 20,
    isWall: (x, y) =>
      x >= 12 &&
      x < 24 &&
      !(
        (y === 4 && x <= 20) ||
        (x === 20 && y >= 4 && y <= 8) ||
        (y === 8 && x >= 15 && x <= 20) ||
        (x === 15 && y >= 8 && y <= 12) ||
        (y === 12 && x >= 15)
      ),
    trips: shifted(4, 2, 5, 6, 25, 8),
  },
  {
    name: "60 against 60 in the bend of a deep U",
    width: 36,
    height: 50,
    isWall: (x, y) => x >= 8 && x < 28 && y < 46,
    trips: [...shifted(1, 2, 6, 10, 28, 0), ...shifted(29, 2, 6, 10, -28, 0)],
  },
  {
    name: "400 across 400",
    width: 100,
    height: 100,
    trips: [...shifted(5, 40, 20, 20, 65, 0), ...shifted(40, 5, 20, 20, 0, 65)],
  },
  {
    name: "400 against 400 on a front of 40",
    width: 90,
    height: 80,
    trips: [...shifted(10, 20, 10, 40, 50, 0), ...shifted(60, 20, 10, 40, -50, 0)],
  },
  {
    name: "300 against 300 on a slanted front of 60",
    width: 110,
    height: 110,
    trips: turned([...shifted(27, 25, 5, 60, 50, 0), ...shifted(77, 25, 5, 60, -50, 0)], 0.5, 55),
  },
  {
    name: "160 against 160, from wall to wall of a hall 20 wide",
    width: 90,
    height: 20,
    trips: [...shifted(10, 0, 8, 20, 55, 0), ...shifted(65, 0, 8, 20, -55, 0)],
  },
];

/** The same scene with each start moved a little, since a crowd's course hangs on the smallest things. */
export function shaken(meeting: Meeting, seed: number): Meeting {
  const random = seededRandom(seed);
  const shake = (at: number) => at + 0.1 * (random() - 0.5);
  const trips = meeting.trips.map((trip) => ({
    ...trip,
    start: { x: shake(trip.start.x), y: shake(trip.start.y) },
  }));
  return { ...meeting, trips };
}

export const gridOf = (Grid, { width, height, isWall }: Meeting) =>
  Grid.from(width, height, (x, y) => isWall?.(x, y) ?? false);

/**
 * Gives each unit its order, and takes it away once within 1 of its goal. Yields before each step, which the
 * caller takes. A unit has ghosted if it came nearer to another than half of their joint radii.
 */
export function* meet(world, { trips }: Meeting, seconds = 120) {
  let walkers = trips.map(({ start, goal, radius = 0.4, speed = 4 }) => {
    const id = world.spawn({ ...start, radius, speed });
    world.move([id], goal);
    const { x, y } = world.unit(id);
    return { id, goal, radius, x, y, vx: 0, vy: 0 };
  });
  const tickSeconds = world.tickMs / 1000;
  const ghosts = new Set();
  let [unitSeconds, wobble] = [0, 0];
  for (let time = 0; walkers.length > 0 && time < seconds; time += tickSeconds) {
    yield;
    for (const walker of walkers) {
      const { x, y } = world.unit(walker.id);
      const [vx, vy] = [(x - walker.x) / tickSeconds, (y - walker.y) / tickSeconds];
      wobble += Math.hypot(vx - walker.vx, vy - walker.vy);
      Object.assign(walker, { x, y, vx, vy });
    }
    unitSeconds += walkers.length * tickSeconds;
    walkers.sort((a, b) => a.x - b.x);
    for (const [index, a] of walkers.entries()) {
      for (let next = index + 1; walkers[next]?.x < a.x + 1; next++) {
        const b = walkers[next];
        if ((a.x - b.x) ** 2 + (a.y - b.y) ** 2 < ((a.radius + b.radius) / 2) ** 2) ghosts.add(a).add(b);
      }
    }
    walkers = walkers.filter(
      ({ id, x, y, goal }) => Math.hypot(x - goal.x, y - goal.y) > 1 || world.despawn(id),
    );
  }
  return {
    trip: unitSeconds / trips.length,
    ghosted: ghosts.size / trips.length,
    wobble: wobble / unitSeconds,
    unfinished: walkers.length,
  };
}
