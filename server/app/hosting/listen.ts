import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { guardHttp } from "../../room/colyseus-compat/http.js";

const WILDCARD_HOSTS = ["0.0.0.0", "::"];

export interface Listener {
  server: Server;
  /** `host:port` as a browser on this machine would write it. */
  address: string;
  onEveryInterface: boolean;
}

/** Takes the port before anything slow is done, so that a clash is reported at once. */
export async function listen(routes: RequestListener, host: string, port: number): Promise<Listener> {
  const server = createServer(routes);
  guardHttp(server);
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new Error(explain(error, host, port));
  });
  const bound = server.address() as AddressInfo;
  const onEveryInterface = WILDCARD_HOSTS.includes(bound.address);
  const shownHost = onEveryInterface ? "localhost" : host;
  return {
    server,
    address: `${isIPv6(shownHost) ? `[${shownHost}]` : shownHost}:${bound.port}`,
    onEveryInterface,
  };
}

function explain(error: NodeJS.ErrnoException, host: string, port: number): string {
  if (error.code === "EADDRINUSE")
    return `port ${port} is already in use on ${host}: choose another with --port`;
  if (error.code === "EACCES") return `--port ${port}: this user may not listen on that port`;
  return `--host ${host}: not an address of this machine (${error.code})`;
}
