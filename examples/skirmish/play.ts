// An RTS skirmish against the computer or a second player: npm run example:skirmish
import { matchMaker } from "@colyseus/core";
import { host } from "../host.js";
import { SkirmishRoom } from "./room.js";

await host(SkirmishRoom, import.meta.url);
// The room's `onAuth` names the match that each player should join.
matchMaker.getHandler("game").filterBy(["match"]);
