// `gridmarch inspect` serves only the page and what it should join. The browser talks to the game itself.
import { listen } from "./listen.js";
import { createApp, servePage } from "./routes.js";

export interface InspectSettings {
  url: string;
  roomName: string;
  joinOptions?: object;
  token?: string;
  port: number;
}

const LOOPBACK_NAMES = ["127.0.0.1", "localhost"];

/** Resolves to the page's address. */
export async function serveInspector({ port, ...target }: InspectSettings): Promise<string> {
  const app = createApp();
  app.get("/", (request, response, next) => {
    if ("inspect" in request.query) next();
    else response.redirect("?inspect");
  });
  app.get("/inspect.json", (request, response) => {
    // It holds the token, which another site could read by pointing its own name at this machine.
    if (LOOPBACK_NAMES.includes(request.hostname)) response.set("cache-control", "no-store").json(target);
    else response.sendStatus(403);
  });
  app.use(servePage());
  return `http://${(await listen(app, "127.0.0.1", port)).address}`;
}
