// A Phaser RPG on a Tiled level: npm run example:rpg
import { host } from "../host.js";
import { RpgRoom } from "./room.js";

await host(RpgRoom, import.meta.url);
