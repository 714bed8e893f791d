// Plays the messages of the test vectors to the real client, and adds to each step what the client makes of it.
import { vi } from "vitest";
import { NavClient } from "../../client/index.js";
import { StreamDecoder } from "../../shared/stream/decoder.js";
import { ScriptedRoom } from "../client/scripted-room.js";
import { until } from "../room/harness.js";

export const fromHex = (hex: string) => Uint8Array.from(Buffer.from(hex, "hex"));

const rounded = (value: number) => Number(value.toFixed(6));

export async function playGrid({ steps }) {
  const room = new ScriptedRoom();
  const nav = new NavClient(room);
  const played = [];
  for (const { note, message, body } of steps) {
    const applied = new Promise((resolve) => nav.on("grid", resolve));
    const patches = body.patches.map((patch) => ({ ...patch, cells: fromHex(patch.cells) }));
    room.receive(message, { ...body, patches });
    await applied;
    const { grid, fences, links, structures } = nav;
    const rowsOf = (plane: Uint8Array) =>
      Array.from({ length: grid.height }, (_, y) => [
        ...plane.subarray(y * grid.width, (y + 1) * grid.width),
      ]);
    const expected = {
      blocked: rowsOf(grid.blocked),
      penalty: rowsOf(grid.penalty),
      terrain: rowsOf(grid.terrain).map((row) => row.map((index) => grid.terrainKinds[index])),
      fences,
      links,
      structures,
    };
    played.push({ note, message, body, expected });
  }
  nav.dispose();
  return { steps: played };
}

function describeUnit({ id, x, y, vx, vy, tick, heading, sliding, activity, data = "", ...traits }) {
  return { id, line: { x, y, vx, vy, tick }, heading: rounded(heading), sliding, activity, data, traits };
}

async function playCase(steps, delayMs: number) {
  const room = new ScriptedRoom();
  const nav = new NavClient(room, { delayMs });
  room.receiveGrid({ sync: "stream" });
  await until(() => nav.grid.width > 0);
  const decoder = new StreamDecoder();
  const byId = (units) => [...units.values()].sort((a, b) => a.id - b.id);
  const now = vi.spyOn(performance, "now");
  const played = steps.map(({ expected: _, ...step }) => {
    now.mockReturnValue(step.atMs);
    if (!step.message) {
      nav.update(step.atMs);
      const drawn = byId(nav.units).map(({ id, x, y }) => ({ id, x: rounded(x), y: rounded(y) }));
      return { ...step, expected: { drawnTick: rounded(nav.tick), drawn } };
    }
    room.receive(step.message, step.body ?? fromHex(step.hex));
    if (step.body) return step;
    if (!decoder.read(fromHex(step.hex))) return { ...step, expected: { ignored: true } };
    const { tick, tickMs, units } = decoder;
    return { ...step, expected: { tick, tickMs, units: byId(units).map(describeUnit) } };
  });
  now.mockRestore();
  nav.dispose();
  return played;
}

export async function playStream({ delayMs, cases }) {
  const played = [];
  for (const { name, steps } of cases) played.push({ name, steps: await playCase(steps, delayMs) });
  return { delayMs, cases: played };
}
