import { Command } from "commander";
import type { InspectSettings } from "../app/hosting/inspector.js";
import { jsonObject, serverUrl, wholeNumber } from "./flags.js";

export const inspectCommand = new Command("inspect")
  .description("serve a page on loopback that watches a room of your own, or of gridmarch serve")
  .requiredOption("--url <url>", "your server, such as http://localhost:2567", serverUrl)
  .requiredOption("--room-name <name>", "the kind of room to join; that of gridmarch serve is world")
  .option("--join-options <json>", "what to join with", jsonObject)
  .option("--token <token>", "the auth token to join with")
  .option("--port <n>", "the page's; 0 picks a free one", wholeNumber(0, 65_535), 2570)
  .action(async (settings: InspectSettings) => {
    const { serveInspector } = await import("../app/hosting/inspector.js");
    process.stdout.write(`The inspector is ready at ${await serveInspector(settings)}\n`);
  });
