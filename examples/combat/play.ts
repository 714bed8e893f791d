// Two scripted players fight it out in the terminal: npm run example:combat
import { setTimeout as sleep } from "node:timers/promises";
import { openStage } from "../stage.js";
import { CombatRoom } from "./room.js";

const stage = await openStage(CombatRoom);
const red = await stage.join();
const blue = await stage.join();
const armyOf = ({ nav }: typeof red): number[] =>
  [...nav.units.values()].filter(({ owner }) => owner === nav.owner).map(({ id }) => id);
stage.show(red.nav, ({ owner }) => (owner === red.nav.owner ? "R" : "B"));

const [trick] = await red.nav.move(armyOf(blue), { x: 1.5, y: 1.5 });
stage.say(`Red orders Blue's soldiers about: ${trick.outcome} (${trick.reason})`);

const march = await blue.nav.move(armyOf(blue), { x: 16.5, y: 6.5 });
stage.say(`Blue guards the gap: ${march.map(({ outcome }) => outcome).join(", ")}`);

while (armyOf(red).length > 0 && armyOf(blue).length > 0) {
  red.room.send("attack", armyOf(blue)[0]);
  await sleep(500);
}
const winner = armyOf(red).length > 0 ? "Red" : "Blue";
stage.say(`${winner} wins. Health left: ${[...red.room.state.health.values()].join(", ")}`);
await stage.close();
