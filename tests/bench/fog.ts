// What keeping secrets costs, beside a release that leaked them. Each pair of rooms takes its ticks in turn.
import { baseline } from "./release.js";
import { section, times } from "./search-kit.js";
import { closeServer, measure, present } from "./sync.js";

const LOADS = [
  { name: "Stream, no fog", options: { sync: "stream", fog: false } },
  { name: "Stream, fog", options: { sync: "stream", fog: true } },
  { name: "Stream, fog with walls", options: { sync: "stream", fog: { walls: true } } },
  ...["Aftershock", "16room_000", "Berlin_0_256"].map((map) => ({
    name: `Walls, 8 sides mingled on ${map}`,
    options: { sync: "stream", fog: { walls: true } },
    clients: 8,
    teams: 8,
    unitsEach: 1250,
    mingles: true,
    map,
  })),
  {
    name: "Stream, fog, 4,000 in a chase",
    options: { sync: "stream", fog: true },
    chases: true,
    unitsEach: 200,
  },
  { name: "Schema, fog, 800 units", options: { fog: true }, unitsEach: 40 },
];

export async function run(): Promise<string> {
  const earlier = baseline();
  const rows = [];
  for (const load of LOADS.filter(({ name }) => new RegExp(process.env.SYNC ?? "").test(name))) {
    const [before, now] = await measure([earlier, present].map((build) => ({ ...load, build })) as never);
    rows.push([
      load.name,
      now.step,
      now.patch,
      times(now.patch / before.patch),
      times(now.tick / before.tick),
      now.kB,
      times(now.kB / before.kB),
    ]);
  }
  await closeServer();
  return section(
    "Fog",
    `The load of the \`sync\` benchmark, unless stated. Mean main-thread time. The ratios are to the ${earlier.name}, whose clients' orders knew of hidden units. Target with walls: 0.5× its patch.`,
    ["Load", "Step, ms", "Patch, ms", "Patch", "Tick", "kB/s a client", "Bytes"],
    rows,
  );
}
