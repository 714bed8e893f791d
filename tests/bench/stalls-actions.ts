// The most costly thing of each kind that one client can ask for within its default limits.
import type { World } from "../../server/index.js";
import type { Point } from "../../shared/space.js";
import type { Bot } from "./sync-kit.js";

export interface Stage {
  /** The client that owns the army. */
  bot: Bot;
  army: number[];
  side: number;
  world: World;
  /** Leaves out what the action has done so far, which only set the scene. */
  beginTiming(): Promise<void>;
  anywhere(): Point;
  ticks(count: number): Promise<void>;
  /** Ticks until every search has been answered and applied, and a little longer. */
  settle(): Promise<void>;
  join(options: object): Promise<Bot>;
  openRoom(): Promise<void>;
}

const repeat = (count: number, act: (index: number) => void) => {
  for (let index = 0; index < count; index++) act(index);
};

const cell = ({ x, y }: Point) => ({ x: Math.floor(x), y: Math.floor(y) });

async function everyTick({ ticks }: Stage, count: number, act: (tick: number) => void) {
  for (let tick = 0; tick < count; tick++) {
    act(tick);
    await ticks(1);
  }
}

const order = (type: string, fields: (stage: Stage) => object) => (stage: Stage) =>
  stage.bot.send(type, { units: stage.army, ...fields(stage) });

async function visit({ join, ticks }: Stage, options: object) {
  const guest = await join(options);
  guest.send("nav:watch-grid");
  guest.send("nav:watch-units", { version: 1 });
  await ticks(8);
  guest.leave();
}

/** Sets an army down in ranks, on a square that is cleared for it. */
function formUp(world: World, army: number[], corner: number) {
  const columns = Math.sqrt(army.length) | 0;
  world.grid.edit({ x: corner, y: corner, width: 128, height: 128, blocked: false });
  for (const [index, id] of army.entries())
    world.teleport(id, { x: corner + 1.25 * (index % columns), y: corner + (1.25 * index) / columns });
}

/** In the order played: each leaves the army walking for the next. Those marked `scales` grow with the army. */
export const ACTIONS: { name: string; scales?: true; play(stage: Stage): unknown }[] = [
  {
    name: "Watch 1,000 routes and plans, again and again",
    async play(stage) {
      const watch = (units: number[]) => {
        for (const type of ["nav:watch-routes", "nav:watch-plans"]) stage.bot.send(type, { units });
      };
      await everyTick(stage, 10, () => watch(stage.army.slice(0, 1000)));
      watch([]);
    },
  },
  {
    name: "Ask for the grid and the units, again and again",
    play: (stage) =>
      everyTick(stage, 12, () => {
        stage.bot.send("nav:watch-grid");
        stage.bot.send("nav:watch-units", { version: 1 });
      }),
  },
  {
    name: "Flip a viewport between nothing and all",
    async play(stage) {
      const guest = await stage.join({ sync: "stream" });
      guest.send("nav:watch-units", { version: 1 });
      await everyTick(stage, 8, (tick) => {
        const side = tick % 2 ? stage.side : 0;
        guest.send("nav:viewport", { x: 0, y: 0, width: side, height: side });
      });
      guest.leave();
    },
  },
  {
    name: "Previews and reachable cells, 100 of each",
    play: ({ bot, army, anywhere }) =>
      repeat(100, (order) => {
        bot.send("nav:preview", { unit: army[order], ...anywhere(), order });
        bot.send("nav:reachable", { unit: army[order], budget: 1_000_000, order });
      }),
  },
  {
    name: "An order for 50,000 units of others",
    play: ({ bot }) => bot.send("nav:hold", { units: Array.from({ length: 50_000 }, (_, id) => 1e6 + id) }),
  },
  {
    name: "A streaming player joins and leaves",
    scales: true,
    play: (stage) => visit(stage, { sync: "stream" }),
  },
  { name: "A schema player joins and leaves", scales: true, play: (stage) => visit(stage, {}) },
  {
    name: "A player with as many units leaves",
    scales: true,
    async play({ join, world, army, anywhere, beginTiming }) {
      const guest = await join({ sync: "stream" });
      for (const _ of army) world.spawn({ ...anywhere(), owner: guest.id });
      await beginTiming();
      guest.leave();
    },
  },
  { name: "A room opens", play: ({ openRoom }) => openRoom() },
  {
    name: "Spawn 2,000 units, four times",
    async play({ join, ticks, anywhere }) {
      const guest = await join({ sync: "stream" });
      const near = anywhere();
      repeat(4, () => guest.send("nav:spawn", { count: 2000, ...near }));
      await ticks(8);
      guest.leave();
    },
  },
  {
    name: "800 edits of one cell",
    play: ({ bot, anywhere }) =>
      repeat(800, (index) => bot.send("nav:edit", { ...cell(anywhere()), blocked: index % 2 === 0 })),
  },
  {
    name: "Links and gates, 100 of each",
    play: ({ bot, anywhere }) =>
      repeat(100, () => {
        bot.send("nav:link", { from: cell(anywhere()), to: cell(anywhere()) });
        bot.send("nav:place", { ...cell(anywhere()), width: 1, height: 1, gate: true });
      }),
  },
  {
    name: "An order for each unit",
    scales: true,
    play({ bot, army, anywhere }) {
      for (const id of army) bot.send("nav:move", { units: [id], ...anywhere() });
    },
  },
  {
    name: "Patrol of 64 points",
    scales: true,
    play: order("nav:patrol", ({ anywhere }) => ({ points: Array.from({ length: 64 }, anywhere) })),
  },
  {
    name: "Follow",
    scales: true,
    play: order("nav:follow", ({ army }) => ({ target: army[0], lineOfSight: true })),
  },
  {
    name: "Approach",
    scales: true,
    play: order("nav:approach", ({ anywhere }) => ({ ...cell(anywhere()), width: 64, height: 64 })),
  },
  {
    name: "Move in formation",
    scales: true,
    play: order("nav:move", ({ anywhere }) => ({ ...anywhere(), formation: "box" })),
  },
  {
    name: "Move, and block cells by the goal",
    scales: true,
    async play(stage) {
      const { x, y } = stage.anywhere();
      stage.bot.send("nav:move", { units: stage.army, x, y });
      await stage.settle();
      await everyTick(stage, 6, (tick) =>
        stage.bot.send("nav:edit", { ...cell({ x: x + 2, y }), blocked: tick % 2 === 0 }),
      );
    },
  },
  {
    name: "Queue moves up to the limit, and stop",
    scales: true,
    async play(stage) {
      await everyTick(stage, 16, () =>
        stage.bot.send("nav:move", { units: stage.army, ...stage.anywhere(), queue: true }),
      );
      stage.bot.send("nav:stop", { units: stage.army });
      await stage.ticks(4);
      stage.bot.send("nav:move", { units: stage.army, ...stage.anywhere() });
    },
  },
  {
    name: "Build a 70² wall on the marching army",
    async play({ bot, army, world, side, beginTiming, settle }) {
      const corner = side / 2 - 64;
      formUp(world, army, corner);
      bot.send("nav:move", { units: army, x: side - 20, y: side / 2 });
      await settle();
      await beginTiming();
      const { x, y } = cell(world.unit(army[(army.length + Math.sqrt(army.length)) >> 1]));
      bot.send("nav:edit", { x: x - 35, y: y - 35, width: 70, height: 70, blocked: true });
    },
  },
  {
    name: "Build a 128² wall on the army",
    scales: true,
    async play({ bot, army, world, side, beginTiming }) {
      const corner = side / 2 - 64;
      formUp(world, army, corner);
      await beginTiming();
      bot.send("nav:edit", { x: corner, y: corner, width: 128, height: 128, blocked: true });
    },
  },
];
