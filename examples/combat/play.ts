// A browser arena with a skill shot, a leap, bushes and a horde: npm run example:combat
import { host } from "../host.js";
import { ArenaRoom } from "./room.js";

await host(ArenaRoom, import.meta.url);
