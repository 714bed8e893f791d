// A scripted player builds a wall of towers and holds off two waves: npm run example:tower-defence
import { setTimeout as sleep } from "node:timers/promises";
import { TowerDefenceRoom } from "./room.js";
import { openStage } from "./stage.js";

const stage = await openStage(TowerDefenceRoom);
const { room, nav } = await stage.join();
stage.show(nav, () => "o");

for (let y = 0; y < nav.grid.height; y++) {
  const reply = await nav.edit({ x: 10, y, blocked: true });
  if (!reply.ok) stage.say(`No tower at 10,${y}: ${reply.reason}`);
}

for (const wave of [1, 2]) {
  room.send("next-wave");
  while (room.state.wave < wave || nav.units.size > 0) await sleep(50);
  stage.say(`After wave ${wave}: ${room.state.kills} creeps shot, ${room.state.lives} lives left`);
}
await stage.close();
