// An RTS skirmish against the computer: npm run example:skirmish
import { host } from "../host.js";
import { SkirmishRoom } from "./room.js";

await host(SkirmishRoom, import.meta.url);
